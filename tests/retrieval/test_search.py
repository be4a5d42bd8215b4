import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from csm_search import Document, InputError, SearchSettings

WORDS = ["tea", "cup", "pot", "bus", "road", "car", "milk"]
texts = st.lists(st.sampled_from(WORDS), min_size=1, max_size=8).map(", ".join)
corpora = st.lists(texts, min_size=1, max_size=14)


def ids(hits):
    return [hit.id for hit in hits]


def marked(hit):
    return [hit.snippet[start:end] for start, end in hit.marks]


@settings(max_examples=25)
@given(corpora, texts, st.floats(0, 3), st.floats(0, 1))
def test_scores_are_those_of_the_bm25_formula(build, corpus, query, k1, b):
    documents = [text.split(", ") for text in corpus]
    mean = sum(map(len, documents)) / len(documents)
    expected = {}
    for number, words in enumerate(documents):
        for word in query.split(", "):
            if tf := words.count(word):
                df = sum(word in other for other in documents)
                idf = math.log(1 + (len(documents) - df + 0.5) / (df + 0.5))
                score = idf * tf * (k1 + 1) / (tf + k1 * (1 - b + b * len(words) / mean))
                expected[f"d{number:02}"] = expected.get(f"d{number:02}", 0) + score
    hits = build(*corpus).search(query, 99, settings=SearchSettings(k1=k1, b=b))
    assert {hit.id: hit.score for hit in hits} == pytest.approx(expected)


@settings(max_examples=25)
@given(corpora, texts, st.integers(0, 6))
def test_expansion_loses_no_hit_and_a_limit_only_cuts_the_list(build, corpus, query, limit):
    index = build(*corpus)
    plain, expanded = index.search(query, 99), index.search(query, 99, expand=True)
    assert set(ids(expanded[: len(plain)])) == set(ids(plain))
    assert index.search(query, limit) == plain[:limit]
    assert index.search(query, limit, expand=True) == expanded[:limit]
    assert index.search(query, 99, expand=index.expand(query)) == expanded


@settings(max_examples=15)
@given(corpora, corpora, texts)
def test_results_are_identical_after_any_history(build, corpus, earlier, query):
    fresh, used = build(*corpus), build(*earlier)
    used.search(query, expand=True)
    used.remove(used.ids())
    for number, text in reversed(list(enumerate(corpus))):
        used.add([Document(f"d{number:02}", text)])
    few = SearchSettings(feedback_documents=3, terms=3)
    assert used.expand(query, few) == fresh.expand(query, few)
    assert used.search(query, 5, expand=True) == fresh.search(query, 5, expand=True)


def test_ties_break_by_id(build):
    index = build()
    index.add(Document(name, "tea") for name in "dbca")
    assert ids(index.search("tea", 3)) == ["a", "b", "c"]


@pytest.mark.parametrize("query", ["", "  ", "zzzz", "the of", "？", "a\udc80", "\0"])
@pytest.mark.parametrize("corpus", [(), ("",), ("tea",)])
def test_nothing_to_find_gives_empty_results(build, corpus, query):
    index = build(*corpus)
    assert index.search(query, expand=True, snippets=True) == index.expand(query) == ()


def test_a_hit_has_its_title_and_address_and_titles_are_searched(build):
    index = build()
    index.add([Document("a", "Warm the pot first.", "Batteries", "/a.html")])
    (hit,) = index.search("battery", snippets=True)
    assert (hit.title, hit.url, hit.snippet, hit.marks) == ("Batteries", "/a.html", "Warm the pot first.", ())


def test_a_japanese_compound_beats_its_scattered_parts(build):
    index = build("表を見て計算する", "表計算を学ぶ", "駅と線路")
    assert ids(index.search("表計算")) == ["d01", "d00"]


@pytest.mark.parametrize("query", ["印刷？", "「印刷」", "印刷したい"])
def test_wrapping_does_not_change_the_hits(build, query):
    index = build("文書を印刷する", "文書を保存したい")
    assert index.search(query) == index.search("印刷")


