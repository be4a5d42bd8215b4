import pickle
import shutil

import pytest
from whoosh import scoring
from whoosh.analysis import NgramWordAnalyzer, StandardAnalyzer, StemmingAnalyzer
from whoosh.qparser import DisMaxParser, OrGroup, SimpleParser
from whoosh.query import And, AndMaybe, AndNot, ConstantScoreQuery, DisjunctionMax, Not, Or, Term
from whoosh.writing import BufferedWriter

from csm_search import Document, Index, InputError, SearchSettings
from csm_whoosh import ExpansionPlugin, Highlighter, added_terms, interpretation

GARAGE = [
    {"body": "red car", "tag": "car", "year": 2001},
    {"body": "car and truck", "year": 2003},
    {"body": "red automobile", "year": 2002},
    {"body": "automobile and truck", "tag": "automobile", "year": 2010},
    {"body": "cargo boat", "year": 2004},
    {"body": "car that is red", "year": 1999},
    {"title": "automobile", "body": "brochure"},
]


@pytest.fixture(scope="module")
def garage(site):
    return site(GARAGE[:3], GARAGE[3:], pins=[("car", "automobile")])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("car", {0, 1, 2, 3, 5}),
        ("red car", {0, 2, 5}),
        ("car NOT truck", {0, 2, 5}),
        ("car ANDNOT truck", {0, 2, 5}),
        ("truck NOT car", {3}),
        ("car NOT automobile", {0, 1, 5}),
        ('"red car"', {0}),
        ('"car"', {0, 1, 5}),
        ("tag:car", {0}),
        ("car*", {0, 1, 4, 5}),
        ("year:[2000 TO 2005] car", {0, 1, 2}),
        ("car^3", {0, 1, 2, 3, 5}),
        ("body:car", {0, 1, 2, 3, 5}),
        ("title:car", set()),
        ("", set()),
        ("the", set()),
        ("zzzz", set()),
    ],
)
def test_constraints_hold_and_no_hit_is_lost(garage, text, expected):
    assert set(garage.ids(text)) == expected
    assert set(garage.ids(text, expand=False)) <= expected


def test_under_or_grouping_not_admits_no_further_hit_with_the_excluded_word(garage):
    plain = garage.ids("car NOT truck", group=OrGroup, expand=False)
    assert set(garage.ids("car NOT truck", group=OrGroup)) == set(plain)


def test_hits_past_the_limit_are_all_counted(site):
    built = site(
        [{"body": "car", "tag": "new" if n % 2 else "old"} for n in range(80)], pins=[("car", "auto")]
    )
    with built.whoosh.searcher() as searcher:
        assert len(searcher.search(AndMaybe(built.parser().parse("car"), Term("tag", "new")), limit=3)) == 80


def test_andnot_excludes_even_the_first_hit(site):
    built = site(["truck", "car truck", "car", "automobile"], pins=[("car", "automobile")])
    assert built.ids("car ANDNOT truck") == [2, 3]


def test_a_boost_carries_over_to_the_terms_that_stand_for_the_word(site):
    built = site(
        ["automobile", "ship", "car boat", "tea", "cup"], pins=[("car", "automobile"), ("boat", "ship")]
    )
    assert built.ids("car^3 OR boat") == [2, 0, 1]
    assert built.ids("car OR boat^3") == [2, 1, 0]


def test_a_multifield_parser_expands_in_each_field(garage):
    assert set(garage.ids("car", fields=("title", "body"))) == {0, 1, 2, 3, 5, 6}
    assert garage.ids("title:car", fields=("title", "body")) == [6]


def test_other_parsers_keep_their_operators(garage):
    schema = garage.whoosh.schema
    for parser in (SimpleParser("body", schema), DisMaxParser({"body": 1.0, "title": 2.0}, schema)):
        parser.add_plugin(ExpansionPlugin(garage.index, ["body"]))
        assert set(garage.ids(parser.parse("+car -truck"))) == {0, 2, 5}


@pytest.mark.parametrize("group", [{}, {"group": OrGroup}, {"group": OrGroup.factory(0.9)}])
def test_hits_as_typed_come_before_a_rare_added_term(site, group):
    built = site(["truck"], ["car"] * 40, pins=[("car", "truck")])
    assert built.ids("car", **group) == [*range(1, 41), 0]
    built.index.remove(built.index.ids())
    assert built.ids("car", plugin={"settings": SearchSettings(typed_first=False)}, **group)[0] == 0


def test_a_misspelt_preset_is_refused_at_once(garage):
    with pytest.raises(InputError, match="default, recall"):
        ExpansionPlugin(garage.index, ["body"], settings="recal")


