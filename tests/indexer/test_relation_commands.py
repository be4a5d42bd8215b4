import pytest

from csm_search import Document, Index, to_json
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
    sure = f"{index.related('tea')[0].confidence:.3f}"
    assert cli("related", "tea").out.splitlines()[1].split() == ["kettle", sure, "2.000", "2"]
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


def test_related_says_when_it_hid_terms(cli, index):
    run = cli("related", "tea", "--min-confidence", 0.99)
    assert run.out == "" and "Hid 2 terms" in run.err
    assert "Hid" not in cli("related", "tea").err


def test_filters_narrow_a_query_and_a_wrong_one_is_explained(cli, index):
    texts = {"tea, farm": "2020-01-01", "tea, harvest": "2021-01-01", "bus": "2021-06-01"}
    index.add(Document(text, text, fields={"section": "rural"}, date=day) for text, day in texts.items())
    found = cli("related", "tea", "--where", "section=rural", "--since", "2021-01-01", "--json").json
    assert [term["term"] for term in found] == ["harvest"]
    assert cli("related", "tea", "--until", "36500d", "--json").json == []
    assert cli("related", "tea", "--where", "rural").code == cli("related", "tea", "--since", "May").code == 2
    misspelt = cli("related", "tea", "--where", "sektion=rural")
    assert misspelt.code == 1 and "There are: section" in misspelt.err
