import pytest

from csm_search import Index, to_json
from tests.corpus import documents


@pytest.fixture
def index(cli):
    index = Index(".csm-index", create=True)
    index.add(
        documents("tea, kettle, menu", "tea, kettle, cup, menu", "bus, stop, menu", "寺院 temple, menu")
    )
    return index


def test_json_is_the_librarys_result(cli, index):
    assert cli("related", "tea", "--json").json == to_json(index.related("tea")) != []
    assert cli(
        "related", "tea", "cup", "--raw", "--binary", "--direction", "general", "--json"
    ).json == to_json(index.related("tea cup", raw=True, weighted=False, direction="general"))
    assert cli("why", "tea", "cup", "--json").json == to_json(index.why("tea", "cup"))
    assert cli("pairs", "-n", 2, "--weights", 0.5, 0.7, "--json").json == to_json(
        index.pairs(2, weighted=(0.5, 0.7))
    )


def test_tables_show_terms_scores_and_passages(cli, index, tmp_path):
    assert cli("related", "tea").out.splitlines()[1].split() == ["kettle", "2.000", "2"]
    assert "temple" in cli("related", "寺院", "--language", "en").out
    assert "[tea], kettle, [cup]" in cli("why", "tea", "cup").out
    (tmp_path / "terms.txt").write_text("cup\ntea\n")
    assert cli("pairs", "--terms", "terms.txt").out.splitlines()[1].split()[:2] == ["tea", "cup"]


@pytest.mark.parametrize(
    ("query", "reason"), [("zzzz", "no document holds"), ("", "no content word"), ("menu", "every document")]
)
def test_an_empty_result_says_why(cli, index, query, reason):
    run = cli("related", query)
    assert (run.code, run.out) == (0, "") and reason in run.err
    index.remove(index.ids())
    assert "index is empty" in cli("related", query).err


def test_pins_and_blocks_are_listed_and_undone(cli, index):
    assert cli("pin", "tea", "bus").code == cli("block", "kettle").code == 0
    assert [term["term"] for term in cli("related", "tea", "--json").json] == ["bus", "cup"]
    assert "kettle" in cli("block", "--list").out
    assert cli("pin", "--json").json == [{"action": "pin", "term": "bus", "other": "tea"}]
    assert [cli("block", "--undo", "kettle").code for _ in range(2)] == [0, 1]
    assert (cli("pin", "tea").code, cli("pin", "tea", "Tea").code) == (2, 1)
