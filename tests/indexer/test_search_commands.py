import pytest

from csm_search import Document, Index, to_json


@pytest.fixture
def index(cli):
    texts = ["tea and a kettle \x1b[2;"] * 3 + ["a kettle"] + ["a bus"] * 5
    index = Index(".csm-index", create=True)
    index.add(Document(f"d{number}", text, f"Page {number}") for number, text in enumerate(texts))
    return index


def test_json_is_the_librarys_result(cli, index):
    expected = index.search("tea", 9, expand=True, snippets=True)
    assert cli("search", "tea", "--expand", "-n", 9, "--json").json == to_json(expected)
    assert cli("expand", "tea", "--json").json == to_json(index.expand("tea"))


def test_search_shows_titles_snippets_and_what_was_added(cli, index):
    run = cli("search", "tea", "--preset", "recall")
    assert "Also searched for: kettle" in run.err
    assert run.out.startswith("1. Page 0  [d0]")
    assert "4. Page 3" in run.out
    assert "tea and a kettle \\x1b[2;" in run.out


def test_a_setting_can_be_overridden(cli, index):
    assert len(cli("expand", "tea", "--set", "terms=1", "--set", "weighted=0.8,0.9", "--json").json) == 1


@pytest.mark.parametrize(
    ("change", "cause"), [("terms", "NAME=VALUE"), ("term=3", "no setting"), ("b=7", "b must be")]
)
def test_a_wrong_setting_is_wrong_usage(cli, index, change, cause):
    run = cli("search", "tea", "--set", change)
    assert run.code == 2
    assert cause in run.err


@pytest.mark.parametrize("command", ["search", "expand"])
def test_an_empty_result_says_why(cli, index, command):
    run = cli(command, "zzzz")
    assert (run.code, run.out) == (0, "")
    assert "No document matches" in run.err


def test_similar_shows_the_shared_terms(cli, index):
    assert cli("similar", "d3", "--json").json == to_json(index.similar("d3"))
    assert "   kettle\n" in cli("similar", "d3").out
    assert "no document has the id 'd99'" in cli("similar", "d99").err


def test_filters_hold_for_every_command(cli, index):
    index.add(
        Document(name, text, fields={"site": "new"}, date="2024-03-05")
        for name, text in {"a": "tea, cup", "b": "cup, pot, tea", "c": "car"}.items()
    )
    for scope in (("--where", "site=new"), ("--since", "2024-01-01"), ("--until", "2024-12-31")):
        assert [hit["id"] for hit in cli("search", "tea", "--expand", *scope, "--json").json] == ["a", "b"]
        assert [hit["id"] for hit in cli("similar", "a", *scope, "--json").json] == ["b"]
        assert {hit["id"] for hit in cli("similar", "d0", *scope, "--json").json} == {"a", "b"}
        assert "kettle" not in cli("expand", "tea", *scope).out


@pytest.mark.parametrize(("command", "what"), [("search", "hits"), ("expand", "terms")])
def test_a_command_says_how_it_read_the_query(cli, index, command, what):
    index.alias("chai", "tea")
    assert f"Showing {what} for tea" in cli(command, "chai").err
    assert "Showing" not in cli(command, "tea").err
