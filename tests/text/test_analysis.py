import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from csm_search import Document, Index, InputError, analyze
from csm_search.text import japanese
from tests.corpus import documents, random_text

PIECES = [
    "東京",
    "の",
    "大学",
    "ﾃﾞｰﾀ",
    "㈱",
    "デー\nタ",
    "tea",
    " ",
    "\n",
    "\r\n",
    "C++",
    "é",
    "e\u0301",
    "\0",
    "\u200b",
    "3",
    "-",
    "・",
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(st.characters(exclude_categories=()), max_size=4)).map(
    "".join
)


@pytest.fixture(scope="module")
def term_key(tmp_path_factory):
    return Index(tmp_path_factory.mktemp("empty"), create=True).term_key


@pytest.fixture
def terms(tmp_path):
    """The whole terms of some texts."""

    def build(*texts, raw=False):
        index = Index(tmp_path, create=True)
        index.add(documents(*texts), source="texts")
        return {term.term: term.documents for term in index.terms(raw=raw)}

    return build


@pytest.mark.parametrize(
    "spellings",
    [
        ("サーバー", "サーバ"),
        ("ユーザ", "ユーザー"),
        ("PDF", "ＰＤＦ", "pdf"),
        ("マクロ", "ﾏｸﾛ"),
        ("データベース", unicodedata.normalize("NFD", "データベース"), "デー\nタベース", "デー\r\nタベース"),
        ("引っ越し", "引越し"),
        ("ウェブサーバー", "ウェブサーバ"),
        ("batteries", "battery", "Battery's"),
        ("organisation", "organization"),
        ("café", "cafe\u0301", "cafe"),
        ("interest rate", "Interest Rates", "interest-rate", "interest\nrate"),
    ],
)
def test_spelling_variants_are_one_term_shown_as_most_documents_spell_it(terms, term_key, spellings):
    assert terms(spellings[0], spellings[0], *spellings)[spellings[0]] == len(spellings) + 2
    assert len(set(map(term_key, spellings))) == 1


def test_names_with_one_reading_are_two_terms(terms):
    assert terms("安倍が来た", "阿部が来た") == {"安倍": 1, "阿部": 1}


@pytest.mark.parametrize(
    "compound",
    [
        "形態素解析",
        "非同期処理",
        "厚生労働省",
        "クリーンエネルギー",
        "同時多発テロ",
        "第二次世界大戦",
        "PDFファイル",
        "ジョージ・ブッシュ",
        "ボストン・レッドソックス",
        "ゴッサム・シティ",
        "ゴールデン・グローブ賞",
        "お父さん",
        "USB3.0",
        "CVE-2021-42574",
    ],
)
def test_a_compound_is_one_whole_term_and_its_pieces_are_not(terms, compound):
    assert list(terms(f"これは{compound}である。")) == [compound]


def test_english_phrases_are_terms(terms):
    found = terms("The price of crude oil rose in New York, and the Bank of Japan said so.")
    assert {"crude oil", "New York", "Bank of Japan"} <= found.keys()
    assert not found.keys() & {"crude", "York", "New", "oil rose", "said", "the"}


def test_a_capital_after_a_colon_makes_no_name():
    nouns = [token.label for token in analyze("docs: Improve the guide. Author: Smith") if token.candidate]
    assert "Improve" not in nouns and "Smith" in nouns


def test_a_name_stands_apart_from_its_title(terms):
    assert terms("小泉純一郎首相は語った。").keys() == {"小泉純一郎", "首相"}


def test_a_name_with_dots_stands_apart_from_its_neighbours(terms):
    assert terms("俳優ジェイソン・ステイサム主演だ。").keys() == {"俳優", "ジェイソン・ステイサム", "主演"}


def test_a_piece_of_a_quoted_title_is_no_term(terms):
    found = terms("ドラマ『家政婦のミタ』と「源氏物語」。「昨夜は駅で友人に会って、それから家に帰りました」")
    assert found.keys() == {"ドラマ", "源氏物語", "駅", "友人", "家"}


def test_a_trademark_sign_is_no_part_of_a_word(terms):
    assert terms("Ultrabook™ and Core℠").keys() == {"Ultrabook", "Core"}


def test_the_end_of_a_quantity_or_a_request_is_no_term(terms):
    assert terms("1600万画素のカメラを1年半ぶりに。ご期待ください。").keys() == {"カメラ"}


