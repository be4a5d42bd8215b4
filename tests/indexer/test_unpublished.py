import datetime
import json
import time
from pathlib import Path

import pytest

from csm_search import Document, Index
from indexer.syncing.shared_ids import SharedIds

pytestmark = pytest.mark.usefixtures("files_settle_at_once")


def lines(*records):
    return "".join(json.dumps({"text": "tea", **record}) + "\n" for record in records)


def test_pages_arrive_and_expire_though_their_files_are_unchanged(cli, write, texts, monkeypatch):
    write(
        {"docs/a.md": "---\ndate: 2100-01-01\n---\ntea", "docs/b.md": "---\nexpiryDate: 2100-01-01\n---\ncup"}
    )
    cli("add", "docs")
    run = cli("sync", "--json").json
    assert (run["read"], run["skipped_by_reason"], list(texts())) == (0, {"scheduled": 1}, ["docs/b.md"])
    monkeypatch.setattr(time, "time", datetime.datetime(2100, 1, 3).timestamp)
    assert (cli("sync").code, list(texts())) == (0, ["docs/a.md"])


@pytest.mark.parametrize("command", ["add", "sync"])
def test_a_marker_in_another_file_takes_an_unchanged_page_out_and_back(cli, write, texts, command):
    write({"docs/a.md": "tea", "docs/b.md": "cup"})
    for drafts, expected in [("", 2), ("draft_docs: b.md", 1), ("", 2)]:
        write({"mkdocs.yml": f"site_name: Tea\n{drafts}"})
        assert (cli(command, "docs").code, len(texts())) == (0, expected)


def test_settings_that_cannot_be_read_let_nothing_in_and_cost_nothing(cli, write, texts):
    write({"docs/a.md": "tea", "mkdocs.yml": "site_name: Tea"})
    cli("add", "docs")
    write({"docs/b.md": "secret", "mkdocs.yml": "site_name: Tea\ndraft_docs: [b.md"})
    run = cli("sync")
    assert (run.code, "mkdocs.yml" in run.err, list(texts())) == (1, True, ["docs/a.md"])


@pytest.mark.parametrize("new", ["_drafts/soon.md", "private/a.md", ".old/a.md"])
def test_a_folders_last_page_leaves_when_it_moves_out_of_sight(cli, write, texts, new):
    write({"docs/a.md": "tea"})
    cli("add", "docs", "--exclude", "private/")
    Path("docs", new).parent.mkdir()
    Path("docs/a.md").rename(Path("docs", new))
    assert (cli("sync").code, texts()) == (0, {})


@pytest.mark.parametrize("command", ["add", "sync"])
@pytest.mark.parametrize("bad_line", ["", "{broken\n"])
def test_a_record_that_becomes_a_draft_leaves(cli, write, texts, command, bad_line):
    write({"r.jsonl": lines({"id": "x"}, {"id": "y"})})
    cli("add", "r.jsonl")
    write({"r.jsonl": lines({"id": "x"}, {"id": "y", "draft": True}) + bad_line})
    for removed in (1, 0):
        run = cli(command, "r.jsonl", "--json")
        assert (run.code, list(texts())) == (bool(bad_line), ["x"])
        assert [run.json[key] for key in ("removed", "unpublished", "gone")] == [removed, 1, 0]


def test_a_piped_draft_withdraws_its_record_but_none_from_python(cli, texts):
    with Index(".csm-index", create=True) as index:
        index.add([Document("y", "pot")])
    cli("add", "-", stdin=lines({"id": "x"}))
    run = cli("add", "-", stdin=lines({"id": "x", "status": "draft"}, {"id": "y", "status": "draft"}))
    assert (run.code, "2 unpublished records" in run.out, list(texts())) == (0, True, ["y"])


def test_a_later_line_withdraws_a_record_for_good(cli, write, texts):
    for more in ("y", "z"):
        write({"r.jsonl": lines({"id": "x"}, {"id": "x", "draft": True}, {"id": more})})
        run = cli("sync", "r.jsonl", "--json").json
        assert list(texts()) == [more]
    assert run["added"] == 1


def test_the_next_run_withdraws_what_an_interrupted_one_left(cli, write, texts, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    write({"docs/a.jsonl": lines({"id": "x"})})
    cli("add", "docs")
    write({"docs/z.jsonl": lines({"id": "x", "draft": True})})
    with monkeypatch.context() as patch:
        patch.setattr(SharedIds, "unpublished", interrupt)
        assert cli("sync").code == 130
    assert (cli("sync").code, texts()) == (0, {})


def test_fields_and_dates_are_remembered(cli, write, indexed):
    write({"r.csv": "id,text,desk,day\n1,tea,food,2024-03-05\n"})
    cli("add", "r.csv", "--field", "desk", "--date-field", "day")
    write({"r.csv": "id,text,desk,day\n1,tea,travel,2024年3月6日\n"})
    cli("sync")
    assert indexed()["1"] == Document("1", "tea", fields={"desk": "travel"}, date=datetime.date(2024, 3, 6))


def test_the_last_post_goes_when_it_moves_to_the_drafts_beside_its_folder(cli, write, texts):
    write({"_posts/2020-03-04-tea.md": "tea", "_drafts/cup.md": "cup"})
    cli("add", "_posts")
    Path("_posts/2020-03-04-tea.md").rename("tea.md")
    assert (cli("sync").code, len(texts())) == (1, 1)
    Path("tea.md").rename("_drafts/tea.md")
    assert (cli("sync").code, texts()) == (0, {})


def test_a_folder_beside_a_sites_content_is_read_once_it_is_named(cli, write, texts):
    write({"site/hugo.toml": "", "site/articles/a.md": "tea"})
    assert cli("add", "site").code == 1
    cli("add", "site/articles")
    assert (cli("sync").code, list(texts())) == (0, ["site/articles/a.md"])


@pytest.mark.parametrize("config", [{}, {"site/hugo.toml": ""}])
def test_a_bundles_other_files_come_and_go_with_its_page(cli, write, texts, config):
    write({**config, "site/content/a/price.txt": "cup", "site/content/a/r.csv": "id,text\nx,pot"})
    write({"site/content/other.md": "jug"})
    for draft, expected in [(False, 4), (True, 1), (False, 4)]:
        write({"site/content/a/index.md": f"---\ndraft: {draft}\n---\ntea"})
        assert (cli("add", "site").code, len(texts())) == (0, expected)
