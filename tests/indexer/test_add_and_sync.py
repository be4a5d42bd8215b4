import json
import os
import shutil
import time
from pathlib import Path

import pytest

from csm_search import Document, Index

LONG = "Steep the leaves for three minutes. " * 40


def lines(**texts):
    return "".join(json.dumps({"id": name, "text": text}) + "\n" for name, text in texts.items())


def outcome(run):
    return {
        key: run.json[key] for key in ("added", "updated", "removed", "unchanged", "gone") if run.json[key]
    }


def settle():
    """A file written within the clock's last tick is read again on the next run."""
    time.sleep(0.03)


def test_sync_reads_only_what_changed(cli, write):
    write({f"docs/{number}.txt": f"tea {number}" for number in range(100)})
    settle()
    assert outcome(cli("add", "docs", "--json")) == {"added": 100}
    write({"docs/1.txt": "kettle"})
    Path("docs/2.txt").unlink()
    run = cli("sync", "docs", "--json")
    assert (outcome(run), run.json["read"]) == ({"updated": 1, "removed": 1, "unchanged": 98}, 1)
    assert cli("check").code == 0


def test_an_edit_that_keeps_size_and_time_is_seen(cli, write, indexed):
    write({"a.txt": "tea"})
    before = Path("a.txt").stat()
    settle()
    cli("add", "a.txt")
    write({"a.txt": "cup"})
    os.utime("a.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    cli("add", "a.txt")
    assert indexed()["a.txt"].text == "cup"


def test_add_keeps_and_counts_what_has_gone_until_sync(cli, write, indexed):
    write({"docs/a.md": "tea", "docs/r.jsonl": lines(x="cup", y="pot")})
    cli("add", "docs")
    Path("docs/a.md").unlink()
    write({"docs/r.jsonl": lines(x="cup")})
    settle()
    assert outcome(cli("add", "docs", "--json")) == {"unchanged": 1, "gone": 2}
    assert "2 gone" in cli("add", "docs").out
    assert outcome(cli("sync", "--json")) == {"unchanged": 1, "removed": 2}
    assert list(indexed()) == ["x"]


def test_add_drops_the_sections_that_an_edited_page_lost(cli, write, indexed):
    write({"a.md": f"{LONG}\n## One\n{LONG}\n## Two\ncup"})
    cli("add", "a.md")
    write({"a.md": f"{LONG}\n## One\n{LONG}"})
    cli("add", "a.md")
    assert list(indexed()) == ["a.md", "a.md#one"]


@pytest.mark.parametrize(
    ("target", "damage"),
    [
        ("docs", lambda: shutil.rmtree("docs")),
        ("docs", lambda: Path("docs/r.jsonl").rename("docs/r.bak")),
        ("docs", lambda: Path("docs/r.jsonl").write_text("")),
        ("docs", lambda: Path("docs/r.jsonl").write_text('{"id": "x", "te')),
        ("docs/r.jsonl", lambda: Path("docs/r.jsonl").write_text("\n")),
    ],
)
def test_sync_loses_nothing_to_a_missing_empty_or_damaged_source(cli, write, indexed, target, damage):
    write({"docs/r.jsonl": lines(x="cup", y="pot")})
    cli("add", target)
    damage()
    for run in (cli("sync", target), cli("sync")):
        assert (run.code, "docs" in run.err) == (1, True)
    assert list(indexed()) == ["x", "y"]


def test_sync_leaves_other_sources_alone(cli, write, indexed):
    write({"a/1.md": "tea", "a/2.md": "tea", "ab/1.md": "cup"})
    with Index(".csm-index", create=True) as index:
        index.add([Document("api", "pot")], source="cms")
    cli("add", ".", "-", stdin=lines(piped="jug"))
    shutil.rmtree("ab")
    Path("a/2.md").unlink()
    cli("sync", "a")
    assert list(indexed()) == ["a/1.md", "ab/1.md", "api", "piped"]
    cli("sync")
    assert list(indexed()) == ["a/1.md", "api", "piped"]


def test_a_bad_line_is_named_on_every_run_and_the_rest_is_indexed(cli, write, indexed):
    write({"r.jsonl": lines(x="cup") + "{broken\n" + lines(y="pot")})
    settle()
    for _ in range(2):
        run = cli("add", "r.jsonl", "absent.md")
        assert run.code == 1
        assert "r.jsonl, line 2: not valid JSON" in run.err
        assert "absent.md: no such file" in run.err
    assert list(indexed()) == ["x", "y"]


def test_batches_on_standard_input_add_up(cli, indexed):
    cli("add", "-", stdin=lines(x="cup"))
    assert outcome(cli("add", "--json", stdin=lines(y="pot"))) == {"added": 1}
    assert cli("sync", "-", stdin="").code == 1
    cli("add", "-", "--format", "csv", stdin="id,text\nz,jug\n")
    assert list(indexed()) == ["x", "y", "z"]


def test_many_pages_are_read_in_parallel_with_the_same_result(cli, write, indexed):
    write({f"docs/{number}.html": f"<p>tea {number}" for number in range(450)})
    cli("add", "docs")
    assert {name: document.text for name, document in indexed().items()} == {
        f"docs/{number}.html": f"tea {number}" for number in range(450)
    }


def test_a_term_list_is_remembered(cli, write):
    write({"terms.txt": "kettle of fish\n", "a.txt": "a kettle of fish"})
    assert cli("add", "a.txt", "--terms", "terms.txt").code == 0
    cli("sync")
    with Index(".csm-index") as index:
        assert index.term_list() == ("kettle of fish",)


def test_remove_takes_ids_pages_and_folders(cli, write, indexed, tmp_path):
    page = f"{LONG}\n## One\n{LONG}\n## Two\ncup"
    write({"docs/a.md": page, "docs/b.md": "tea", "more/c.md": "tea", "r.jsonl": lines(docs="cup", y="pot")})
    cli("add", "docs", "more", "r.jsonl")
    assert cli("remove", "docs", "docs/a.md#two", "--json").json["removed"] == 2
    assert cli("remove", "docs/a.md", tmp_path / "more").out == "Removed 3 documents\n"
    run = cli("remove", "zzz", "")
    assert (run.code, "zzz: not in the index" in run.err) == (1, True)
    assert list(indexed()) == ["docs/b.md", "y"]


def test_what_was_removed_comes_back_with_its_file_unless_the_path_was_forgotten(cli, write, indexed):
    write({"docs/a.md": "tea", "more/c.md": "tea", "r.jsonl": lines(x="cup", y="pot")})
    settle()
    cli("add", "docs", "more", "r.jsonl")
    cli("remove", "x", "docs/a.md", "more")
    cli("sync")
    assert list(indexed()) == ["docs/a.md", "x", "y"]


def test_a_site_map_among_the_given_files_is_no_error(cli, write):
    write({"site/a.md": "tea", "site/sitemap.xml": "<urlset></urlset>"})
    assert cli("add", "site/a.md", "site/sitemap.xml").code == 0


def test_an_unsupported_file_among_the_given_ones_does_not_fail_sync(cli, write):
    write({"site/a.md": "tea", "site/logo.png": "x"})
    cli("add", "site/a.md", "site/logo.png")
    run = cli("sync", "--json")
    assert (run.code, run.json["skipped_by_reason"]) == (0, {"unsupported": 1})


def test_a_folders_last_page_is_removed_when_it_becomes_a_link(cli, write, indexed):
    write({"docs/a.md": "tea", "private.md": "secret"})
    cli("add", "docs")
    Path("docs/a.md").unlink()
    Path("docs/a.md").symlink_to("../private.md")
    cli("sync")
    assert indexed() == {}


def test_sync_says_that_a_bad_line_holds_removals_back(cli, write):
    write({"r.jsonl": lines(x="cup", y="pot")})
    cli("add", "r.jsonl")
    write({"r.jsonl": lines(x="cup") + "{broken"})
    assert "once the problems are fixed" in cli("sync").out


def test_a_removed_record_stays_out_when_another_path_is_synced(cli, write, indexed):
    write({"r.jsonl": lines(x="cup", y="pot"), "docs/a.md": "tea", "docs/b.md": "tea"})
    cli("add", "r.jsonl", "docs")
    cli("remove", "x")
    Path("docs/b.md").unlink()
    cli("sync", "docs")
    assert list(indexed()) == ["docs/a.md", "y"]


@pytest.mark.parametrize("at", [0, 1, 3])
def test_a_record_leaves_a_file_that_has_a_bad_row(cli, write, indexed, at):
    rows = ["x,cup\n", "y,pot\n", "z,jug\n"]
    rows.insert(at, "w,one,too many\n")
    write({"r.csv": "id,text\n" + "".join(rows)})
    cli("add", "r.csv")
    write({"r.csv": "id,text\n" + "".join(rows).replace("y,pot\n", "")})
    run = cli("sync", "--json")
    assert (run.code, outcome(run), list(indexed())) == (1, {"removed": 1, "unchanged": 2}, ["x", "z"])


@pytest.mark.parametrize(
    ("rows", "kept"),
    [("x,one,too many\nz,jug\n", "xz"), ("w,a,b\nx,cup\nconnection lost\n", "xyz"), ("w,a,b\n", "xyz")],
)
def test_records_that_damage_may_hide_are_kept(cli, write, indexed, rows, kept):
    write({"r.csv": "id,text\nw,a,b\nx,cup\ny,pot\nz,jug\n"})
    cli("add", "r.csv")
    write({"r.csv": f"id,text\n{rows}"})
    for _ in range(2):
        assert (cli("sync").code, list(indexed())) == (1, list(kept))


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"docs/a.docx": "x"}, "docs/a.docx (unsupported)"),
        ({"docs/a.csv": "key,body\n1,tea"}, "--text-field"),
        ({"docs/a.html": "<script>draw()</script>"}, "docs/a.html (without text)"),
    ],
)
def test_an_add_that_can_read_nothing_fails_and_says_what_it_skipped(cli, write, files, message):
    write(files)
    for _ in range(2):
        run = cli("add", "docs")
        assert (run.code, message in run.err) == (1, True)
