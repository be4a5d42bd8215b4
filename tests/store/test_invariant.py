import itertools
import random
from collections import Counter

import pytest

from csm_search import Document, Index, InputError, Problem, Source
from tests.corpus import (
    WORDS,
    DenseModel,
    bulk,
    documents,
    everything,
    random_history,
    random_text,
    random_words,
)


@pytest.mark.parametrize("seed", range(4))
def test_any_history_agrees_with_the_dense_model(tmp_path, seed):
    draw = random.Random(seed)
    index = Index(tmp_path, create=True)
    index.set_plain_counts(True)
    for live in random_history(index, draw, random_words, "、".join, 50):
        model = DenseModel(live.values())
        assert len(index) == len(live)
        assert index.stats().weights == pytest.approx(model.weights)
        assert {t.term: t.documents for t in index.terms(raw=True)} == {
            t: model.shared(t) for t in model.terms
        }
        for query in (draw.sample(WORDS, 1), draw.sample(WORDS[:6], 2)):
            found = index.related("、".join(query), 99, raw=True)
            expected = model.related(*query)
            assert {t.term: t.documents for t in found} == {term: n for term, (_, n) in expected.items()}
            assert [t.score for t in found] == pytest.approx([expected[t.term][0] for t in found], 1e-6, 1e-6)
            assert [t.score for t in found] == sorted((t.score for t in found), reverse=True)
    assert index.check().faults == ()


@pytest.mark.parametrize("seed", range(4))
def test_any_history_equals_a_fresh_build_in_labels_and_order(tmp_path, seed):
    index = Index(tmp_path / "grown", create=True)
    for step, live in enumerate(random_history(index, random.Random(seed), random_text, str, 60), 1):
        if step % 20 == 0:
            fresh = Index(tmp_path / str(step), create=True)
            fresh.add(Document(name, text) for name, text in sorted(live.items()))
            assert index.check().faults == ()
            assert everything(index) == everything(fresh)
    index.rebuild()
    assert everything(index) == everything(fresh)


def test_a_build_in_many_commits_on_many_cores_equals_one_in_small_steps(tmp_path):
    given = list(bulk(4500))
    whole, stepwise = Index(tmp_path / "whole", create=True), Index(tmp_path / "steps", create=True)
    whole.add(given)
    for start in reversed(range(0, len(given), 500)):
        stepwise.add(given[start : start + 500])
    assert whole.check().faults == stepwise.check().faults == ()
    for query in ("tea", "w2x", "w40x", "w900x"):
        assert whole.related(query, raw=True) == stepwise.related(query, raw=True) != ()


@pytest.mark.parametrize("fillers", [70])
def test_terms_all_over_a_large_vocabulary_get_the_scores_that_similarity_gives(tmp_path, fillers):
    index = Index(tmp_path, create=True)
    index.add(Document(f"filler{n}", ", ".join(f"f{n}x{m}" for m in range(1000))) for n in range(fillers))
    draw = random.Random(fillers)
    words = [f"f{draw.randrange(fillers)}x{draw.randrange(1000)}" for _ in range(30)] + ["reed", "marsh"]
    texts = [[bird, *draw.choices(words, k=12)] for bird in ["heron"] * 6 + ["stork"] * 150]
    index.add(documents(*map(", ".join, texts)))
    index.remove(["0", "9"])
    del texts[9], texts[0]
    for query, minimum in itertools.product(("heron", "stork"), (1, 2, 4)):
        shared = Counter(word for text in texts if query in text for word in set(text[1:]))
        found = index.related(query, 99, raw=True, min_documents=minimum)
        assert {t.term: t.documents for t in found} == {word: n for word, n in shared.items() if n >= minimum}
        assert [t.score for t in found] == pytest.approx([index.similarity(query, t.term) for t in found])
    assert index.check().faults == ()


@pytest.mark.parametrize("seed", range(3))
def test_long_terms_with_one_beginning_stay_apart_in_any_number_of_jobs(tmp_path, seed):
    draw = random.Random(seed)
    words = [
        "x" * draw.randint(24, 34) + "".join(draw.choices("xk", k=draw.randint(0, 4))) for _ in range(60)
    ]
    texts = [
        [draw.choice((str.lower, str.upper))(word) for word in draw.sample(words, 3)] for _ in range(4100)
    ]
    index = Index(tmp_path, create=True)
    index.add(documents(*map(", ".join, texts)))
    expected = Counter(word for text in texts for word in {word.lower() for word in text})
    assert {term.key: term.documents for term in index.terms(raw=True)} == expected
    assert {spelling for term in index.terms(raw=True) for spelling in term.spellings} == set().union(*texts)
    assert index.check().faults == ()


def test_a_rewritten_document_leaves_nothing_behind(tmp_path):
    index = Index(tmp_path, create=True)
    index.add([Document("a", "tea kettle")])
    for number in range(20):
        index.add([Document("a", "tea cup", title="." * number)])
    assert len(index) == 1
    assert [term.term for term in index.terms(raw=True)] == ["cup", "tea", "tea cup"]
    assert index.related("kettle") == index.search("kettle") == ()
    assert index.check().faults == ()


def test_a_label_is_the_spelling_of_most_live_documents(tmp_path):
    index = Index(tmp_path, create=True)
    index.add(documents("サーバ", "サーバー", "サーバー"))
    assert [term.spellings for term in index.terms()] == [("サーバー", "サーバ")]
    index.remove(["1", "2"])
    assert [term.spellings for term in index.terms()] == [("サーバ",)]


def test_changes_are_counted_and_documents_come_back_as_given(tmp_path):
    index = Index(tmp_path, create=True)
    long_id = "長" * 600
    page = Document(long_id, "本文", "題", "https://example.org/a", (("語", "説明"),))
    assert index.add([page, Document("b", "x")]).added == 2
    changes = index.add([page, Document("b", "y"), Document("c", "")])
    assert (changes.added, changes.updated, changes.unchanged) == (1, 1, 1)
    assert (index.document(long_id), index.document("nothing")) == (page, None)


def test_a_source_replaces_what_it_gave_unless_it_had_a_problem(tmp_path):
    index = Index(tmp_path, create=True)
    a, b, c = documents("tea", "cup", "bus")
    index.add([a, b, c], source="feed")
    assert index.add([a, b], source="feed").removed == 1
    changes = index.load([Source("feed", [a, Problem("feed", "bad JSON", 2)], "v2", prune=True)])
    assert (changes.removed, changes.gone, str(changes.problems[0])) == (0, 1, "feed, line 2: bad JSON")
    assert index.sources()["feed"].fingerprint == ""


def test_a_document_that_moves_between_sources_in_one_load_survives(tmp_path):
    index = Index(tmp_path, create=True)
    moved = documents("tea")
    index.add(moved, source="old")
    changes = index.load([Source("old", [], prune=True), Source("new", moved, "v1")])
    assert index.ids("new") == ["0"]
    assert [(t.source, t.previous) for t in changes.takeovers] == [("new", "old")]
    assert list(index.sources()) == ["new"]


def test_a_string_in_place_of_a_list_is_refused(tmp_path):
    index = Index(tmp_path, create=True)
    index.add(documents("tea"))
    with pytest.raises(InputError, match="list of strings"):
        index.remove("0")
    with pytest.raises(InputError, match="Document"):
        index.add(["tea"])
    assert len(index) == 1
