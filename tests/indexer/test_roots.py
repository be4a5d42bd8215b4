import os
import shutil
from itertools import permutations
from pathlib import Path

import pytest


def test_one_folder_under_any_name_gives_no_duplicates(cli, write, indexed, tmp_path):
    write({"docs/index.md": "tea", "docs/sub/a.md": "cup"})
    Path("alias").symlink_to("docs")
    for spelling in ("docs", "./docs/", tmp_path / "docs", "docs/sub", "docs/sub/../index.md", "alias", "."):
        assert cli("sync", spelling).code == 0
        assert list(indexed()) == ["docs/index.md", "docs/sub/a.md"]


@pytest.mark.parametrize("order", list(permutations(["site", "site/sub", "site/sub/a.md"])))
def test_nested_paths_outside_the_working_folder_give_no_duplicates(
    cli, write, indexed, monkeypatch, tmp_path, order
):
    write({"site/a.md": "tea", "site/sub/a.md": "cup", "site/sub/b.md": "pot", "work/.keep": ""})
    monkeypatch.chdir("work")
    for path in order:
        cli("add", tmp_path / path)
    assert sorted(document.text for document in indexed().values()) == ["cup", "pot", "tea"]
    assert not any(name.startswith(("/", "..")) or tmp_path.name in name for name in indexed())
    (tmp_path / "site/sub/a.md").unlink()
    assert cli("sync", "--json").json["removed"] == 1


def test_files_of_the_same_name_stay_apart(cli, write, indexed):
    write({"a/index.md": "tea", "b/index.md": "cup"})
    cli("add", "a")
    cli("add", "b")
    assert list(indexed()) == ["a/index.md", "b/index.md"]


@pytest.mark.parametrize("order", list(permutations([".", "../x/docs", "../y/docs"])))
def test_folders_of_the_same_name_stay_apart(cli, write, indexed, monkeypatch, order):
    write({"work/docs/a.md": "tea", "x/docs/a.md": "cup", "y/docs/a.md": "pot"})
    monkeypatch.chdir("work")
    for path in order:
        cli("add", path)
    for path in order:
        cli("sync", path)
        assert sorted(document.text for document in indexed().values()) == ["cup", "pot", "tea"]


def test_an_index_moves_without_its_project(cli, write):
    write({"docs/a.md": "tea", "deep/.keep": ""})
    cli("add", "docs")
    shutil.move(".csm-index", "deep/index")
    assert cli("sync", "--index", "deep/index", "--json").json["unchanged"] == 1


def test_a_link_to_the_current_release_is_followed_afresh(cli, write, indexed):
    write({"1/a.md": "tea", "1/b.md": "cup", "2/a.md": "pot"})
    for release in "12":
        Path("current").unlink(missing_ok=True)
        Path("current").symlink_to(release)
        cli("sync", "current")
    assert {name: document.text for name, document in indexed().items()} == {"current/a.md": "pot"}


def test_a_name_in_another_encoding_gets_a_printable_id(cli, write, indexed):
    write({os.fsdecode(b"docs/\x92\x83.txt"): "tea"})
    cli("add", "docs")
    assert list(indexed()) == ["docs/\\x92\\x83.txt"]


def test_options_are_remembered_and_a_change_reads_the_files_again(cli, write, indexed):
    write(
        {
            "docs/a.html": "<p>tea<p class='x'>cup",
            "docs/old/b.html": "<p>pot",
            "docs/c.csv": "key,body\n1,jug",
        }
    )
    cli(
        "add",
        "docs",
        "--exclude",
        "old/",
        "--exclude-selector",
        ".x",
        "--id-field",
        "key",
        "--text-field",
        "body",
    )
    for arguments in (["sync"], ["sync", "."], ["add", "docs/old/b.html"]):
        cli(*arguments)
        assert {name: document.text for name, document in indexed().items()} == {
            "1": "jug",
            "docs/a.html": "tea",
        }
    cli("sync", "docs", "--exclude", "", "--exclude-selector", "")
    assert [document.text for document in indexed().values()] == ["jug", "tea\n\ncup", "pot"]


def test_a_subfolder_keeps_options_of_its_own(cli, write, indexed):
    write({"docs/a.html": "<p>tea<p class='x'>cup", "docs/sub/a.html": "<p>tea<p class='x'>cup"})
    cli("add", "docs")
    cli("add", "docs/sub", "--selector", ".x")
    cli("sync", "docs")
    assert [document.text for document in indexed().values()] == ["tea\n\ncup", "cup"]
    cli("sync", "docs", "--selector", "")
    assert [document.text for document in indexed().values()] == ["tea\n\ncup", "tea\n\ncup"]


def test_a_base_url_gives_pages_their_addresses(cli, write, indexed):
    pages = {"index.html": "<p>a", "b c.html": "<p>b", "guide/tea.md": "c", "own.md": "---\nurl: /x/\n---\nd"}
    write({f"docs/{name}": text for name, text in pages.items()})
    cli("add", "docs", "--base-url", "https://example.org/help")
    assert {document.text: document.url for document in indexed().values()} == {
        "a": "https://example.org/help/",
        "b": "https://example.org/help/b%20c.html",
        "c": "https://example.org/help/guide/tea/",
        "d": "https://example.org/x/",
    }
