import sys
from pathlib import Path

import pytest

from csm_search import Document, Index


@pytest.fixture
def index(cli):
    with Index(".csm-index", create=True) as index:
        index.add([Document("a", "tea, kettle"), Document("b", "bus, ticket")])
        yield index


@pytest.mark.parametrize(
    ("kind", "written"), [("static", "out/csm-terms-1-0.json"), ("skos", "out"), ("csv", "out")]
)
def test_each_export_writes_the_terms(cli, index, kind, written):
    assert cli("export", kind, "out", "--json").json["terms"] == 4
    assert "kettle" in Path(written).read_text(encoding="utf-8")


@pytest.mark.parametrize("kind", ["skos", "csv"])
def test_a_dash_sends_the_export_and_nothing_else_to_standard_output(cli, index, kind):
    cli("export", kind, "out")
    assert cli("export", kind, "-").out == Path("out").read_bytes().decode()
    assert cli("export", kind, "-", "--json").code == cli("export", "static", "-").code == 2
    assert not Path("-").exists()


def test_an_export_sends_no_control_code_to_a_terminal(cli, index, monkeypatch):
    index.pin("tea", "red \x1b[31m leaf")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert "red \\x1b[31m leaf" in cli("export", "csv", "-").out


def test_a_failed_export_keeps_the_earlier_file(cli, index):
    Path("terms.ttl").write_text("earlier")
    assert cli("export", "skos", "terms.ttl", "--base", "no scheme").code == 1
    assert Path("terms.ttl").read_text() == "earlier"
    assert {file.name for file in Path().iterdir()} == {".csm-index", "terms.ttl"}


def test_an_export_never_overwrites_the_index(cli, index):
    assert cli("export", "csv", ".csm-index/index.json").code == 1
    assert len(index) == 2


def test_a_site_that_holds_its_own_export_syncs_cleanly(cli):
    Path("site").mkdir()
    for name, text in enumerate(["tea, kettle", "bus, ticket"]):
        Path(f"site/{name}.txt").write_text(text)
    cli("add", "site")
    assert cli("export", "static", "site/related", "--json").json["terms"] == 4
    assert cli("sync").code == 0
    assert len(Index(".csm-index")) == 2


def test_a_static_export_lists_pages_when_asked(cli, index):
    index.add([Document("c", "violin, bow", "Strings", "/strings/")])
    for options, listed in (((), False), (("--pages", 1), True)):
        cli("export", "static", "out", *options)
        assert ('[["Strings","/strings/"]]' in Path("out/csm-terms-1-0.json").read_text()) == listed


@pytest.mark.parametrize(("kind", "options"), [("static", ["--similar", 3]), ("skos", []), ("csv", [])])
def test_a_filtered_export_holds_nothing_of_other_documents(cli, index, kind, options):
    shop = {"a": "violin, bow", "b": "violin, rosin", "c": "drum"}
    index.add(Document(f"s{n}", text, url=f"/shop/{n}", fields={"in": "shop"}) for n, text in shop.items())
    index.add([Document("plan", "violin, Globex", "Globex", "/globex")])
    cli("export", kind, "out", "--where", "in=shop", *options)
    written = "".join(file.read_text("utf-8") for file in [*Path().glob("out/*.json")] or [Path("out")])
    assert ("rosin" in written, "globex" in written.lower()) == (True, False)
    assert ("/shop/b" in written) == (kind == "static")


def test_a_csv_export_can_be_limited_to_what_visitors_typed(cli, index):
    Path("log.csv").write_text("Top queries,Clicks\ntickte,9\nzebra,5\nTea,3\n")
    rows = cli("export", "csv", "-", "--queries", "log.csv").out.splitlines()[1:]
    assert [row.split(",")[:3:2] for row in rows] == [['"tickte"', '"bus"'], ['"Tea"', '"kettle"']]


@pytest.mark.parametrize("kind", ["solr", "meilisearch"])
def test_synonyms_are_written_for_other_engines(cli, index, kind):
    index.add_synonym("bus", "coach")
    assert cli("export", kind, "out", "--json").json["terms"] == 2
    assert "coach" in Path("out").read_text()
