import pickle
import random
from datetime import date

import pytest

from csm_search import Document, Index, InputError
from tests.corpus import WORDS, DenseModel, random_words


@pytest.fixture
def index(tmp_path):
    index = Index(tmp_path, create=True)
    index.add(
        [
            Document(
                "f1", "監督と映画", fields={"section": "Film", "tags": ["a", "b"]}, date=date(2012, 1, 1)
            ),
            Document("f2", "俳優と舞台", fields={"section": "film", "tags": ["b"]}, date="2013-05-06"),
            Document("s1", "監督と試合", fields={"section": "sports"}, date=date(2014, 1, 1)),
            Document("s2", "選手と球場", fields={"section": "sports"}),
        ]
    )
    return index


@pytest.mark.parametrize(
    ("scope", "ids"),
    [
        ({"where": {"SECTION": "film"}}, ["f1", "f2"]),
        ({"where": {"section": ["sports", "weather"]}}, ["s1", "s2"]),
        ({"where": {"section": "film", "tags": "a"}}, ["f1"]),
        ({"where": {"section": "weather"}}, []),
        ({"where": {"section": []}}, []),
        ({"since": date(2013, 5, 6)}, ["f2", "s1"]),
        ({"until": "2013-05-06"}, ["f1", "f2"]),
        ({"ids": ["s2", "nothing"]}, ["s2"]),
    ],
)
def test_a_scope_selects_documents(index, scope, ids):
    view = index.within(**scope)
    assert (view.ids(), len(view), pickle.loads(pickle.dumps(view)).ids()) == (ids, len(ids), ids)
    assert [name for name in index.ids() if view.document(name)] == ids
    assert bool(view.terms()) == bool(ids)


def test_a_word_has_other_terms_in_another_section(index):
    for section, expected in (("film", ["映画"]), ("sports", ["試合"])):
        assert [term.term for term in index.related("監督", where={"section": section})] == expected
    assert [p.id for p in index.why("監督", "試合", where={"section": "film"}).passages] == []


def test_no_query_widens_a_view(index):
    film = index.within(where={"section": "film"})
    assert film.related("監督", where={"section": "sports"}) == film.related("選手") == ()
    assert film.within(ids=["s1", "f1"]).ids() == ["f1"]
    assert film.fields() == {"section": {"film": 2}, "tags": {"b": 2, "a": 1}}


def test_a_label_is_spelt_as_the_documents_in_scope_spell_it(tmp_path):
    index = Index(tmp_path, create=True)
    index.add(Document(str(n), text) for n, text in enumerate(["サーバー", "サーバー", "サーバ"]))
    assert [term.spellings for term in index.within(ids=["2"]).terms()] == [("サーバ",)]


def test_a_misspelt_field_names_the_fields_there_are(index):
    with pytest.raises(InputError, match=r"'secton'.*section, tags"):
        index.related("監督", where={"secton": "film"})


@pytest.mark.parametrize("bad", [{"where": "section=film"}, {"where": {"section": 1}}, {"since": "May"}])
def test_a_malformed_filter_is_refused(index, bad):
    with pytest.raises(InputError):
        index.related("監督", **bad)


def test_any_value_can_be_filtered_by(tmp_path):
    values = ["長" * 900, "長" * 900 + "い", "a\tb\nc\0", "", "\udc80"]
    index = Index(tmp_path, create=True)
    index.add(Document(str(n), "tea", fields={"名" * 200: value}) for n, value in enumerate(values))
    assert [index.within(where={"名" * 200: value}).ids() for value in values] == [[n] for n in "01234"]
    assert index.check().faults == ()


@pytest.mark.parametrize("seed", range(3))
def test_after_any_history_a_filter_agrees_with_the_dense_model_of_its_documents(tmp_path, seed):
    draw, live = random.Random(seed), {}
    index = Index(tmp_path, create=True)
    index.set_plain_counts(True)
    index.add([Document("kept", "", fields={"section": "none"})])
    for _ in range(40):
        name = f"d{draw.randrange(25)}"
        if draw.random() < 0.2:
            index.remove([name])
            live.pop(name, None)
        else:
            words, section, day = live[name] = random_words(draw), draw.choice("ab"), draw.randint(1, 9)
            index.add(
                [Document(name, "、".join(words), fields={"section": section}, date=date(2020, 1, day))]
            )
        model = DenseModel([words for words, section, day in live.values() if section == "a" and day >= 3])
        first, second = draw.sample(WORDS[:6], 2)
        scope = {"where": {"section": "a"}, "since": date(2020, 1, 3)}
        expected = model.csm(model.vector(first), model.vector(second))
        assert index.similarity(first, second, **scope) == pytest.approx(expected, abs=1e-6)
        found = {term.term: term.score for term in index.related(first, 99, raw=True, **scope)}
        assert found == pytest.approx({t: score for t, (score, _) in model.related(first).items()}, abs=1e-6)