def test_csm_terms_only_rerank_under_and_but_find_more_under_or(site):
    texts = ["tea kettle cup", "tea kettle cup", "tea kettle", "tea lorry", "cup saucer"]
    built = site(texts + [f"bus stop {n}" for n in range(20)])
    assert set(built.ids("tea kettle")) == {0, 1, 2}
    assert built.ids("tea kettle", group=OrGroup)[-1] == 4
    assert set(built.ids("tea AND kettle", group=OrGroup)) == {0, 1, 2}


def test_a_narrower_term_stands_in_for_its_word_inside_unspaced_japanese(site):
    built = site(["ライオンの生態", "哺乳類の生態", "ライオンの写真", "昆虫の生態"])
    built.index.describe([("ライオン", "ネコ科の哺乳類。"), ("哺乳類", "脊椎動物の一群。")])
    assert built.ids("哺乳類の生態") == [1, 0]


@pytest.mark.parametrize("term", ["C++", "a:b", "AND gate", "x*y"])
def test_added_terms_are_never_read_as_syntax(site, term):
    built = site(["compiler", f"about {term}", "c gate x", "xylophony"], pins=[("compiler", term)])
    query = built.parser().parse("compiler")
    assert [added.term for added in added_terms(query)] == [term]
    assert built.ids(query)[:2] == [0, 1]
    assert 3 not in built.ids(query)


def test_an_operator_word_as_an_added_term_is_a_word(site):
    plain = StandardAnalyzer(stoplist=None)
    built = site(["conjunction", "AND", "other"], pins=[("conjunction", "AND")], text_analyzer=plain)
    assert built.ids("conjunction") == [0, 1]


@pytest.mark.parametrize("text_analyzer", [StemmingAnalyzer(), StandardAnalyzer(), NgramWordAnalyzer(3)])
def test_added_terms_match_in_the_fields_own_analysis(site, text_analyzer):
    texts = ["accumulator", "storage batteries", "batteries in cold storage"]
    built = site(texts, pins=[("accumulator", "storage batteries")], text_analyzer=text_analyzer)
    assert built.ids("accumulator") == [0, 1]


def test_a_field_without_positions_takes_a_compound_as_all_its_words(site):
    built = site(
        ["accumulator", "storage battery", "storage"], pins=[("accumulator", "storage battery")], phrase=False
    )
    assert built.ids("accumulator") == [0, 1]


@pytest.fixture(scope="module")
def sports(site):
    texts = (
        ["サッカーの試合"] * 12
        + ["野球の試合"]
        + ["A battery charger"] * 12
        + ["An accumulator charger", "iPhone", "iphoen"]
    )
    built = site(texts, pins=[("battery", "accumulator")])
    built.index.alias("iphoen", "iPhone")
    return built


@pytest.mark.parametrize(
    ("text", "understood", "expected"),
    [
        ("さっかー", "サッカー", set(range(12))),
        ("さっかー 試合", "サッカー 試合", set(range(12))),
        ("the batttery charger", "the battery charger", set(range(13, 26))),
        ("batttery NOT accumulator", "battery", set(range(13, 25))),
        ("iphoen", "iPhone", {26, 27}),
        ("batttery NOT battery", None, set()),
        ('"batttery"', None, set()),
        ("野球", None, {12}),
    ],
)
def test_an_unknown_word_finds_what_it_means_and_says_so(sports, text, understood, expected):
    with sports.whoosh.searcher() as searcher:
        page = searcher.search_page(sports.parser().parse(text), 1, pagelen=50)
        assert {int(hit["id"]) for hit in page} == expected
        assert getattr(interpretation(page), "text", None) == understood


def test_what_was_meant_is_ranked_and_marked_as_if_typed(sports):
    with sports.whoosh.searcher() as searcher:
        results = searcher.search(sports.parser().parse("batttery"), limit=None)
        results.highlighter = Highlighter()
        assert [hit["id"] for hit in results if hit.score < 1] == ["25"]
        assert ">battery</b> charger" in results[0].highlights("body")


def test_an_owners_synonym_stands_for_its_word(site):
    built = site(["red sofa", "red couch", "blue couch"])
    built.index.add_synonym("sofa", "couch")
    assert built.ids("red sofa") == [0, 1]


def test_a_pinned_phrase_may_hold_stop_words(site):
    built = site(["point of sale", "till", "a sale is the point"], pins=[("point of sale", "till")])
    assert set(built.ids("point of sale")) == {0, 1, 2}
    assert built.ids("till") == [1, 0]


def test_a_typed_compound_ranks_above_its_scattered_words(site):
    built = site(["計算の表", "今年は学校で表計算を学ぶ", "駅と線路", "茶と急須"])
    built.index.remove(built.index.ids())
    assert built.ids("表計算") == [1, 0]


def test_the_application_reads_what_was_added(garage):
    parser = garage.parser(("title", "body"))
    terms = added_terms(parser.parse("car") & Term("tag", "car"))
    assert [(t.origin, t.stands_for) for t in terms if t.term == "automobile"] == [("pinned", "car")]
    assert "car" not in [term.term for term in terms]
    assert "automobile" not in [term.term for term in added_terms(parser.parse("car NOT automobile"))]
    assert added_terms(parser.parse('"red car"')) == ()


