"""Random queries against Whoosh without the plugin, and against a plain reading of each document."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from whoosh.qparser import AndGroup, OrGroup

from csm_search import SearchSettings
from csm_whoosh import ExpansionPlugin, added_terms

WORDS = ["car", "cart", "truck", "bus", "tea", "cup", "kettle", "red", "寺院", "仏像"]
TAGS = ["news", "blog"]
_random = random.Random(1)
DOCUMENTS = [
    {
        "title": _random.choice(WORDS),
        "body": " ".join(_random.choices(WORDS, range(10, 0, -1), k=_random.randint(1, 5))),
        "tag": _random.choice(TAGS),
        "year": _random.randint(1998, 2008),
    }
    for _ in range(400)
]
DELETED = set(range(3, 400, 17))

words = st.sampled_from(WORDS)
free_words = st.builds("{}{}".format, words, st.sampled_from(["", "", "^3", "^0.5"]))
free_text = st.recursive(
    free_words,
    lambda inner: st.builds("({} {} {})".format, inner, st.sampled_from(["", "AND", "OR"]), inner),
    max_leaves=4,
)
# Each is a query, and its meaning for a document and the words of each searched field.
constraints = st.one_of(
    words.map(lambda w: (f"NOT {w}", lambda _, texts: not any(w in text for text in texts))),
    st.sampled_from(TAGS).map(lambda tag: (f"tag:{tag}", lambda fields, _: fields["tag"] == tag)),
    st.just(("year:[2000 TO 2005]", lambda fields, _: 2000 <= fields["year"] <= 2005)),
    st.just(("car*", lambda _, texts: any(w.startswith("car") for text in texts for w in text))),
    st.tuples(words, words).map(
        lambda p: (
            f'"{p[0]} {p[1]}"',
            lambda _, texts: any(f" {p[0]} {p[1]} " in f" {' '.join(t)} " for t in texts),
        )
    ),
)
parsers = st.fixed_dictionaries(
    {"fields": st.sampled_from([("body",), ("title", "body")]), "group": st.sampled_from([AndGroup, OrGroup])}
)


@pytest.fixture(scope="module")
def shop(site):
    built = site(DOCUMENTS[:300], DOCUMENTS[300:], pins=[("car", "bus"), ("tea", "kettle"), ("寺院", "仏像")])
    writer = built.whoosh.writer()
    for number in DELETED:
        writer.delete_by_term("id", str(number))
    writer.commit(merge=False)
    return built


@pytest.fixture(scope="module")
def pins(site):
    return site([], pins=[("nowhere", "elsewhere")]).index


@settings(max_examples=120)
@given(free_text, st.lists(constraints, max_size=2), parsers)
def test_no_hit_is_lost_and_no_constraint_broken(shop, text, rules, options):
    text = " AND ".join([text, *(query for query, _ in rules)])
    query = shop.parser(**options).parse(text)
    hits, plain = shop.ids(query), set(shop.ids(text, expand=False, **options)) - DELETED
    assert set(hits[: len(plain)]) == plain
    assert not DELETED & set(hits)
    for number in hits:
        texts = [DOCUMENTS[number][name].split() for name in options["fields"]]
        assert all(holds(DOCUMENTS[number], texts) for _, holds in rules)
    if shop.added(query):
        assert shop.ids(query, limit=10) == hits[:10]


@settings(max_examples=30)
@given(st.lists(words, min_size=1, max_size=3, unique=True))
def test_under_and_each_word_is_present_or_stood_in_for(shop, typed):
    query = shop.parser().parse(" ".join(typed))
    allowed = [[w, *(t.term for t in shop.added(query) if w in (t.stands_for or "").split())] for w in typed]
    expected = {
        number
        for number, fields in enumerate(DOCUMENTS)
        if all(any(f" {term} " in f" {fields['body']} " for term in terms) for terms in allowed)
    }
    assert set(shop.ids(query)) == expected - DELETED


@settings(max_examples=30)
@given(free_text, parsers)
def test_typed_words_score_as_whoosh_scores_them(shop, pins, text, options):
    text = f"({text}) OR nowhere"
    plain = shop.parser(expand=False, **options).parse(text)
    # Only `elsewhere` is added, which no document holds.
    settings = SearchSettings(typed_first=False)
    bare = shop.parser(expand=False, **options)
    bare.add_plugin(ExpansionPlugin(pins, options["fields"], settings=settings))
    bare = bare.parse(text)
    assert added_terms(bare)
    with shop.whoosh.searcher() as searcher:
        ours, theirs = (dict(searcher.search(query, limit=None).items()) for query in (bare, plain))
    assert ours == pytest.approx(theirs)


@settings(max_examples=150)
@given(
    st.lists(
        st.sampled_from([*WORDS[:4], *'()"*?:^[]', " ", " ", " NOT ", " OR ", " ANDMAYBE ", "^2 ", "tag:"])
    )
)
def test_stray_syntax_loses_no_hit(shop, pieces):
    text = "".join(pieces)
    try:
        plain = set(shop.ids(text, expand=False))
    except Exception:  # Whoosh itself fails on some of these.
        return
    assert plain - DELETED <= set(shop.ids(text))
