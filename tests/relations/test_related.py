import math
import random
from itertools import combinations

import pytest

from csm_search import Index, InputError, Rule
from tests.corpus import DenseModel, documents, random_words

OTHER = ("駅と線路", "bus, stop", "川と橋", "river, bridge")


@pytest.fixture
def build(tmp_path):
    def build(*texts):
        index = Index(tmp_path, create=True)
        index.add(documents(*texts))
        return index

    return build


def names(results):
    return [result.term for result in results]


def test_the_papers_example(build):
    index = build("大阪、大阪、東京", "東京、東京", "大阪、東京、東京、東京")
    assert index.similarity("大阪", "東京", weighted=(0.84, 0.95)) == pytest.approx(-0.3995, abs=5e-5)


def test_the_binary_measure_is_the_four_counts_formula(build):
    index = build("tea, cup, cup", "tea, cup", "tea", "tea", "cup", "bus", "bus")
    why = index.why("tea", "cup", weighted=False)
    a, b, c, d = why.both, why.only_first, why.only_second, why.neither
    assert (a, b, c, d) == (2, 2, 1, 2)
    assert why.forward == index.similarity("tea", "cup", weighted=False)
    assert why.forward == pytest.approx((a * d - b * c) / math.sqrt((a + c) * (b + d)))


def test_the_general_term_includes_the_specific_one(build):
    index = build("選挙と参院選", "選挙と投票", "選挙と候補", *OTHER, "寺院")
    assert index.similarity("選挙", "参院選") > index.similarity("参院選", "選挙") > 0
    for direction, pair in (("specific", ("選挙", "参院選")), ("general", ("参院選", "選挙"))):
        scores = {t.term: t.score for t in index.related("選挙", raw=True, direction=direction)}
        assert scores["参院選"] == pytest.approx(index.similarity(*pair))


@pytest.mark.parametrize("query", ["zzzz", "", "  ", "the", "。", "tea zzzz", "a" * 600, "\udc80"])
def test_an_unknown_or_empty_query_gives_nothing(build, query):
    empty = build()
    assert empty.related(query) == empty.related("tea") == empty.pairs() == empty.terms() == ()
    index = build("tea, cup", "bus")
    assert index.related(query) == ()
    assert index.similarity(query, "tea") == index.similarity("tea", query) == 0.0
    assert index.why(query, "tea").both == 0


def test_an_index_emptied_by_removal_gives_nothing(build):
    index = build("tea, cup")
    index.remove(["0"])
    assert (len(index), index.related("tea"), index.stats().terms) == (0, (), 0)


def test_small_corpora_work(build):
    assert names(build("tea, kettle", "tea, kettle, cup", "bus, stop").related("tea")) == ["kettle", "cup"]
    assert names(build("茶と急須", "茶と急須と湯", "駅と線路").related("茶")) == ["急須", "湯"]


def test_a_term_in_every_document_is_related_to_nothing(build):
    index = build("目次。目次。茶と急須", "目次。茶と急須", "目次。駅")
    assert index.related("目次") == index.related("目次", raw=True) == ()
    assert names(index.related("茶")) == names(index.related("茶", raw=True)) == ["急須"]
    assert build("目次。茶", "目次。駅", "目次。川").similarity("茶", "目次") == 0.0


def test_ties_break_by_key(build):
    assert names(build("tea, zinc, moss, apple", "bus").related("tea")) == ["apple", "moss", "zinc"]


def test_no_piece_of_the_query_or_of_another_entry_is_listed(build):
    index = build(
        *[
            f"織田信長と豊臣秀吉、信長と秀吉は厚生労働省で形態素解析を{verb}。"
            for verb in ("見た", "学ぶ", "試す")
        ],
        "織田信長と秀吉",
        *OTHER,
    )
    assert set(names(index.related("織田信長"))) == {"豊臣秀吉", "厚生労働省", "形態素解析"}
    assert {"信長", "秀吉", "厚生"} <= set(names(index.related("織田信長", 30, raw=True)))


