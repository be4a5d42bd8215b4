import csv
import random

import pytest

from csm_search import Index, InputError, Rule
from tests.corpus import documents

RULES = [
    ("pin", "tea", "matcha"),
    ("pin", "cup", "tea"),
    ("block", "tea", "kettle"),
    ("block", "C*"),
    ("block_pattern", "*生活保護*"),
    ("alias", "tee shirt", "T-shirt"),
    ("alias", "chai", "tea"),
    ("add_synonym", "mug", "cup"),
]


@pytest.fixture
def build(tmp_path_factory):
    def build(rules=()):
        index = Index(tmp_path_factory.mktemp("index"), create=True)
        texts = ["tea, kettle, cup, chai, saucer", "申請と生活保護費と不正生活保護と携帯電話と窓口"] * 2
        index.add(documents(*texts, "bus, stop", "川と橋"))
        for method, *terms in rules:
            getattr(index, method)(*terms)
        return index

    return build


def names(results):
    return {result.term for result in results}


def test_an_alias_is_read_one_way_and_never_shown(build):
    index = build()
    assert "chai" in names(index.related("tea"))
    index.alias("chai", "tea")
    assert index.interpret("hot Chai, please").text == "hot tea, please"
    assert index.interpret("tea").changes == ()
    assert index.related("chai") == index.related("tea")
    assert "chai" not in names(index.related("tea")) | names(index.related("cup")) | names(index.terms())
    assert [index.unalias("tea"), index.unalias("Chai"), index.unalias("chai")] == [False, True, False]


def test_an_alias_does_not_reach_into_a_longer_term_or_lead_to_another_alias(build):
    index = build([("alias", "携帯", "携帯電話"), ("alias", "auto increment", "serial")])
    texts = ["携帯の窓口", "携帯電話", "an auto-increment column"]
    assert [index.interpret(text).text for text in texts] == [
        "携帯電話の窓口",
        "携帯電話",
        "an serial column",
    ]
    for terms in (("serial", "sequence"), ("mobile", "携帯")):
        with pytest.raises(InputError, match="cannot be read as"):
            index.alias(*terms)
    assert len(index.rules()) == 2


def test_a_pattern_covers_compounds_and_a_star_in_a_plain_block_is_only_text(build):
    index = build([("block", "C*"), ("block", "生活保護")])
    assert "cup" in names(index.related("tea")) and "生活保護費" in names(index.related("申請"))
    index.block_pattern("＊生活保護＊")
    index.block_pattern("C*")
    assert names(index.related("申請")) == {"携帯電話", "窓口"}
    assert names(index.related("tea")) == {"kettle", "saucer"}
    assert index.unblock_pattern("c*") and Rule("block", "C*", None) in index.rules()
    for pattern in ("*", "cup"):
        with pytest.raises(InputError):
            index.block_pattern(pattern)


def test_rules_survive_a_rebuild_and_do_not_depend_on_their_order(build):
    first, second = build(RULES), build(random.Random(1).sample(RULES, len(RULES)))
    second.rebuild()
    assert len(first.rules()) == len(RULES)
    assert (first.rules(), first.pairs()) == (second.rules(), second.pairs())
    assert not second.check().faults


def test_a_file_carries_every_rule_and_its_cells_stay_text(build, tmp_path):
    awkward = ["=SUM(A1)", "-1e5", "3-4", "SEPT2", "true", "'tis", "@home"]
    index, other = build(RULES + [("pin", term, 'a, "b"; c') for term in awkward]), build([("block", "bus")])
    file = tmp_path / "rules.csv"
    assert index.export_rules(file) == len(RULES) + len(awkward)
    cells = {cell for row in csv.reader(file.read_text("utf-8-sig").splitlines()) for cell in row}
    assert cells >= {f"'{term}" for term in awkward}
    assert other.import_rules(file, add=True).added == index.rules()
    changes = other.import_rules(file)
    assert (changes.added, changes.removed) == ((), (Rule("block", "bus", None),))
    assert other.rules() == index.rules()


@pytest.mark.parametrize(
    "saved",
    [
        "action,term,other\npin,茶,matcha\nblock,bus\n".encode(),
        "Our rules;;;\r\n;;;\r\nTerm;Other;Action;Note\r\n"
        "茶 ;matcha;PIN;いつも一緒に出しておく\r\nbus;;block;\r\n".encode("cp932"),
        "action\tterm\tother\n# tea\npin\t茶\tmatcha\npin\tmatcha\t茶\nblock\tbus\t\n".encode("utf-16"),
    ],
)
def test_a_file_is_read_as_people_save_it(build, tmp_path, saved):
    (tmp_path / "rules.csv").write_bytes(saved)
    added = build().import_rules(tmp_path / "rules.csv").added
    assert added == (Rule("block", "bus", None), Rule("pin", "matcha", "茶"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("pin,a,b\n", "line 1"),
        ("action,term,other\nblock,茶\n", "line 2: too little text"),
        ("block,bus,\naction,term,other\npin,a,b\n", "line 1: a rule stands above the header"),
        ("action,term,with\nblock,bus,stop\n", "line 2: no column is named 'other'"),
        ("action,term,other\nblock,bus\nban,stop\n", "line 3: the action is 'ban'"),
        ("action,term,other\npin,bus\n", "line 2: .* needs a second term"),
        ("action,term,other\npin,Smith, Jones,firm\n", "line 2"),
        ("action,term,other\npin,bus,stop\nblock,stop,bus\n", "line 3: .* the pin on line 2"),
        ("action,term,other\nalias,bus,coach\nalias,coach,van\n", "line 2: 'bus' cannot be read"),
    ],
)
def test_a_bad_row_names_its_line_and_changes_nothing(build, tmp_path, text, message):
    index = build(RULES[:1])
    (tmp_path / "rules.csv").write_bytes(text.encode("cp932"))
    with pytest.raises(InputError, match=message):
        index.import_rules(tmp_path / "rules.csv")
    assert index.rules() == (Rule("pin", "matcha", "tea"),)
