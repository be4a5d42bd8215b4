import os
import time
from pathlib import Path

import pytest

DRAFT = "---\ndraft: true\n---\nsecret"
NOINDEX = '<meta name="robots" content="noindex"><p>secret'


def test_what_stays_out_is_counted_on_every_run(cli, write, indexed):
    write(
        {"outside/a.md": "secret", "docs/a.md": "tea", "docs/draft.md": DRAFT, "docs/_drafts/a.md": "secret"}
    )
    write({"docs/b.html": NOINDEX, "docs/.git/a.txt": "secret", "docs/.a.md": "secret", "docs/a.png": "x"})
    write(
        {"docs/manifest.json": '{"name": "x"}', "docs/prices.csv": "item,yen\ntea,1", "docs/robots.txt": "x"}
    )
    Path("docs/out.md").symlink_to("../outside/a.md")
    Path("docs/out").symlink_to("../outside")
    Path("docs/loop").symlink_to(".")
    os.mkfifo("docs/pipe.txt")
    time.sleep(0.03)
    for _ in range(2):
        run = cli("add", "docs", "--json", "--verbose")
        assert (run.code, run.json["skipped"], list(indexed())) == (0, 13, ["docs/a.md"])
        assert run.json["skipped_by_reason"] == {
            "draft": 2,
            "noindex": 1,
            "hidden": 2,
            "link": 3,
            "unsupported": 2,
            "without articles": 2,
            "site machinery": 1,
        }
        assert "docs/draft.md: skipped, draft" in run.err


@pytest.mark.parametrize("command", ["add", "sync"])
def test_a_page_that_becomes_private_is_removed(cli, write, indexed, command):
    write(
        {
            "docs/a.md": "tea",
            "docs/b.md": "cup",
            "docs/c.html": "<p>pot",
            "docs/d.md": "jug",
            "out.md": "secret",
        }
    )
    cli("add", "docs")
    write({"docs/b.md": DRAFT, "docs/c.html": NOINDEX})
    Path("docs/d.md").unlink()
    Path("docs/d.md").symlink_to("../out.md")
    cli(command, "docs")
    assert list(indexed()) == ["docs/a.md"]


def test_a_named_file_without_the_fields_is_an_error(cli, write):
    write({"docs/a.csv": "id,body\n1,tea"})
    cli("add", "docs")
    run = cli("add", "docs/a.csv")
    assert (run.code, "found: id, body" in run.err, "--text-field" in run.err) == (1, True, True)


def test_a_hidden_folder_that_was_asked_for_stays_in(cli, write, indexed):
    write({"a.md": "tea", ".site/dist/b.md": "cup", ".site/c.md": "secret"})
    cli("add", ".site/dist")
    cli("sync", ".")
    assert list(indexed()) == [".site/dist/b.md", "a.md"]


def test_the_index_is_not_walked(cli, write, indexed):
    write({"docs/a.md": "tea"})
    cli("add", "docs", "--index", "docs/index")
    assert cli("add", "docs", "--index", "docs/index", "--format", "text").code == 0
    assert list(indexed("docs/index")) == ["docs/a.md"]


def test_globs_choose_files(cli, write, indexed):
    write(
        dict.fromkeys(["docs/a.md", "docs/a.txt", "docs/x/b.md", "docs/x/old/c.md", "docs/x/d.tmp.md"], "tea")
    )
    cli("add", "docs", "--include", "*.md", "--exclude", "old", "--exclude", "**/*.tmp.md")
    assert list(indexed()) == ["docs/a.md", "docs/x/b.md"]


def test_an_unreadable_folder_keeps_its_documents(cli, write, indexed, monkeypatch):
    write({"docs/a.md": "tea", "docs/locked/b.md": "cup"})
    cli("add", "docs")
    scan = os.scandir

    # File modes do not stop root, whom containers often run tests as.
    def refusing(path):
        if str(path).endswith("locked"):
            raise PermissionError(13, "Permission denied")
        return scan(path)

    monkeypatch.setattr(os, "scandir", refusing)
    run = cli("sync", "docs")
    assert (run.code, run.err, len(indexed())) == (1, "docs/locked: Permission denied\n", 2)


def test_a_menu_and_footer_are_never_related_terms(cli, write, indexed):
    page = "<div class='menu'>会社概要</div><p>{}</p><footer>利用規約</footer>"
    texts = ["茶と急須", "茶と急須と湯", "駅と線路", "駅と切符"]
    write({f"docs/{number}.html": page.format(text) for number, text in enumerate(texts)})
    cli("add", "docs")
    assert cli("related", "茶", "--json").json[0]["term"] == "急須"
    assert {document.text for document in indexed().values()} == set(texts)


def test_a_page_in_a_folder_whose_name_is_not_utf8_leaves_when_it_is_excluded(cli, write, indexed):
    write({os.fsdecode(b"docs/\x92\x83/old/a.md"): "tea", "docs/b.md": "cup"})
    cli("add", "docs")
    cli("add", "docs", "--exclude", "old/")
    assert list(indexed()) == ["docs/b.md"]
