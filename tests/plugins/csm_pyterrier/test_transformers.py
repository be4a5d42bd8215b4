import pandas as pd
import pyterrier as pt
import pytest

from csm_pyterrier import Expander, Retriever
from csm_search import Document, Index

TEXTS = ["tea, kettle", "tea, kettle, cup", "tea, pot", "kettle", "寺院の仏像", "仏像", "bus", "road", "car"]
TOPICS = pd.DataFrame({"qid": ["1", "2", "3"], "query": ["tea", "寺院", "zzzz"]})
QRELS = pd.DataFrame({"qid": list("1111223"), "docno": list("0123456"), "label": 1})


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    index = Index(tmp_path_factory.mktemp("pyterrier") / "index", create=True)
    index.add(Document(str(number), text) for number, text in enumerate(TEXTS))
    return index


def ranking(results):
    assert list(results["rank"]) == list(range(len(results)))
    return list(zip(results["docno"], results["score"], strict=True))


@pytest.mark.parametrize("query", ["tea", "寺院", "zzzz"])
def test_pipelines_rank_as_the_library_does(index, query):
    for pipeline, expand in ((Retriever(index), False), (Expander(index) >> Retriever(index), True)):
        expected = [(hit.id, hit.score) for hit in index.search(query, expand=expand)]
        assert ranking(pipeline.search(query)) == expected


def test_they_run_in_an_experiment(index):
    bm25 = Retriever(index)
    systems = [bm25, Expander(index) >> bm25, bm25 % 2 >> Expander(index, "recall") >> bm25]
    table = pt.Experiment(systems, TOPICS, QRELS, ["map"], validate="error")
    assert list(table["map"]) == pytest.approx([(0.75 + 0.5) / 3, 2 / 3, 2 / 3])


def test_given_results_are_the_feedback(index):
    results = pd.DataFrame({"qid": ["1"], "query": ["tea"], "docno": ["2"], "score": [1.0], "rank": [0]})
    (terms,) = Expander(index)(results)["expansion"]
    assert {term.term for term in terms} == {"tea", "pot"}


def test_given_results_are_scored_again_and_keep_their_columns(index):
    results = pd.DataFrame({"qid": "1", "query": "cup", "docno": ["6", "1"], "note": ["a", "b"]})
    scored = Retriever(index)(results)
    assert ranking(scored) == [("1", index.search("cup")[0].score), ("6", 0)]
    assert list(scored["note"]) == ["b", "a"]


def test_a_filter_holds_for_terms_and_results(tmp_path):
    index = Index(tmp_path / "index", create=True)
    index.add(Document(str(n), text, fields={"open": str(n != 1)}) for n, text in enumerate(TEXTS))
    scope = {"where": {"open": "True"}}
    (terms,) = Expander(index, **scope)(TOPICS[:1])["expansion"]
    assert {term.term for term in terms} == {"tea", "kettle", "pot"}
    assert set(Retriever(index, **scope).search("tea")["docno"]) == {"0", "2"}
