import pickle
import subprocess
import sys
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st
from whoosh.fields import TEXT, Schema
from whoosh.index import create_in, open_dir
from whoosh.qparser import OrGroup, SimpleParser

from csm_search import search_words
from csm_whoosh import ReindexWarning, analysis, analyzer


@pytest.fixture(scope="module")
def manual(site):
    texts = [
        "表計算を学ぶ",
        "表を見て税を計算する",
        "文書を印刷する",
        "サーバーの Batteries",
        "Café と C++",
        "データ",
    ]
    return site(texts, spelling=True)


def test_a_compound_ranks_its_own_document_first(manual):
    assert manual.ids("表計算", expand=False) == manual.ids("表計算") == [0, 1]


@pytest.mark.parametrize("text", ["印刷", "印刷？", "「印刷」", "印刷したい"])
@pytest.mark.parametrize("expand", [False, True])
def test_punctuation_and_endings_do_not_change_the_hits(manual, text, expand):
    assert manual.ids(text, expand=expand) == [2]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ｻｰﾊﾞ battery", [3]),
        ("c++", [4]),
        ("ＢＡＴ*", [3]),
        ("batterie*", [3]),
        ("café*", [4]),
        ("デー*", [5]),
        ("[Bat TO Bau]", [3]),
        ('"税を計算"', [1]),
        ('"計算の税"', []),
    ],
)
def test_variants_wildcards_ranges_and_phrases(manual, text, expected):
    assert manual.ids(text, expand=False) == expected


ON_THE_PAGE = {
    "ヒープを使う。": "ヒープ",
    "行をヤンクする。": "ヤンク",
    "だしを取る。": "だし",
    "なすを焼く。": "なす",
    "子供向けの本。": "向け",
    "駅まで歩く。": "まで",
    "ゴミの収集日。": "ごみ",
    "ごみを出す。": "ゴミ",
    "ウナギを焼く。": "うなぎ",
    "うなぎの店。": "ウナギ",
    "\u2ed1野の山": "長野",
    "市\u2ea0の声": "市民",
    "神\u2f3eの港": "神戸",
    "髙山の町": "高山",
    "宮﨑の海": "宮崎",
    "ラ〜メンの店": "ラーメン",
    "スーーパーの前": "スーパー",
    "べランダの花": "ベランダ",
    "Set POOL_RETRY_LIMIT first.": "retry",
    "Use InvoiceExporter.": "exporter",
    "timer.startClock(delay)": "startClock",
    "How to write a will.": "will",
    "the CAN bus": "CAN",
    "x BETWEEN 1 AND 2": "BETWEEN",
    "GROUP BY y HAVING z": "HAVING",
    "Grade b": "b",
}


@pytest.fixture(scope="module")
def pages(site):
    return site(list(ON_THE_PAGE))


@pytest.mark.parametrize("expand", [False, True])
def test_any_word_finds_its_page(pages, expand):
    missed = [word for n, word in enumerate(ON_THE_PAGE.values()) if n not in pages.ids(word, expand=expand)]
    assert missed == []


@pytest.mark.parametrize("expand", [False, True])
def test_a_part_of_an_identifier_ranks_below_the_word_itself(site, expand):
    built = site(["MAX_RETRY, retryLimit, pool.retry", "If a call fails, wait a little while and retry it."])
    assert built.ids("retry", expand=expand) == [1, 0]


@pytest.fixture(scope="module")
def answers(site):
    return site(
        [
            {"title": "a", "body": "Turn on lamp"},
            {"title": "b", "body": "Turn off lamp"},
            {"title": "b", "body": "What is the will?"},
            {"title": "c", "body": "A testament"},
        ]
    )


@pytest.mark.parametrize("expand", [False, True])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("how do I turn the lamp on", {0, 1}),
        ("(how) AND (to) AND (turn)", {0, 1}),
        ('"turn off"', {1}),
        ('the "turn off"', {1}),
        ('turn "off"', {1}),
        ("turn NOT off", {0}),
        ("what will", {2}),
        ("will NOT lamp", {2}),
        ("will OR testament", {2, 3}),
        ("lamp title:a", {0}),
    ],
)
def test_stop_words_decide_hits_only_where_they_are_meant_to(answers, text, expected, expand):
    assert set(answers.ids(text, expand=expand)) == expected


