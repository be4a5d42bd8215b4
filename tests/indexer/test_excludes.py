import shutil
from pathlib import Path

import pytest

pytestmark = pytest.mark.usefixtures("files_settle_at_once")

SITE = {
    "site/a.md": "tea",
    "site/tags/b.md": "secret",
    "site/docs/c.md": "cup",
    "site/docs/tags/d.md": "secret",
    "site/docs/private/e.md": "secret",
}
PUBLIC = {"site/a.md": "tea", "site/docs/c.md": "cup"}
INNER, OUTER = ("site/docs", "--exclude", "private/"), ("site", "--exclude", "tags/")


@pytest.mark.parametrize(
    "commands", [(INNER, OUTER), (OUTER, INNER), (OUTER, ("site", "--exclude", "private/"))]
)
def test_excludes_add_up(cli, write, texts, commands):
    write(SITE)
    for arguments in commands:
        cli("add", *arguments)
    assert texts() == PUBLIC
    for arguments in (["sync"], ["add", "."], ["add", "site/docs/private/e.md", "site/docs/tags"]):
        cli(*arguments)
        assert texts() == PUBLIC


def test_an_exclude_is_withdrawn_only_where_it_was_given(cli, write, texts):
    write(SITE)
    cli("add", *OUTER)
    cli("add", *INNER)
    cli("remove", "site/docs")
    cli("sync", "site", "--exclude", "", "--exclude", "/a.md")
    assert list(texts()) == ["site/docs/c.md", "site/docs/tags/d.md", "site/tags/b.md"]
    cli("sync", "site/docs", "--exclude", "")
    assert "site/docs/private/e.md" in texts()


def test_excluded_selectors_add_up(cli, write, texts):
    write({"site/docs/a.html": "<p>tea<p class='a'>secret<p class='b'>secret<p class='c'>secret"})
    for path, selector in [("site/docs", ".a"), ("site", ".b"), ("site", ".c")]:
        cli("add", path, "--exclude-selector", selector)
    assert texts() == {"site/docs/a.html": "tea"}


@pytest.mark.parametrize(
    "arguments",
    [
        ["site", "--exclude", "./site/docs/private"],
        ["site/a.md", "site/docs", "site/tags", "--exclude", "private"],
    ],
)
def test_an_exclude_holds_as_the_shell_completes_or_expands_it(cli, write, texts, arguments):
    write(SITE)
    cli("add", *arguments, "--exclude", "tags/")
    assert (cli("sync").code, texts()) == (0, PUBLIC)


@pytest.mark.parametrize("inner", ["current/docs", "1/docs"])
def test_an_exclude_follows_a_link_to_the_next_release(cli, write, texts, inner):
    write({f"{release}/docs/private/a.md": "secret" for release in "12"})
    write({"1/docs/b.md": "tea", "1/docs/old.md": "cup", "2/docs/b.md": "pot"})
    Path("current").symlink_to("1")
    cli("add", "current/")
    cli("sync", inner, "--exclude", "private/")
    Path("current").unlink()
    Path("current").symlink_to("2")
    assert (cli("sync").code, texts()) == (0, {"current/docs/b.md": "pot"})


@pytest.mark.parametrize(
    ("exclude", "old", "new", "again"),
    [
        (INNER, "docs", "manual", ("site/manual", "--exclude", "private/")),
        (
            ("site", "--exclude", "docs/private/"),
            "docs",
            "manual",
            ("--exclude", "manual/private", "--force"),
        ),
        (INNER, "docs/private", "docs/internal", ("--exclude", "internal/", "--force")),
    ],
)
def test_a_folder_renamed_out_of_its_exclude_is_refused(cli, write, texts, exclude, old, new, again):
    write({**SITE, "site/blog/f.md": "jug"})
    cli("add", *OUTER)
    cli("add", *exclude)
    Path("site", old).rename(Path("site", new))
    write({"site/a.md": "---\ndraft: true\n---\nsecret"})
    assert cli("sync", "site/blog").code == 0
    for arguments in (["sync"], ["add", f"site/{new}"], ["sync", *OUTER], ["sync"]):
        run = cli(*arguments)
        assert (run.code, f"site/{old}" in run.err, "--force" in run.err) == (1, True, True)
        assert sorted(texts().values()) == ["cup", "jug"]
    assert (cli("sync", *again).code, cli("sync").code) == (0, 0)
    assert sorted(texts().values()) == ["cup", "jug"]
    assert all(map(Path.exists, map(Path, texts())))


def test_a_deleted_folder_is_no_refusal_and_keeps_its_exclude(cli, write, texts):
    write(SITE)
    cli("add", *OUTER)
    cli("add", *INNER)
    shutil.rmtree("site/docs")
    assert (cli("sync").code, list(texts())) == (0, ["site/a.md"])
    write({"site/new/f.md": "jug"})
    assert cli("sync").code == 0
    shutil.rmtree("site")
    write(SITE)
    assert (cli("sync").code, texts()) == (0, PUBLIC)


def test_a_folder_swapped_for_another_is_refused(cli, write, texts):
    write({f"site/{number}.md": "tea" for number in range(10)} | {"mail/a.md": "secret"})
    cli("add", "site")
    shutil.rmtree("site")
    Path("site").symlink_to("mail")
    assert (cli("sync").code, list(texts().values())) == (1, ["tea"] * 10)
    assert (cli("sync", "--force").code, list(texts())) == (0, ["site/a.md"])


def test_stats_shows_every_source_with_its_options(cli, write, tmp_path):
    write({**SITE, "terms.csv": "headword,text\ncat,An animal.\n"})
    cli("add", *OUTER)
    cli("add", *INNER, "--exclude", "*.tmp", "--base-url", "/docs/")
    cli("add", "-", stdin='{"id": 1, "text": "tea"}')
    cli("describe", "terms.csv")
    sources = cli("stats", "--json").json["sources"]
    assert [(it["kind"], it["path"], it["documents"]) for it in sources] == [
        ("path", str(tmp_path / "site"), 1),
        ("path", str(tmp_path / "site/docs"), 1),
        ("stream", "", 1),
        ("glossary", str(tmp_path / "terms.csv"), None),
    ]
    assert sources[0]["options"] == {"exclude": ["tags/"]}
    assert "--exclude private/ --exclude '*.tmp' --base-url /docs/" in cli("stats").out
