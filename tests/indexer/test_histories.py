"""Random histories of one site, checked against a simple model and against a fresh build."""

import random
import shutil
from itertools import count
from pathlib import Path

import pytest

pytestmark = pytest.mark.usefixtures("files_settle_at_once")

FOLDERS = ["", "a", "a/b", "a/private", "a/b/private", "c", "c/private", "c/_drafts"]
GLOBS = ["private/", "*1.md", "/b/", "a/private/"]
MARKERS = ["draft: true", "date: 2999-01-01", "expiryDate: 2001-01-01"]


def matches(glob, path):
    if glob == "private/":
        return "private" in path.parts
    return path.name.endswith("1.md") if glob == "*1.md" else path.is_relative_to(glob.strip("/"))


class Project:
    """The working folder, with a link `current` to a release. Every page has a text of its own."""

    def __init__(self, cli, texts, draw, chdir, top):
        self.cli, self.texts, self.draw, self.chdir, self.top = cli, texts, draw, chdir, top
        self.numbers = count()
        self.index = Path(".csm-index")
        self.excludes = set()
        (top / "project/release").mkdir(parents=True)
        chdir(top / "project")
        Path("current").symlink_to("release")
        Path("current/index.md").write_text("home")

    def run(self, *arguments):
        return self.cli(*arguments, "--index", self.index).code

    def paths(self, glob):
        return sorted(
            path.relative_to("current") for path in Path("current").rglob(glob) if not path.is_symlink()
        )

    def folders(self):
        return [path for path in self.paths("*") if Path("current", path).is_dir()]

    def public(self):
        pages = {
            f"current/{page}": Path("current", page).read_text()
            for page in self.paths("*.md")
            if "_drafts" not in page.parts
            if not any(
                page.is_relative_to(at) and matches(it, page.relative_to(at)) for at, it in self.excludes
            )
        }
        return {name: text for name, text in pages.items() if not text.startswith("---")}

    def write(self):
        for _ in range(8):
            page = Path("current", self.draw.choice(FOLDERS), f"page{self.draw.randrange(3)}.md")
            page.parent.mkdir(parents=True, exist_ok=True)
            marker = f"---\n{self.draw.choice(MARKERS)}\n---\n" * (self.draw.random() < 0.25)
            page.unlink(missing_ok=True)
            page.write_text(f"{marker}tea {next(self.numbers)}")

    def delete(self):
        if folders := self.folders():
            shutil.rmtree(Path("current", self.draw.choice(folders)))

    def link(self):
        if pages := self.paths("page*.md"):
            page = Path("current", self.draw.choice(pages))
            page.symlink_to(page.rename(self.top / f"outside{next(self.numbers)}.md"))

    def exclude(self):
        pages = self.paths("*.md")
        fitting = {
            (at, it)
            for page in pages
            for at in page.parents
            for it in GLOBS
            if matches(it, page.relative_to(at))
        }
        folder, glob = self.draw.choice(sorted(fitting) or [(Path(), GLOBS[0])])
        self.excludes.add((folder, glob))
        start = self.draw.choice([Path("current"), Path("current").resolve()])
        self.run(self.draw.choice(["add", "sync"]), start / folder, "--exclude", glob)

    def withdraw(self):
        if folders := sorted(at for at, _ in self.excludes if Path("current", at).exists()):
            folder = self.draw.choice(folders)
            self.excludes = {(at, glob) for at, glob in self.excludes if at != folder}
            self.run("add", Path("current", folder), "--exclude", "")

    def rename(self):
        """What was kept out stays out, and the owner then says so for the new name."""
        if not (folders := [at for at in self.folders() if at.name not in ("private", "_drafts")]):
            return
        public = set(self.public().values())
        old = self.draw.choice(folders)
        new = old.with_name(f"new{next(self.numbers)}")
        Path("current", old).rename(Path("current", new))
        self.run("sync")
        assert set(self.texts(self.index).values()) <= public
        for at, glob in sorted(self.excludes):
            if at.is_relative_to(old) and Path("current", at := new / at.relative_to(old)).exists():
                self.excludes.add((at, glob))
                self.run("add", Path("current", at), "--exclude", glob)
        self.run("sync", "--force")

    def release(self):
        release = shutil.copytree("current", f"release{next(self.numbers)}", symlinks=True)
        Path("current").unlink()
        Path("current").symlink_to(release)

    def move_project(self):
        if not self.index.is_absolute():
            place = self.top / f"moved{next(self.numbers)}/project"
            shutil.copytree(Path.cwd(), place, symlinks=True)
            if self.draw.random() < 0.5:
                shutil.rmtree(Path.cwd())
            self.chdir(place)

    def move_index(self):
        place = Path(".csm-index") if self.index.is_absolute() else self.top / f"index{next(self.numbers)}"
        self.index = self.index.rename(place)


@pytest.mark.parametrize("seed", range(4))
def test_any_history_indexes_only_what_is_public_and_ends_as_a_fresh_build(
    cli, indexed, texts, monkeypatch, tmp_path, seed
):
    draw = random.Random(seed)
    project = Project(cli, texts, draw, monkeypatch.chdir, tmp_path)
    project.run("add", "current")
    steps = ["write", "exclude", "rename"] * 2 + ["delete", "link", "withdraw", "release"]
    for step in ["write", "exclude", "exclude", *draw.choices([*steps, "move_project", "move_index"], k=17)]:
        getattr(project, step)()
        assert (project.run("sync"), texts(project.index)) == (0, project.public()), step
    history, project.index = indexed(project.index), tmp_path / "fresh"
    project.run("add", "current")
    for at, glob in sorted(project.excludes):
        project.run("sync", Path("current", at), "--exclude", glob)
    assert history == indexed(project.index)