def test_a_compound_is_found_by_its_parts(terms):
    assert {"図書館", "中央図書館"} <= terms("市立中央図書館", raw=True).keys()


def test_lines_of_a_list_do_not_run_together(terms):
    assert terms("東京\n大学\nリンゴ\nバナナ").keys() == {"東京", "大学", "リンゴ", "バナナ"}


def test_numbers_dates_counters_and_function_words_are_not_whole_terms(terms):
    text = (
        "平成3年12月24日の午前、14人と三冊の本がそこにあることになった。 On Monday, 3rd of June, two million."
    )
    assert terms(text).keys() == {"本"}


@pytest.mark.parametrize("frame", ["{}", "この {} を使う", "これは{}です", "We like {}."])
@pytest.mark.parametrize("name", ["C++", "C#", "Node.js", "IPv6", "café", "AT&T", "snake_case", "__init__"])
def test_technical_words_stay_intact_in_any_company(frame, name):
    assert [(t.key, t.label) for t in analyze(frame.format(name)) if t.label == name] == [
        (analyze(name)[0].key, name)
    ]


def test_mixed_text_needs_no_language_flag():
    tokens = analyze("この backup tool を使う")
    assert [(t.label, t.candidate) for t in tokens] == [("backup", True), ("tool", True), ("使う", False)]


def test_offsets_point_into_the_text_as_given():
    text = "㈱山のﾃﾞｰﾀ保存\r\nデー\nタベース ＰＤＦ"
    assert [text[t.start : t.end] for t in analyze(text)] == [
        "㈱",
        "山",
        "ﾃﾞｰﾀ",
        "保存",
        "デー\nタベース",
        "ＰＤＦ",
    ]


@pytest.mark.parametrize(
    "middle",
    [
        "\0",
        "\udc80",
        " " + "a" * 600 + " ",
        "。" + "漢" * 171 + "。",
        " " * 70_000,
        "。" + "1a" * 500_000 + "。",
        "。" + "ア" * 100_000 + "。",
        "。" + "7" * 100_000 + "。",
        "。e" + "\u0301" * 50_000 + "。",
    ],
    ids=lambda middle: ascii(middle[:3]),
)
def test_words_on_both_sides_of_hostile_text_are_found(terms, middle):
    assert {"前半", "後半", "tea"} <= terms(f"tea 前半{middle}後半", raw=True).keys()


@settings(max_examples=300)
@given(TEXTS)
def test_tokens_of_any_text_lie_inside_it_in_order(text):
    tokens = analyze(text)
    assert all(0 <= t.start < t.end <= len(text) and t.key for t in tokens)
    assert [t.start for t in tokens] == sorted(t.start for t in tokens)
    assert all(t.label[0] in unicodedata.normalize("NFKC", text[t.start : t.end]) for t in tokens)


@settings(max_examples=40)
@given(texts=st.lists(TEXTS, max_size=5))
def test_a_texts_terms_do_not_depend_on_its_neighbours(tmp_path_factory, texts):
    together, apart = (Index(tmp_path_factory.mktemp("index"), create=True) for _ in range(2))
    together.add(documents(*texts))
    for document in documents(*texts):
        apart.add([document])
    assert together.terms(raw=True) == apart.terms(raw=True)
    assert together.terms() == apart.terms()
    assert together.check().faults == ()


def test_a_term_list_makes_whole_terms_and_is_remembered(tmp_path):
    index = Index(tmp_path, create=True)
    index.add(documents("進撃の巨人と漫画", "The state of the art in comics", "駅と線路"))
    index.set_term_list(["進撃の巨人", "State of the Art", "駅"])
    index.add([Document("later", "漫画の進撃の巨人")])
    found = {term.term: term.documents for term in index.terms()}
    assert (found["進撃の巨人"], found["state of the art"], found["駅"]) == (2, 1, 1)
    assert not found.keys() & {"進撃", "巨人", "art"}
    assert [term.term for term in index.related("漫画")] == ["進撃の巨人"]
    assert [term.term for term in index.related("進撃の巨人")] == ["漫画"]
    index.set_term_list([])
    assert "巨人" in {term.term for term in index.terms()}
    with pytest.raises(InputError, match="longer than"):
        index.set_term_list(["東京と" * 100])