@pytest.mark.parametrize(
    ("text", "query", "expected"),
    [
        ("㈱山のﾃﾞｰﾀ保存", "保存", ["保存"]),
        ("𠮷田さんのﾃﾞｰﾀ", "データ", ["ﾃﾞｰﾀ"]),
        ("東京都知事の会見", "都知事", ["都知事"]),
        ("Two\nBatteries <b>and</b> a battery.", "battery", ["Batteries", "battery"]),
    ],
)
def test_marks_cover_exactly_the_matches(build, text, query, expected):
    assert marked(build(text).search(query, snippets=True)[0]) == expected


def test_a_snippet_is_the_passage_with_most_of_the_query(build):
    filler = "Nothing happens here. " * 30
    (hit,) = build(f"Tea first. {filler}Pour the tea from the kettle. {filler}").search(
        "tea kettle", snippets=True
    )
    assert hit.snippet.startswith("…Pour the tea from the kettle.")
    assert hit.snippet.endswith("…")
    assert len(hit.snippet) < 170


def test_indentation_takes_no_room_in_a_snippet(build):
    (hit,) = build(f"tea{' ' * 300}cup\n\n    pot").search("tea pot", snippets=True)
    assert (hit.snippet, marked(hit)) == ("tea cup pot", ["tea", "pot"])


def test_added_terms_are_marked_only_where_they_are_the_reason(build):
    index = build(*["tea, kettle"] * 3, "kettle", *["bus"] * 5)
    hits = index.search("tea", expand=True, snippets=True)
    assert [marked(hit) for hit in hits] == [["tea"]] * 3 + [["kettle"]]
    assert {hit.shared for hit in hits} == {("kettle",)}


@pytest.mark.parametrize(
    "wrong",
    [{"k1": -1}, {"b": 2}, {"terms": 1.5}, {"strength": math.nan}, {"weighted": (2, 0)}, {"typed_first": 1}],
)
def test_a_wrong_setting_is_named(wrong):
    with pytest.raises(InputError, match=next(iter(wrong))):
        SearchSettings(**wrong)


def test_wrong_arguments_are_refused(build):
    index = build("tea")
    with pytest.raises(InputError, match="default, recall"):
        index.search("tea", settings="best")
    for limit in (-1, None, 1.5):
        with pytest.raises(InputError, match="limit"):
            index.search("tea", limit)
    for expand in ("recall", ["cup"], {"cup": 1}):
        with pytest.raises(InputError, match="expand must"):
            index.search("tea", expand=expand)
    with pytest.raises(InputError, match="10,000 characters"):
        index.search("tea " * 3000)


def test_a_snippet_passes_over_text_that_only_looks_like_the_word(build):
    (hit,) = build(f"東京都に住む。{'山と川がある。' * 60}京都へ行く。").search("京都", snippets=True)
    assert hit.snippet == "…京都へ行く。"


@pytest.mark.parametrize(
    ("text", "query", "expected"),
    [
        ("山と川がある、寺院へ行く。海もある。寺\u200b院を見る。", "寺院", ["寺院", "寺\u200b院"]),
        ("サーバーを置く、山を見る、ｻｰﾊﾞを消す。", "サーバー", ["サーバー", "ｻｰﾊﾞ"]),
        ("山を見る、皆が笑った、川で笑う。", "笑う", ["笑っ", "笑う"]),
        ("山を見る、答えがわかった。", "分かる", ["わかっ"]),
    ],
)
def test_every_clause_of_a_japanese_snippet_is_marked(build, text, query, expected):
    assert marked(build(text).search(query, snippets=True)[0]) == expected


def test_a_passage_as_the_query_marks_its_rarest_words_and_else_any(build):
    rare = [f"item{number}" for number in range(100)]
    index = build(*(f"{word}, tea" for word in rare), "green tea")
    found = {hit.id: marked(hit) for hit in index.search(", ".join(["tea", *rare]), 200, snippets=True)}
    assert (found["d00"], found["d100"]) == (["item0"], ["tea"])
