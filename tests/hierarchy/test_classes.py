"""What is read from one description, and which passages of an article are descriptions."""

import pytest

from csm_search import Document


def direct(index, term):
    return [found.term for found in index.broader(term) if found.steps == 1]


@pytest.mark.parametrize(
    ("headword", "text", "classes"),
    [
        ("ライオン", "ネコ科の哺乳類。", ["哺乳類"]),
        ("ライオン", "ライオン（英: lion）は、草原にすむ哺乳類の一種である。たてがみがある。", ["哺乳類"]),
        ("山田太郎", "山田 太郎（やまだ たろう（1900年 - ））は、日本の医師・作家。", ["作家", "医師"]),
        ("山田太郎", "山田太郎は大阪の商人、山田一郎の長男。", ["商人"]),
        ("余白", "余白は印刷の設定で、紙の端からの距離を決めます。", ["設定"]),
        ("散歩", "散歩とは、気晴らしに歩くことである。", []),
        ("三毛", "色の一つを指すものの一つ。", []),
        ("print()", "print() メソッドは、文字を出力します。", ["メソッド"]),
        ("Python", "A programming language that reads well.", ["programming language", "language"]),
        ("Python", "(PY) Python is a kind of snake found in Asia.", ["snake"]),
        (
            "gnu",
            "In zoology, any of several large African antelopes living in herds.",
            ["African antelopes", "antelopes"],
        ),
        ("awl", "A small, sharp tool or instrument used by cobblers.", ["tool", "instrument"]),
        ("pump", "A device converting the motion of a lever; a machine.", ["device", "machine"]),
        ("Tcl", "/tik/ A simple, high-level interpreted language invented in 1988.", ["language"]),
        ("FTP", "The TCP/IP protocol used for files.", ["protocol"]),
        ("gadget", "A type of thing.", []),
        ("quadruped", "An animal having four feet.", ["animal"]),
        ("loop", "A language construct that repeats.", ["language construct", "construct"]),
        ("wren", "A very small bird.", ["bird"]),
        ("bus", "An omnibus.", ["omnibus"]),
        ("run", "To move quickly.", []),
        ("colour", "See color.", []),
        ("cuff", "Measures blood pressure.", []),
        ("len", "Returns the size of a list.", []),
        ("statins", "Drugs that lower cholesterol.", ["Drugs"]),
        ("Acme", "Acme is one of the U.S.'s largest manufacturers of pumps.", ["manufacturers"]),
        ("chess", "One of the world's most popular games.", ["games"]),
        ("タイヤ", "自動車の一部。", []),
        ("ode", "1. A poem. 2. A song.", ["poem"]),
        ("sonnet", "n. A poem of fourteen lines.", ["poem"]),
        ("ballad", "Ballad - a poem that tells a story.", ["poem"]),
        ("limerick", "Limerick: a humorous poem.", ["poem"]),
        ("elegy", "<p>A <b>mournful</b> poem.</p>", ["poem"]),
        ("epic", "Refers to a long poem.", ["poem"]),
        ("biopsy", "This is a procedure in which tissue is removed.", ["procedure"]),
        ("influenza", "Also known as flu, an illness caused by a virus.", ["illness"]),
        ("beagle", "Beagles are small hounds bred for hunting.", ["hounds"]),
        ("beagle", "Beagles are gaining ground.", []),
        ("Mona Lisa", "The Mona Lisa is an oil painting.", ["oil painting", "painting"]),
        ("barn", "A farm building.", ["farm building", "building"]),
        ("Peace", "A hybrid tea rose.", ["tea rose", "rose"]),
        ("piano", "A well-known keyed instrument somewhat resembling a harp.", ["instrument"]),
        ("salmon", "(collectively) Salmon. 1. (Zool.) Any one of several species of fishes.", ["fishes"]),
        ("salmon", "A reddish yellow or orange color.", ["color"]),
        ("doctor", "One duly licensed to heal; a physician.", ["physician"]),
    ],
)
def test_a_description_gives_real_classes_and_no_empty_words(index, headword, text, classes):
    index.describe([(headword, text)])
    assert direct(index, headword) == classes


def test_a_long_class_is_not_cut_short(index):
    index.describe([("掲示板", "掲示板は世界中に広がったインターネットディスカッションシステムです。")])
    assert direct(index, "掲示板")[0] == "インターネットディスカッションシステム"


def test_a_sentence_of_examples_gives_narrower_terms(index):
    index.describe(
        [("楽器", "音を出す道具。ピアノやギターなど。"), ("shell", "A program. Examples are bash and zsh.")]
    )
    assert {found.term for found in index.narrower("楽器")} == {"ピアノ", "ギター"}
    assert direct(index, "zsh") == ["shell"]


def test_a_compound_headword_falls_under_its_last_word_if_that_is_a_class(index):
    index.describe(
        [("電気自動車", "電池で走る。"), ("バス", "客を運ぶ自動車。"), ("トラック", "荷を運ぶ自動車。")]
    )
    index.describe([("hot dog", "Served at fairs.")])
    assert direct(index, "電気自動車") == ["自動車"]
    assert direct(index, "hot dog") == []


def test_plurals_and_case_meet_but_words_that_only_share_a_stem_do_not(index):
    index.describe([("Computer", "A machine."), ("computing", "An activity."), ("cookie", "A file.")])
    assert direct(index, "COMPUTERS") == ["machine"]
    assert direct(index, "cookies") == ["file"]


def test_a_listed_term_is_a_whole_class(index):
    index.describe([("京", "理化学研究所の並列計算機。")])
    assert "計算機" in direct(index, "京")
    index.set_term_list(["並列計算機"])
    assert direct(index, "京") == ["並列計算機"]