def test_a_compound_that_contains_the_query_is_welcome(build):
    index = build("新型インフルエンザが流行", "新型インフルエンザとワクチン", *OTHER)
    assert names(index.related("インフルエンザ"))[0] == "新型インフルエンザ"


def test_an_abbreviation_is_not_listed_beside_its_full_form(build):
    index = build(*["薬と厚生労働省と厚労省", "loan, International Monetary Fund, IMF"] * 2, *OTHER)
    assert len(index.related("薬")) == len(index.related("loan")) == 1


def test_a_name_with_no_replaces_its_first_word(build):
    assert names(build("足軽は応仁の乱に出た", "応仁の乱で足軽が走る", *OTHER).related("足軽")) == [
        "応仁の乱"
    ]


@pytest.mark.parametrize("query", ["余白設定", "余白の設定", "余白　設定", "余白を設定したい"])
def test_several_words_ask_about_them_together(build, query):
    index = build("余白と設定と印刷", "設定と余白と印刷", "余白と俳句", "設定と言語", *OTHER)
    assert names(index.related(query)) == ["印刷"]


def test_candidates_minimum_and_limit_narrow_the_list(build):
    index = build("選挙と参院選と投票", "選挙と投票", "台風", *OTHER)
    assert names(index.related("選挙", candidates=["台風", "参院選", "zzzz", "選挙"])) == ["参院選"]
    assert names(index.related("選挙", min_documents=2)) == names(index.related("選挙", 1)) == ["投票"]
    assert index.related("選挙", 0) == ()


def test_a_raw_translation_lists_a_word_once_though_a_bracket_names_it(build):
    index = build("国際通貨基金(IMF)の融資", "IMFの融資", *OTHER)
    assert names(index.related("融資", language="en", raw=True)) == ["IMF"]


def test_a_language_filter_finds_translations(build):
    index = build(
        "寺院と庭園\nA temple and a garden", "寺院と塔\nA temple and a tower, 6m", "庭園\nA garden", *OTHER
    )
    translations = index.related("寺院", language="en")
    assert names(translations) == ["temple", "tower", "garden"]
    assert translations[1].score == pytest.approx(index.similarity(translations[1].term, "寺院"))
    assert names(index.related("garden", language="ja"))[0] == "庭園"
    assert set(names(index.related("寺院", language="ja"))) == {"塔", "庭園"}


@pytest.mark.parametrize(
    "bad",
    [
        {"limit": -1},
        {"limit": None},
        {"weighted": 1},
        {"min_documents": 0},
        {"language": "fr"},
        {"weighted": (2, 3)},
        {"query": "x" * 10_001},
    ],
)
def test_bad_settings_are_refused(build, bad):
    with pytest.raises(InputError):
        build("tea").related(**{"query": "tea"} | bad)


def test_why_quotes_the_place_where_both_terms_meet(build):
    index = build("前置き。" * 50 + "ｻｰﾊﾞと市立図書館の話。" + "後書き。" * 50, *OTHER)
    (passage,) = index.why("サーバー", "図書館").passages
    assert [passage.text[start:end] for start, end in passage.marks] == ["ｻｰﾊﾞ", "図書館"]
    assert passage.id == "0" and len(passage.text) < 120


