"""Links from articles as a whole: examples, compounds, and what a scope hides."""

import pytest

from csm_search import Document

TYPES = [
    "Columns have data types such as integer and text.",
    "Some data types, such as integer, need no quotes.",
    "We store dates, arrays and other data types here.",
]
FILMS = [
    "ホラーなどの映画を観た。ホラー映画は怖い。",
    "昨夜もホラーなどの映画が並んだ。友人はホラー映画を好む。",
    "喜劇やホラーといった映画もある。弟がホラー映画に出る。",
]
INDEXES = [
    ("11.8. Partial Indexes", "A partial index is an index over some rows. Try a hash index too."),
    (
        "Covering Indexes",
        "A covering index is an index with more columns. Prefer a hash index to a new index.",
    ),
    (
        "ALTER INDEX",
        "ALTER INDEX is a command that changes an index. It may rename a hash index, or a new index.",
    ),
    ("DROP INDEX", "DROP INDEX is a command that removes an index, even a new index."),
    ("Creating Indexes", "An index that is large can take hours to build."),
]


def add(index, texts, **more):
    index.add([Document(text, text, **more) for text in texts])


def terms(found):
    return {item.term.casefold() for item in found}


def test_an_example_counts_once_two_documents_give_it_and_leaves_with_them(index):
    add(index, TYPES)
    assert terms(index.narrower("data type")) == {"integer"}
    assert terms(index.broader("integer")) == {"data types"}
    assert "such as integer" in index.classify("data type", "integer").chain[0].text
    index.remove(TYPES[:1])
    assert index.narrower("data type") == index.broader("integer") == ()


def test_a_class_has_its_examples_and_compounds_but_no_headlines(index):
    add(index, FILMS)
    headline = "【週末映画】ジブリのような温かさ『手紙』"
    index.add(
        [
            Document("h", "家族で観たい心温まる映画。", headline),
            Document("i", "夜に観る映画。", "独身女の映画"),
        ]
    )
    assert terms(index.narrower("映画")) == {"ホラー", "ホラー映画"}
    assert terms(index.broader("ホラー映画")) == {"映画"}


def test_a_japanese_compound_is_a_kind_of_the_noun_that_its_articles_go_on_to_use(index):
    people = [first + last for first in "山川森林" for last in "田本口野"]
    add(index, [f"{who}はアクション映画を観た。この映画は{who}の宝だ。" for who in people])
    add(index, [f"{who}は企業映画に勤めた。" for who in people[:10]])
    assert terms(index.narrower("映画")) == {"アクション映画"}
    assert (terms(index.broader("アクション映画")), index.broader("企業映画")) == ({"映画"}, ())


def test_two_examples_say_nothing_of_a_word_that_is_everywhere(index):
    add(index, TYPES)
    add(index, [f"Item{number} holds an integer." for number in range(400)])
    assert index.broader("integer") == ()


@pytest.mark.parametrize(
    ("title", "labels", "taken"),
    [
        ("Glossary", ["cursor", "heap", "page"], True),
        ("Parameters — Fetching", ["cursor"], False),
        ("Fetching", ["cursor", "row_count"], False),
        ("Fetching", ["cursor", *(f"--{letter}" for letter in "abcdefghi")], False),
    ],
)
def test_the_labels_of_a_list_of_parameters_are_no_terms(index, title, labels, taken):
    index.add(
        [
            Document(
                "a",
                " ".join(labels),
                title,
                descriptions=tuple((label, "A pointer to a row.") for label in labels),
            )
        ]
    )
    assert terms(index.broader("cursor")) == ({"pointer"} if taken else set())


def test_a_program_that_the_title_names_is_no_variable(index):
    index.add([Document("a", "Read on. pgtool is a utility for backups.", "Usage — pgtool")])
    assert terms(index.broader("pgtool")) == {"utility"}


def test_commands_tasks_and_chance_phrases_are_no_kinds_of_index(index):
    index.add([Document(title, text, title) for title, text in INDEXES])
    assert terms(index.narrower("index")) == {"partial indexes", "covering indexes", "hash index"}
    assert index.narrower("command") == ()


@pytest.mark.parametrize(
    ("sentence", "term"),
    [
        ("フェアトレードとは、途上国の製品を適正な価格で購入すること。", "フェアトレード"),
        ("「ひかり」とは、新しい番組で、四月に放送を開始。", "開始"),
        ("「彼氏とは大学でも同じクラス。", "彼氏"),
        ("It returns twice. result is a pointer to the value.", "result"),
        ("It returns twice. out_buf is a pointer to the value.", "out_buf"),
        ("Flags follow. User is a superuser here.", "user"),
        ("Read on. Merge is an SQL command that adds rows. We like Merge.", "merge"),
        ("Read on. END is an extension that commits.", "extension"),
        ("Read on. A database is a collection of tables.", "database"),
        ("人生とは、終わりのない旅だ。", "人生"),
        ("「コスモス」とは、日本語で「宇宙」の意味。", "コスモス"),
        ("「ひかり」とは、古い番組で、「こだま」は新しい列車。", "列車"),
    ],
)
def test_a_sentence_that_only_looks_like_a_definition_gives_no_link(index, sentence, term):
    add(index, [sentence])
    assert index.broader(term) == index.narrower(term) == ()


@pytest.mark.parametrize("model", ["default", "frequency"])
def test_a_scope_hides_what_other_documents_define_but_no_glossary(index, model):
    index.describe([("bank", "A company."), ("Initech", "A company."), ("company", "Sells things.")])
    add(index, ["Acme is a bank in Ohio.", "Fine. Acme is a bank in Ohio."], fields={"for": "staff"})
    add(index, ["Globex is a bank in Utah."], fields={"for": "staff"})
    add(index, ["Well. Acme is a bank in Ohio."], fields={"for": "all"})
    public = index.within(where={"for": "all"})
    assert terms(index.narrower("bank")) == {"acme", "globex"}
    assert terms(public.narrower("bank")) == {"acme"}
    assert "globex" not in terms(public.narrower("bank", model=model))
    assert public.broader("Globex", model=model) == ()
    assert public.classify("bank", "Globex", model=model).relation == "unrelated"
    assert public.headwords() == ("Acme", "Initech", "bank", "company")
    assert public.stats().descriptions == index.stats().descriptions - 1


def test_a_scope_hides_examples_and_compounds(index):
    add(index, FILMS, fields={"for": "staff"})
    add(index, ["ホラー映画とホラーと映画。"], fields={"for": "all"})
    assert len(index.narrower("映画")) == 2
    assert (
        index.narrower("映画", where={"for": "all"})
        == index.broader("ホラー映画", where={"for": "all"})
        == ()
    )