def test_the_query_works_with_the_rest_of_whoosh(garage):
    query = garage.parser().parse("car")
    assert pickle.loads(pickle.dumps(query)) == query
    assert garage.ids(And([query, Term("tag", "automobile")]), limit=2) == [3]
    with garage.whoosh.searcher() as searcher:
        assert len(searcher.search(query, limit=1)) == 5
        assert searcher.search(query, limit=1).docs() == {0, 1, 2, 3, 5}
        assert [hit["id"] for hit in searcher.search(query, sortedby="year", limit=2)] == ["5", "0"]
        assert [hit["id"] for hit in searcher.search(query, filter=Term("tag", "automobile"))] == ["3"]
        matched = {hit["id"]: hit.matched_terms() for hit in searcher.search(query, terms=True)}
        assert ("body", b"automobil") in matched["2"]
        assert ("body", b"car") not in matched["2"]
        corrected = searcher.correct_query(garage.parser().parse("car trock"), "car trock")
    assert corrected.string == "car truck"
    assert garage.ids(corrected.query) == [1]


@pytest.mark.parametrize("weighting", [scoring.TF_IDF(), scoring.PL2(), scoring.Frequency()])
def test_other_weighting_models_keep_typed_hits_first(garage, weighting):
    with garage.whoosh.searcher(weighting=weighting) as searcher:
        ids = [hit["id"] for hit in searcher.search(garage.parser().parse("car"))]
    assert (set(ids[:3]), set(ids[3:])) == ({"0", "1", "5"}, {"2", "3"})


@pytest.mark.parametrize(
    "combine",
    [
        lambda query: query,
        lambda query: And([query, Term("tag", "old")]),
        lambda query: query & Term("tag", "old"),
        lambda query: Or([query, Term("id", "7"), Term("id", "8")]),
        lambda query: DisjunctionMax([query, Term("id", "7")]),
        lambda query: AndMaybe(query, Term("tag", "old")),
        lambda query: AndNot(query, Term("id", "7")),
        lambda query: ConstantScoreQuery(query),
        lambda query: Not(Not(query)),
    ],
)
def test_a_deletion_never_takes_in_an_added_hit(site, combine):
    built = site(
        [{"body": body, "tag": "old"} for body in ("car", "automobile")], pins=[("car", "automobile")]
    )
    parsed = built.parser().parse("car")
    with built.whoosh.searcher() as searcher:
        results = searcher.search(parsed)
        assert len(results) == 2
        for query in (parsed, results.q):
            writer = built.whoosh.writer()
            assert writer.delete_by_query(combine(query), searcher=searcher) == 1
            writer.cancel()
    built.whoosh.delete_by_query(combine(parsed))
    assert built.index.ids() == ["1"]


@pytest.mark.parametrize("fault", ["missing", "damaged", "closed", "long query", "unknown field"])
def test_a_failed_expansion_is_logged_and_the_query_runs_as_typed(garage, tmp_path, caplog, fault):
    index, fields, text = tmp_path / "csm", ["body"], "car"
    if fault == "damaged":
        shutil.copytree(garage.index.path, index)
        for file in index.iterdir():
            file.write_bytes(b"x" * 100)
    elif fault == "closed":
        index = Index(index, create=True)
        index.close()
    elif fault == "long query":
        index, text = garage.index, "car OR " + "x" * 10_001
    elif fault == "unknown field":
        index, fields = garage.index, ["bdoy"]
    parser = garage.parser(expand=False)
    plain = garage.ids(parser.parse(text))
    parser.add_plugin(ExpansionPlugin(index, fields))
    assert garage.ids(parser.parse(text)) == plain
    assert "searching without expansion" in caplog.text


def test_an_index_that_appears_later_is_picked_up(garage, tmp_path):
    parser = garage.parser(expand=False)
    parser.add_plugin(ExpansionPlugin(tmp_path / "csm", "body"))
    assert set(garage.ids(parser.parse("car"))) == {0, 1, 5}
    with Index(tmp_path / "csm", create=True) as index:
        index.add([Document("1", "car"), Document("2", "cargo")])
        index.pin("car", "cargo")
    assert set(garage.ids(parser.parse("car"))) == {0, 1, 4, 5}


def test_a_buffered_writer_is_searched_after_a_deletion_from_its_buffer(site):
    built = site(["car"], pins=[("car", "automobile")])
    writer = BufferedWriter(built.whoosh, period=None)
    for name in ("1", "2"):
        writer.add_document(id=name, body="automobile")
    writer.delete_by_term("id", "1")
    assert [hit["id"] for hit in writer.searcher().search(built.parser().parse("car"))] == ["0", "2"]
    writer.close()