def test_a_listed_term_too_long_to_spell_is_passed_over(tmp_path):
    index, term = Index(tmp_path, create=True), "x's " * 100
    index.set_term_list([term])
    index.add(documents(term.upper(), term))
    assert (len(index), index.check().faults) == (2, ())


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("iPhone4", "iPhone4S"),
        ("AIDS", "aid"),
        ("グラス", "ガラス"),
        ("https", "http"),
        ("computer", "computing"),
    ],
)
def test_different_things_are_two_terms_with_rules_of_their_own(tmp_path, first, second):
    index = Index(tmp_path, create=True)
    index.add(documents(f"news, {first}", f"news, {second}", "bus"))
    index.block(first)
    assert [term.term for term in index.related("news")] == [second]


@pytest.mark.parametrize(
    "spellings",
    [
        ("iPhone 4S", "iPhone4S"),
        ("E-mail", "email"),
        ("iPhone ケース", "iPhoneケース"),
        ("ServiceWorker", "service workers"),
        ("髙山", "高山"),
        ("\u2ed1野", "長野"),
        ("神\u2f3e", "神戸"),
        ("ラ〜メン", "ラーメン"),
        ("スーーパー", "スーパー"),
        ("べランダ", "ベランダ"),
        ("ごみ", "ゴミ"),
        ("お知らせ", "お知らせ"),
        ("ヴァイオリン", "バイオリン"),
        ("Kubernetes", "KUBERNETES"),
        ("macOS", "Mac OS"),
        ("wolves", "wolf"),
        ("children", "child"),
        ("cookies", "cookie"),
        ("indices", "index"),
        ("ジョージ・ブッシュ", "ジョージブッシュ"),
    ],
)
def test_one_block_covers_every_spelling(tmp_path, spellings):
    index = Index(tmp_path, create=True)
    index.add(
        documents(
            *(f"news、{word}を{verb}" for word, verb in zip(spellings, ("見る", "読む"), strict=True)), "bus"
        )
    )
    assert [term.documents for term in index.related("news")] == [2]
    index.block(spellings[0])
    assert index.related("news") == ()


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("It was sold to a third party.", "third party"),
        ("They pay for higher education.", "higher education"),
        ("Carrots are rich in Vitamin A.", "Vitamin A"),
        ("He met Theresa May in London.", "Theresa May"),
        ("It runs over TCP/IP only.", "TCP/IP"),
        ("Run CREATE TABLE first.", "CREATE TABLE"),
        ("長友佑都が決めた。", "長友佑都"),
        ("主演は清水富美加だ。", "清水富美加"),
        ("ヒープを使う。", "ヒープ"),
        ("収集所にごみを出す。", "ごみ"),
        ("A table has a primary key.", "primary key"),
        ("Use a variable in the loop.", "variable"),
        ("The borrow checker rejects it.", "borrow checker"),
        ("apples\noranges\nbananas\npears", "oranges"),
    ],
)
def test_a_name_or_noun_phrase_is_a_whole_term(terms, text, term):
    found = terms(text)
    assert term in found and term[:-1] not in found


def test_verbs_and_adjectives_end_no_term(terms):
    text = "Fix possible. Add missing. A string mnemonic designating the type. It returns a row."
    text += "地図を利用する。"
    assert terms(text).keys() == {"string", "type", "row", "地図"}


@settings(max_examples=30)
@given(st.randoms(use_true_random=False))
def test_indexing_and_querying_agree_on_a_terms_key(tmp_path_factory, draw):
    index = Index(tmp_path_factory.mktemp("index"), create=True)
    index.add(documents(random_text(draw), random_text(draw)))
    for term in index.terms():
        assert {index.term_key(spelling) for spelling in term.spellings} == {term.key}


def test_a_listed_term_is_not_found_in_stop_words_that_spell_it(tmp_path):
    index = Index(tmp_path, create=True)
    index.set_term_list(["IT", "Notable"])
    index.add(documents("It is a dog, and it is not able to run.", "We work in IT at Notable."))
    assert {term.term: term.documents for term in index.terms()} == {"dog": 1, "IT": 1, "Notable": 1}


@given(
    st.text(
        st.characters(min_codepoint=0x3041, max_codepoint=0x30FC) | st.sampled_from("日本人生上下行方 、")
    )
)
def test_a_word_looked_up_by_its_entry_has_the_features_that_mecab_gives_in_place(text):
    def read(lines):
        tokens = (line.lstrip(" ").partition("\t") for line in lines.splitlines())
        return [(surface, japanese.features(surface, tags)) for surface, _, tags in tokens]

    assert read(japanese.tag_briefly(text)) == read(japanese.tag(text))
