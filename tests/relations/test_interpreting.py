import pytest

from csm_search import Change, Document, Index
from tests.corpus import documents

TEXTS = (
    *["サッカーの監督とワールドカップ"] * 3,
    *["節電と停電。電力会社の検索エンジン"] * 3,
    *["iPhoneのケースとバイオリンのシミュレーション"] * 3,
    *["機械学習と統計。ビールとアルクの書類"] * 3,
    *["アイとフォンとオーディオ"] * 3,
    *["The exchange rate of the government, and its necessary reserves"] * 3,
    "She found a form",
    "態度と下と地デジ",
)


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    index = Index(tmp_path_factory.mktemp("index"), create=True)
    index.add(documents(*TEXTS))
    return index


@pytest.mark.parametrize(
    ("typed", "text", "kind"),
    [
        ("さっかー", "サッカー", "reading"),
        ("せつでん", "節電", "reading"),
        ("でんりょくがいしゃ", "電力会社", "reading"),
        ("けんさくえんじん", "検索エンジン", "reading"),
        ("たいど", "態度", "reading"),
        ("ちでじ", "地デジ", "reading"),
        ("アイフォン", "iPhone", "reading"),
        ("シミュレーシヨン", "シミュレーション", "spelling"),
        ("シミュレーンショ", "シミュレーンショ", None),
        ("ワールドカプッ", "ワールドカップ", "spelling"),
        ("ワーリドカップの監督", "ワールドカップの監督", "typo"),
        ("機会学習", "機械学習", "typo"),
        ("goverment", "government", "typo"),
        ("ogvernment", "government", "typo"),
        ("neccesary", "necessary", "typo"),
        ("ｅｘｈｃａｎｇｅ  rate?", "exchange  rate?", "typo"),
    ],
)
def test_an_unknown_word_is_read_as_the_term_that_it_means(index, typed, text, kind):
    understood = index.interpret(typed)
    assert (understood.typed, understood.text) == (typed, text)
    assert [change.kind for change in understood.changes] == [kind] * bool(kind)


@pytest.mark.parametrize(
    "typed",
    [
        "サッカー",
        "ビル",
        "あるく",
        "について",
        "した",
        "CSSとは",
        "from",
        "pound",
        "reserving",
        "RATF",
        "what did the finance minister say yesterday about new goverment bonds",
    ],
)
def test_real_words_and_long_questions_are_left_alone(index, typed):
    assert index.interpret(typed).changes == ()


def test_queries_take_the_interpretation_but_raw_ones_do_not(index):
    assert index.interpret("さっかー").changes == (Change("さっかー", "サッカー", "reading"),)
    assert index.related("さっかー") == index.related("サッカー") != ()
    assert (
        [hit.id for hit in index.search("goverment")] == [hit.id for hit in index.search("government")] != []
    )
    assert index.related("せつでん", raw=True) == () != index.related("せつでん")


def test_an_unknown_word_gets_no_list_for_its_pieces(index):
    assert index.related("フォン") and index.related("フォン アイ")
    assert index.related("フォンアイ") == ()
    assert index.related("オーディオ サッカー") == () != index.related("サッカーワールドカップ")


def test_a_slip_in_the_corpus_is_left_alone_unless_the_right_word_is_far_commoner(tmp_path):
    index = Index(tmp_path, create=True)
    index.add(documents("a new govenrment", *["the government"] * 5))
    assert index.interpret("govenrment").changes == ()
    index.add(Document(f"more {n}", "the government") for n in range(40))
    assert index.interpret("govenrment").text == "government"
    assert len(index.search("govenrment", 100)) == 46


def test_it_follows_commits_scopes_and_blocks(tmp_path):
    index = Index(tmp_path, create=True)
    index.add([Document("a", "停電")])
    assert index.interpret("せつでん").changes == ()
    index.add([Document("b", "節電, government", fields={"part": "staff"})])
    assert index.interpret("せつでん goverment").text == "節電 government"
    assert index.within(ids=["a"]).interpret("せつでん goverment").changes == ()
    index.block("government")
    assert index.interpret("せつでん goverment").text == "節電 goverment"
    index.remove(["b"])
    assert index.interpret("せつでん").changes == ()
    index.compact()
    assert not any("セツデン".encode() in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
