"""What is on a page finds that page."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from csm_search import Document

CASES = {
    "ヒープ": "ヒープを使う。",
    "ヤンク": "行をヤンクする。",
    "だし": "だしを取る。",
    "なす": "なすを焼く。",
    "ごみ": "ゴミの収集日。",
    "うなぎ": "ウナギを焼く。",
    "ゴミ": "ごみの収集日。",
    "ウナギ": "うなぎを焼く。",
    "長野": "\u2ed1野の山。",
    "市民": "市\u2ea0の声。",
    "神戸": "神\u2f3eの港。",
    "高山": "髙山の祭り。",
    "宮崎": "宮﨑の海。",
    "ラーメン": "ラ〜メンの店。",
    "スーパー": "スーーパーの袋。",
    "ベランダ": "べランダの花。",
    "retry": "Set POOL_RETRY_LIMIT first.",
    "exporter": "Use InvoiceExporter here.",
    "startClock": "Call timer.startClock(delay) now.",
    "will": "How to write a will.",
    "CAN": "Wiring the CAN bus.",
    "BETWEEN": "Ranges use BETWEEN.",
    "HAVING": "Groups use HAVING.",
    "b": "Grade b eggs.",
    "email": "Send an E-mail.",
    "E-mail": "Send an email.",
    "iPhone4S": "The iPhone 4S sold.",
    "iPhone 4S": "The iPhone4S sold.",
    "iPhoneケース": "iPhone ケースを買う。",
    "食べる": "昨日は食べなかった。",
}
PIECES = [
    *[
        "ヒープ",
        "だし",
        "なす",
        "東京",
        "都",
        "知事",
        "髙山",
        "の",
        "を",
        "が",
        "する",
        "焼いた",
        "ごみ",
        "第",
        "三",
        "的",
    ],
    *[
        "will",
        "CAN",
        "the",
        "E-mail",
        "Node.js",
        "of",
        "Bank",
        "rates",
        "AIDS",
        "A",
        "new",
        "4S",
        "。",
        ", ",
        " ",
    ],
]


def ids(hits):
    return [hit.id for hit in hits]


@pytest.fixture(scope="module")
def index(build):
    index = build()
    index.add(Document(query, text) for query, text in CASES.items())
    return index


@pytest.mark.parametrize("query", CASES)
def test_a_word_is_found_and_marked_however_the_page_spells_it(index, query):
    (hit,) = index.within(ids=[query]).search(query, snippets=True)
    assert hit.marks


@settings(max_examples=40)
@given(st.lists(st.lists(st.sampled_from(PIECES), min_size=1, max_size=9), min_size=1, max_size=4))
def test_each_term_of_a_text_finds_that_text(build, texts):
    index = build(*("".join(f" {piece}" if piece.isascii() else piece for piece in text) for text in texts))
    for name in index.ids():
        for term in index.within(ids=[name]).terms(raw=True):
            assert name in ids(index.search(term.term)), term


def test_a_part_of_an_identifier_ranks_below_the_word_itself(build):
    index = build("RETRY_LIMIT RETRY_DELAY retryCount", "retry, " + "dust, " * 99, "bus")
    assert ids(index.search("retry")) == ["d01", "d00"]


@pytest.mark.parametrize(
    ("query", "first"), [("will", "d01"), ("write a will", "d01"), ("CAN bus", "d03"), ("can the bus", "d02")]
)
def test_a_stop_word_counts_where_it_is_meant_as_a_word(build, query, first):
    index = build("It will write.", "How to write a will.", "A bus.", "Wiring the CAN bus.", "You can go.")
    assert index.search(query)[0].id == first


def test_a_slip_is_read_as_meant_and_still_finds_itself(build):
    index = build(*["battery"] * 40, "batery", *["bus"] * 99)
    found = ids(index.search("batery", 99))
    assert (len(found), "d40" in found) == (41, True)


def test_an_alias_ranks_like_the_word_that_it_means(build):
    index = build("serial types", "serial, serial", "bus")
    index.alias("auto increment", "serial")
    assert index.search("auto increment") == index.search("serial")


def test_the_pieces_of_an_unknown_word_find_nothing(build):
    assert build("アイの歌", "フォンの店", "駅と線路").search("アイフォン", expand=True) == ()


def test_a_question_all_in_kana_is_no_unknown_word(build):
    index = build("ジャンヌの髪は短い。", "駅と線路")
    assert ids(index.search("ジャンヌはどんなヘアスタイルでしたか")) == ["d00"]