def test_pins_and_blocks_show_everywhere_survive_a_rebuild_and_can_be_undone(build):
    index = build("tea, kettle, cup, saucer", "tea, kettle, cup", *OTHER)
    index.pin("Tea", "matcha")
    index.block("kettles", "tea")
    index.block("saucer")
    index.rebuild()
    assert [(t.term, t.pinned) for t in index.related("tea")] == [("matcha", True), ("cup", False)]
    assert names(index.related("matcha")) == ["Tea"]
    assert names(index.related("tea", raw=True)) == names(index.related("kettle")) == ["cup"]
    assert "saucer" not in names(index.terms())
    assert (index.why("tea", "kettle").rule, index.why("matcha", "tea").rule) == ("block", "pin")
    listed = [{pair.including, pair.included} for pair in index.pairs()]
    assert (
        listed[0] == {"Tea", "matcha"} and {"tea", "kettle"} not in listed and {"tea", "saucer"} not in listed
    )
    assert Rule("block", "saucer", None) in index.rules() and len(index.rules()) == 3
    assert [index.unpin("tea", "kettle"), index.unblock("tea", "kettle"), index.unblock("saucer")] == [
        False,
        True,
        True,
    ]
    assert index.unpin("matcha", "tea")
    assert (names(index.related("tea")), index.rules()) == (["kettle", "cup", "saucer"], ())


def test_a_blocked_name_does_not_come_back_in_pieces(build):
    index = build(*["茶と豊臣秀吉。秀吉と急須"] * 2, "秀吉", *OTHER)
    index.block("豊臣秀吉")
    assert names(index.related("茶")) == ["急須"]


@pytest.mark.parametrize("seed", range(3))
def test_pairs_are_the_best_of_all_pairs_including_term_first(build, seed):
    draw = random.Random(seed)
    texts = [random_words(draw) + [f"w{draw.randrange(400)}x" for _ in range(12)] for _ in range(60)]
    model = DenseModel(texts)
    vectors = {term: model.vector(term) for term in model.terms}
    together = {pair for words in texts for pair in combinations(sorted(set(words)), 2)}
    best = sorted(
        (max(model.csm(vectors[a], vectors[b]), model.csm(vectors[b], vectors[a])) for a, b in together),
        reverse=True,
    )
    found = build(*map("、".join, texts)).pairs(25, raw=True)
    assert [pair.score for pair in found] == pytest.approx(best[:25])
    for pair in found:
        assert pair.score == pytest.approx(model.csm(vectors[pair.including], vectors[pair.included]))
        assert pair.documents == model.shared(pair.including, pair.included)


def test_pairs_can_be_restricted_to_a_term_list(build):
    index = build("選挙と参院選と投票", "選挙と投票", *OTHER)
    assert [(p.including, p.included) for p in index.pairs(terms=["参院選", "選挙", "zzzz"])] == [
        ("選挙", "参院選")
    ]


@pytest.mark.parametrize("query", ["余白の設定", "設定 余白"])
def test_a_query_typed_in_parts_does_not_get_itself_back(build, query):
    index = build("余白設定と印刷", "余白設定と印刷", *OTHER)
    assert names(index.related(query)) == names(index.related(query, raw=True)) == ["印刷"]


@pytest.mark.parametrize("name", ["G7", "COVID-19", "Tシャツ"])
def test_names_with_single_letters_and_digits_are_offered_whole(build, name):
    assert names(build(f"{name}と話題", f"話題は{name}だ", *OTHER).related("話題")) == [name]


def test_a_listed_term_with_punctuation_can_be_blocked_and_named(build):
    index = build("Yahoo!と検索", "検索とYahoo!", *OTHER)
    index.block("Yahoo!", "検索")
    index.set_term_list(["Yahoo!"])
    assert index.related("検索") == ()
    assert index.unblock("検索", "Yahoo!")
    assert names(index.related("検索", candidates=["Yahoo!"])) == ["Yahoo!"]
    assert len(index.pairs(terms=["Yahoo!", "検索"])) == 1


def test_a_terms_block_overrides_its_pins(build):
    index = build("tea, cup", *OTHER)
    index.pin("tea", "bus")
    index.block("tea")
    assert (names(index.related("tea")), names(index.related("bus"))) == (["cup"], ["stop"])


def test_a_name_that_repeats_one_word_replaces_it(build):
    index = build(*["bandage, Johnson and Johnson"] * 2, *OTHER)
    assert names(index.related("bandage")) == ["Johnson and Johnson"]