@pytest.mark.parametrize("options", [{"group": OrGroup}, {"fields": ("title", "body")}])
def test_other_parsers_pass_over_stop_words_too(answers, options):
    assert set(answers.ids("the lamp", expand=False, **options)) == {0, 1}
    assert answers.ids("will", expand=False, **options) == [2]
    assert set(answers.ids(SimpleParser("body", answers.whoosh.schema).parse("the lamp"))) == {0, 1}


def test_a_stop_word_that_is_passed_over_still_orders_the_hits(answers):
    assert answers.ids("turn off") == [1, 0]
    assert answers.ids("turn on") == [0, 1]


def test_capitals_inside_japanese_are_no_stop_word(site):
    assert site(["IT業界の話", "食品業界の話"]).ids("IT業界", expand=False) == [0]


def test_an_index_of_another_analyzer_says_how_to_reindex(tmp_path, monkeypatch):
    ix = create_in(tmp_path, Schema(body=TEXT(analyzer=analyzer())))
    with warnings.catch_warnings(action="error", category=ReindexWarning):
        open_dir(tmp_path).searcher().find("body", "tea")
    monkeypatch.setattr(analysis, "analyzer_version", lambda: "another stemmer")
    # A commit saves the schema again, and must not pass the old documents off as new.
    ix.writer().commit()
    with pytest.warns(ReindexWarning, match="create_in"):
        open_dir(tmp_path).searcher().find("body", "tea")


@pytest.mark.filterwarnings("ignore::csm_whoosh.ReindexWarning")
def test_a_schema_given_to_open_dir_neither_hides_nor_erases_the_version(tmp_path, monkeypatch):
    def index(ix):
        with ix.writer() as writer:
            writer.add_document(body="tea")

    index(create_in(tmp_path, Schema(body=TEXT(analyzer=analyzer()))))
    monkeypatch.setattr(analysis, "analyzer_version", lambda: "another stemmer")
    schema = Schema(body=TEXT(analyzer=analyzer()))
    index(open_dir(tmp_path, schema=schema))
    for opened_with in (schema, None):
        with pytest.warns(ReindexWarning):
            open_dir(tmp_path, schema=opened_with).searcher().find("body", "tea")
    index(create_in(tmp_path, schema))
    with warnings.catch_warnings(action="error", category=ReindexWarning):
        assert open_dir(tmp_path, schema=schema).searcher().find("body", "tea")


def test_the_released_analyzer_is_noticed():
    with pytest.warns(ReindexWarning, match="0.1.0"):
        list(pickle.loads(b"\x80\x02ccsm_whoosh.analysis\nWordTokenizer\n)\x81.")("tea"))


def test_spelling_suggestions_are_words_and_not_stems(manual):
    with manual.whoosh.searcher() as searcher:
        assert searcher.suggest("body", "bateries") == ["batteries"]


@given(st.text(st.sampled_from("㈱山のﾃﾞｰﾀ保存 Ａb。\n\0"), max_size=30))
def test_tokens_have_the_librarys_keys_and_offsets(text):
    tokens = analyzer()(text, positions=True, chars=True, start_pos=2, start_char=5)
    assert [(t.text, t.pos, t.startchar, t.endchar) for t in tokens] == [
        (word.key, place + 2, word.start + 5, word.end + 5) for place, word in enumerate(search_words(text))
    ]


def test_escaped_text_gives_the_plain_texts_words_at_its_own_offsets():
    text = "&quot;AT&amp;T&quot; caf&#xe9; &lt;寺&gt;"
    found = [(t.text, text[t.startchar : t.endchar]) for t in analyzer(escaped=True)(text)]
    assert found == [("at&t", "AT&amp;T"), ("cafe", "caf&#xe9;"), ("寺", "寺")]


def test_a_schema_reopens_in_a_new_process(tmp_path):
    with create_in(tmp_path, Schema(body=TEXT(analyzer=analyzer(), stored=True))).writer() as writer:
        writer.add_document(body="サーバーを設定する")
    script = (
        "import sys; from whoosh.index import open_dir;"
        "print(len(open_dir(sys.argv[1]).searcher().find('body', 'サーバの設定')))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True) == "1\n"
