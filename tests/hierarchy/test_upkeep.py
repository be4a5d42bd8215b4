import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from csm_search import Document, Index, InputError, Problem
from csm_search.store.descriptions import ID_BYTES
from csm_search.store.tables import Table
from tests.glossaries import CATS

HEADWORDS = ["cat", "Cats", "pet", "ネコ", "動物"]
TEXTS = [
    "A pet.",
    "A small Pet or cat.",
    "An animal with fur.",
    "小さな動物。",
    "ネコの一種。犬やキツネなど。",
]
PAIRS = st.tuples(st.sampled_from(HEADWORDS), st.sampled_from(TEXTS))
OPERATIONS = st.one_of(
    st.tuples(st.just("add"), st.sampled_from("abc"), PAIRS),
    st.tuples(st.just("remove"), st.sampled_from("abc"), st.none()),
    st.tuples(st.just("describe"), st.sampled_from("xy"), st.lists(PAIRS, max_size=4)),
    st.tuples(st.just("rebuild"), st.none(), st.none()),
)


def answers(index):
    words = [*HEADWORDS, "animal", "犬"]
    return (
        index.stats().descriptions,
        [(index.broader(word), index.narrower(word), index.tree(word)) for word in words],
        [
            index.classify(a, b, model=m)
            for a, b in (("pet", "cat"), ("ネコ", "動物"))
            for m in ("default", "syntax")
        ],
    )


@settings(max_examples=15)
@given(st.lists(OPERATIONS, min_size=3, max_size=12))
def test_any_history_gives_the_answers_of_a_fresh_build(tmp_path_factory, operations):
    documents, glossaries = {}, {}
    with Index(tmp_path_factory.mktemp("used"), create=True) as used:
        for action, name, value in operations:
            if action == "add":
                documents[name] = Document(name, value[1], value[0], descriptions=(value,))
                used.add([documents[name]])
            elif action == "remove":
                documents.pop(name, None)
                used.remove([name])
            elif action == "describe":
                glossaries[name] = value
                used.describe(value, source=name)
            else:
                used.rebuild()
            used.broader("cat")
        with Index(tmp_path_factory.mktemp("fresh"), create=True) as fresh:
            fresh.describe([pair for pairs in glossaries.values() for pair in reversed(pairs)])
            fresh.add(reversed(documents.values()))
            assert answers(used) == answers(fresh)
        assert used.check().faults == ()


def test_loading_a_glossary_twice_changes_nothing(index):
    assert index.describe(CATS * 2).added == 3
    before = answers(index)
    again = index.describe(CATS)
    assert (again.added, again.unchanged, again.removed) == (0, 3, 0)
    assert answers(index) == before


def test_a_new_description_counts_on_the_next_call(index):
    index.describe(CATS)
    assert index.classify("哺乳類", "クジラ").relation == "unrelated"
    index.describe([("クジラ", "海にすむ哺乳類。")])
    assert index.classify("哺乳類", "クジラ").relation == "broader"


def test_a_source_with_a_problem_loses_nothing(index):
    index.describe(CATS, source="pets")
    changes = index.describe([("犬", "家畜。"), Problem("pets", "damaged", 2)], source="pets")
    assert (changes.added, changes.removed, len(changes.problems)) == (1, 0, 1)


@pytest.mark.parametrize("bad", ["ab", ("a",), ("a", 1), (" ", "text"), ("a", ""), ("a" * 501, "text")])
def test_a_bad_pair_is_named_and_nothing_is_loaded(index, bad):
    with pytest.raises(InputError, match="description 2"):
        index.describe([CATS[0], bad])
    assert index.stats().descriptions == 0


@pytest.mark.parametrize("table", [Table.ID_DESCRIPTION, Table.TERM_DESCRIPTIONS, Table.OWNER_DESCRIPTIONS])
def test_check_finds_damage_in_each_table(index, table):
    index.describe(CATS)

    def damage(txn):
        key, value = next(txn.items(table))
        txn.put(table, key, bytes(ID_BYTES) if table != Table.ID_DESCRIPTION else b"\1" + bytes(value[1:]))

    index._write(damage)
    assert index.check().faults