def test_a_listed_headword_does_not_fall_under_its_last_word(index):
    index.describe([("sea lion", "Lives on coasts."), ("Simba", "A lion."), ("Elsa", "A lion.")])
    assert direct(index, "sea lion") == ["lion"]
    index.set_term_list(["sea lion"])
    assert direct(index, "sea lion") == []


@pytest.mark.parametrize(
    "heading", ["確定申告（かくていしんこく）", "ETF (exchange-traded fund)", "A4 / B5", "401(k)"]
)
def test_a_headword_is_found_as_the_glossary_spells_it(index, heading):
    index.describe([(heading, "国が定めた制度。")])
    assert direct(index, heading) == ["制度"]
    assert index.classify("制度", heading).relation == "broader"
    assert "401" not in index.headwords()


def test_a_listed_title_is_a_term_whatever_its_marks(index):
    index.set_term_list(["モーニング娘。"])
    index.add([Document("a", "モーニング娘。は、日本のグループ。", "モーニング娘。")])
    assert direct(index, "モーニング娘。") == ["グループ"]


@pytest.mark.parametrize(
    ("heading", "names"),
    [
        ("複合文字言語(CTL)", ["複合文字言語", "CTL"]),
        ("SQLデータベース / SQLサーバー", ["SQLデータベース", "SQLサーバー"]),
    ],
)
def test_a_heading_can_give_two_names_for_one_description(index, heading, names):
    index.add([Document("a", "情報を扱うための仕組み。", title=heading)])
    assert index.stats().descriptions == 1
    assert [direct(index, name) for name in names] == [["仕組み"], ["仕組み"]]
    assert {found.term for found in index.narrower("仕組み")} == set(names)


def test_a_bracket_that_only_tells_senses_apart_is_no_name(index):
    index.add([Document("a", "末摘花は、物語に登場する女性。", title="末摘花 (源氏物語)")])
    assert (direct(index, "末摘花"), direct(index, "源氏物語")) == (["女性"], [])


@pytest.mark.parametrize(
    ("document", "term", "broader"),
    [
        (Document("a", "本文。", descriptions=(("RAM", "A fast memory."),)), "RAM", "memory"),
        (Document("a", "注意書きです。\n\n清水寺は京都の寺院。\n\n歴史は古い。", "清水寺"), "清水寺", "寺院"),
        (Document("a", "京都の寺院。", "清水寺"), "清水寺", "寺院"),
        (Document("a", "海岸線は、港を通る路線。", "神戸市営地下鉄海岸線"), "神戸市営地下鉄海岸線", "路線"),
        (Document("a", "tmpfs は一時的な領域です。", "1.2.13. tmpfs"), "tmpfs", "領域"),
        (Document("a", "A wild cat\nof Asia.\n\nIt hunts.", "Tiger"), "tiger", "cat"),
        (Document("a", "雨だった。ライオンとはネコ科の哺乳類である。次へ。"), "ライオン", "哺乳類"),
        (Document("a", "今日の話。緑茶は茶の一種で、広く飲まれる。"), "緑茶", "茶"),
        (Document("a", "Shares rose. Acme Corp is a bank based in Ohio. It grew."), "Acme Corp", "bank"),
    ],
)
def test_articles_give_descriptions_that_leave_with_them(index, document, term, broader):
    index.add([document])
    assert direct(index, term) == [broader]
    index.add([Document("a", "Nothing.")])
    assert (direct(index, term), index.stats().descriptions) == ([], 0)


@pytest.mark.parametrize(
    "document",
    [
        Document("a", "新しい製品の発表会。", "大手企業が新製品を発表"),
        Document("a", "A loss of two cents.", "ACME CORP POSTS LOSS"),
        Document("a", "この章の要点。", "概要"),
        Document("a", "地元紙によると、市内の広い範囲で、電話がつながらなくなった。", "電話回線一時不通"),
        *(
            Document("a", body, "清水寺")
            for body in (
                "本文",
                "準備中です。",
                "今日の写真です。",
                "清水寺の写真。",
                "楽しい旅でした。",
                "桜と紅葉。",
            )
        ),
        *(Document("a", body, "Zoo") for body in ("Coming soon", "A draft.", "A new keeper joins us today.")),
        Document("a", "秀吉とは古くからの友人である。実物とは異なる。"),
        Document("a", "It is a pity. The company is a bank. There is a risk."),
    ],
)
def test_headlines_page_parts_and_sentences_that_define_nothing_give_no_description(index, document):
    index.add([document])
    assert index.stats().descriptions == 0


@pytest.mark.parametrize(
    "text", ["An operator name is a sequence of signs.", "A user able to add one can run any code."]
)
def test_a_sentence_with_another_subject_gives_the_title_no_class(index, text):
    index.add([Document("a", text, "Operator")])
    assert direct(index, "operator") == []


def test_an_opening_about_something_else_gives_the_title_no_class(index):
    index.add([Document("a", "入場券は紙の切符である。", "動物園"), Document("b", "Tea is a drink.", "Menu")])
    assert (direct(index, "動物園"), direct(index, "menu")) == ([], [])


@pytest.mark.parametrize("piece", ["(", "の一", "あ、", "とは", "a is a ", "in a, ", "など", "A-", " "])
def test_long_repetitive_text_is_read_without_trouble(index, piece):
    text = piece * 20_000 + "。"
    index.add([Document("a", text, "題名", descriptions=(("用語", text),))])
    assert index.describe([("語", text)]).added == 1
