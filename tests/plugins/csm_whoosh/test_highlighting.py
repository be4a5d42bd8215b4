import pytest
from whoosh.highlight import HtmlFormatter
from whoosh.qparser import OrGroup

from csm_whoosh import Highlighter, SentenceFragmenter


class Brackets(HtmlFormatter):
    template = "[%(t)s]"


def excerpts(built, text, highlighter=None, top=3, **options):
    with built.whoosh.searcher() as searcher:
        results = searcher.search(built.parser(**options).parse(text))
        results.highlighter = highlighter or results.highlighter
        results.formatter = Brackets(between="|")
        return [hit.highlights("body", top=top) for hit in results]


@pytest.mark.parametrize(
    ("body", "text", "expected"),
    [
        ("㈱山のﾃﾞｰﾀ保存", "保存", "㈱山のﾃﾞｰﾀ[保存]"),
        ("㈱山のﾃﾞｰﾀ保存", "データ", "㈱山の[ﾃﾞｰﾀ]保存"),
        ("東京都知事の会見", "都知事", "東京[都知事]の会見"),
        ("set MAX_RETRY_LIMIT now", "retry limit", "set [MAX_RETRY_LIMIT] now"),
        ("the batteries", "the battery", "the [batteries]"),
        ("a <b> batteries & cells", "batt*", "a &lt;b&gt; [batteries] &amp; cells"),
    ],
)
def test_exactly_the_matching_characters_are_marked(site, body, text, expected):
    built = site([body])
    assert excerpts(built, text, Highlighter(), expand=False) == [expected]
    assert expected.endswith(excerpts(built, text, expand=False)[0])


@pytest.mark.parametrize("highlighter", [None, Highlighter()])
def test_a_stop_word_that_is_passed_over_is_not_marked(site, highlighter):
    assert excerpts(site(["the lamp"]), "the lamp", highlighter) == ["the [lamp]"]


def test_excerpts_are_whole_sentences(site):
    body = "朝は晴れた。「お寺を見ますか？」駅へ戻る。\n見出し\nこの寺は古いです！"
    body += " It rained. The 寺 has\nNode.js 2.5. Bye."
    expected = ["「お[寺]を見ますか？」|この[寺]は古いです！|The [寺] has\nNode.js 2.5."]
    built = site([body])
    assert excerpts(built, "寺", Highlighter(), expand=False) == expected


def test_the_fragmenter_serves_whooshs_own_highlighter(site):
    with (built := site(["朝は晴れた。この寺は古いです。駅へ戻る。"])).whoosh.searcher() as searcher:
        results = searcher.search(built.parser(expand=False).parse("寺"))
        results.fragmenter, results.formatter = SentenceFragmenter(), Brackets()
        assert results[0].highlights("body") == "この[寺]は古いです。"


def test_a_long_sentence_is_cut_around_its_matches(site):
    built = site(["山と" * 200 + "寺と" + "川と" * 200 + "寺"])
    first, second = excerpts(built, "寺", Highlighter(SentenceFragmenter(20)), expand=False)[0].split("|")
    assert (first, second) == ("と山と山と[寺]" + "と川" * 7, "と川" * 9 + "と[寺]")


def test_added_terms_are_marked_and_compounds_only_whole(site):
    built = site(["江戸時代と、時代の波。", "近世"], pins=[("近世", "江戸時代")])
    assert excerpts(built, "近世", Highlighter()) == ["[近世]", "[江戸時代]と、時代の波。"]
    assert "[江戸時代]" in excerpts(built, "近世", fields=("title", "body"))[1]


def test_a_sentence_with_a_typed_word_is_preferred(site):
    built = site(["A truck and a bus. A car."], pins=[("car", "truck"), ("car", "bus")])
    assert excerpts(built, "car", Highlighter(), top=1) == ["A [car]."]


def test_the_heaviest_related_terms_are_marked_only_where_they_are_the_reason(site):
    built = site(["tea, cup, cup, pot"] * 3 + ["cup, pot"] + [f"bus stop {n}" for n in range(20)])
    marked = excerpts(built, "tea", Highlighter(max_added=1), group=OrGroup)
    assert marked == ["[tea], cup, cup, pot"] * 3 + ["[cup], pot"]
