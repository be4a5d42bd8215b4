import json

import pytest


@pytest.fixture
def files(tmp_path):
    texts = ["tea, kettle, cup", "cup, tea, kettle", "kettle, tea, cup", "bus", "road", "car", "milk"]
    (tmp_path / "a.jsonl").write_text("".join(json.dumps({"id": t, "text": t}) + "\n" for t in texts))
    (tmp_path / "gold.tsv").write_text("first\tsecond\ntea\tkettles\nmilk\ttea\n")
    return "--gold", "gold.tsv", "--set", "min_documents=2", "--set", "min_gold=2", "--json"


def test_a_corpus_and_its_index_give_the_share_of_gold_terms(cli, files):
    expected = {"queries": 1, "precision": 0.1, "precision_of_shown": 0.5, "mean_length": 2}
    assert cli("eval", "terms", "a.jsonl", *files).json == expected
    cli("add", "a.jsonl")
    assert cli("eval", "terms", "--index", ".csm-index", *files).json == expected


def test_it_needs_a_corpus_or_an_index(cli, files):
    assert cli("eval", "terms", *files).code == 2
