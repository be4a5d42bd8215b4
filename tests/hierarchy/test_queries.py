from graphlib import TopologicalSorter
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from csm_search import Document, Index, InputError
from csm_search.hierarchy.models import MODELS
from tests.glossaries import CATS, THINGS


def terms(found):
    return [item.term for item in found]


def make_large_and_eager(index):
    """Enough descriptions for guesses, and a model that takes any class for the broader term."""
    index.describe((f"item{number}", f"A part{number} of unit{number % 50}.") for number in range(1_000))
    eager = {"weights": {"is a class": [[9], [0]]}, "biases": [-4], "outputs": [], "threshold": 0.5}
    index._write(lambda txn: txn.set_value("hierarchy model default", eager))


def nodes(tree):
    return [tree.term, *(term for node in tree.broader + tree.narrower for term in nodes(node))]


def test_classes_are_found_through_a_chain_of_descriptions(index):
    index.describe(CATS)
    found = index.broader("ペルシャ猫")
    assert [(item.term, item.steps) for item in found[:2]] == [("ネコ", 1), ("哺乳類", 2)]
    assert found[0].score > found[1].score
    assert terms(index.broader("ネコ", 1)) == ["哺乳類"]
    assert set(terms(index.narrower("哺乳類"))) == {"ネコ", "犬", "ペルシャ猫"}


@pytest.mark.parametrize(
    ("broad", "narrow"), [("ネコ", "ペルシャ猫"), ("哺乳類", "ペルシャ猫"), ("哺乳類", "ネコ")]
)
def test_swapping_a_pair_swaps_its_relation(index, broad, narrow):
    index.describe(CATS)
    up, down = index.classify(broad, narrow), index.classify(narrow, broad)
    assert (up.relation, down.relation) == ("broader", "narrower")
    assert 0.5 < up.confidence == down.confidence <= 1
    assert up.chain == down.chain


def test_the_chain_runs_from_the_narrower_term_up(index):
    index.describe(CATS)
    chain = index.classify("哺乳類", "ペルシャ猫").chain
    assert [(step.headword, step.text, step.leads_to) for step in chain] == [
        (*CATS[0], "ネコ"),
        (*CATS[1], "哺乳類"),
    ]


@pytest.mark.parametrize(
    "pair", [("lion", "tiger"), ("lion", "hammer"), ("tool", "lion"), ("tool", "zzz"), ("!", "?")]
)
def test_siblings_strangers_and_unknown_terms_are_unrelated(index, pair):
    index.describe(THINGS)
    assert index.classify(*pair).relation == "unrelated"


def test_terms_that_meet_in_articles_are_related_unless_one_is_the_class(index):
    texts = ["茶道と抹茶と飲料。"] * 4 + ["野球と球場。"] * 6
    index.add([Document(str(number), text) for number, text in enumerate(texts)])
    index.describe([("抹茶", "茶道で使う飲料。")])
    relations = [index.classify(other, "抹茶").relation for other in ("茶道", "飲料", "野球")]
    assert relations == ["related", "broader", "unrelated"]


@pytest.mark.parametrize("model", MODELS)
def test_every_model_answers_with_shipped_coefficients(index, model):
    index.describe(THINGS)
    result = index.classify("mammal", "lion", model=model)
    assert (result.relation, result.chain[0].leads_to) == ("broader", "mammal")
    assert terms(index.broader("lion", model=model)) == ["mammal"]
    assert "lion" in terms(index.narrower("mammal", model=model))
    assert nodes(index.tree("lion", model=model)) == ["lion", "mammal"]


def test_two_entries_that_define_each_other_make_no_cycle(index):
    index.describe([("sofa", "A couch."), ("couch", "A sofa.")])
    assert len(index.broader("sofa")) + len(index.broader("couch")) == 1
    assert sorted(nodes(index.tree("sofa", depth=9))) == ["couch", "sofa"]


WORDS = ["ant", "bee", "cow", "dog", "elk", "fox", "gnu"]
LINKS = st.lists(st.tuples(st.sampled_from(WORDS), st.lists(st.sampled_from(WORDS), min_size=1, max_size=2)))


@settings(max_examples=25)
@given(LINKS)
def test_any_glossary_gives_an_acyclic_graph_that_narrower_mirrors(tmp_path_factory, stated):
    with Index(tmp_path_factory.mktemp("graph"), create=True) as index:
        index.describe([(word, f"A {' or '.join(classes)}.") for word, classes in stated])
        for model in ("default", "frequency"):
            graph = {word: terms(index.broader(word, 99, model=model)) for word in WORDS}
            assert len(list(TopologicalSorter(graph).static_order())) == len(WORDS)
        up = {(w, f.term, f.score) for w in WORDS for f in index.broader(w, 99) if f.steps == 1}
        down = {(f.term, w, f.score) for w in WORDS for f in index.narrower(w, 99) if f.steps == 1}
        assert up == down
        drawn = nodes(index.tree("ant", depth=7))
        assert len(drawn) == len(set(drawn))


def test_a_chain_without_a_cycle_keeps_its_links_however_often_each_class_is_used(index):
    index.describe([*THINGS[4:], ("mammal", "An animal.")])
    assert terms(index.broader("lion")) == ["mammal", "animal"]


def test_classify_follows_a_longer_chain_than_a_list_shows(index):
    chain = ["sparrow", "finch", "songbird", "bird", "vertebrate", "animal"]
    index.describe([(narrow, f"A {broad}.") for narrow, broad in pairwise(chain)])
    assert [step.leads_to for step in index.classify("animal", "sparrow").chain] == chain[1:]
    assert "animal" not in terms(index.broader("sparrow"))


def test_a_part_is_no_kind_of_its_whole(index):
    index.describe([*THINGS, ("wheel", "The part of a vehicle that turns."), ("axle", "A bar of a vehicle.")])
    assert {index.classify("vehicle", part).relation for part in ("wheel", "axle")} == {"unrelated"}


def test_classify_follows_a_chain_through_a_class_with_many_classes_above_it(index):
    index.describe([("sparrow", "A bird."), ("robin", "A bird."), ("bird", "A vertebrate.")])
    index.describe(("vertebrate", f"A beast{number}.") for number in range(200))
    index.describe((f"pet{number}", f"A beast{number // 2}.") for number in range(400))
    assert [step.leads_to for step in index.classify("vertebrate", "sparrow").chain] == ["bird", "vertebrate"]


def test_in_a_large_glossary_a_whole_that_a_description_names_is_no_class(index):
    make_large_and_eager(index)
    index.describe((name, "A bird with light plumes.") for name in ("egret", "heron", "swan"))
    index.describe([("bird", "Has light plumes."), ("feather", "Light plumes belonging to birds.")])
    assert index.classify("bird", "feather").relation == "unrelated"
    index.describe([("owl", "Flies at night: that bird has light plumes.")])
    assert index.classify("bird", "owl").relation == "broader"


def test_a_class_that_only_articles_name_is_guessed_only_for_a_term_that_it_meets(index):
    make_large_and_eager(index)
    index.add([Document("a", "Tin is a metal. An ingot is a block.", "Tin")])
    index.add([Document("b", "A kestrel is a bird.")])
    assert index.classify("metal", "ingot").relation == "broader"
    assert index.classify("metal", "kestrel").relation == "unrelated"


def test_the_members_that_articles_name_most_come_first(index):
    index.describe(THINGS)
    index.add([Document(str(number), "We saw an otter.") for number in range(3)])
    assert terms(index.narrower("mammal", 1)) == ["otter"]


def test_a_blocked_term_or_pair_is_never_shown(index):
    index.describe(CATS)
    index.block("ネコ", "哺乳類")
    assert terms(index.broader("ペルシャ猫")) == ["ネコ"]
    assert terms(index.narrower("哺乳類")) == ["犬"]
    assert index.classify("哺乳類", "ネコ").relation == "unrelated"
    index.block("ネコ")
    assert nodes(index.tree("ペルシャ猫")) == ["ペルシャ猫"]
    assert index.narrower("ネコ") == ()
    assert index.headwords() == ("ペルシャ猫", "哺乳類")


def test_classify_takes_no_chain_through_a_blocked_pair(index):
    index.describe(CATS)
    index.block("ネコ", "哺乳類")
    assert index.classify("哺乳類", "ペルシャ猫").relation == "unrelated"
    assert index.classify("ペルシャ猫", "哺乳類").relation == "unrelated"


def test_a_listed_term_with_a_mark_at_its_end_is_a_class_and_can_be_blocked(index):
    index.set_term_list(["Yahoo!"])
    index.describe([("Yahoo!", "検索サイトの一つ。"), ("Yahoo!ニュース", "Yahoo!の一つ。")])
    assert terms(index.broader("Yahoo!ニュース", 2)) == ["Yahoo!", "検索サイト"]
    assert nodes(index.tree("Yahoo!", depth=1, limit=1)) == ["Yahoo!", "検索サイト", "Yahoo!ニュース"]
    assert index.classify("検索サイト", "Yahoo!").relation == "broader"
    index.block("Yahoo!")
    assert index.broader("Yahoo!ニュース") == index.broader("Yahoo!") == index.narrower("検索サイト") == ()
    assert [nodes(index.tree(term)) for term in ("Yahoo!", "検索サイト")] == [["Yahoo!"], ["検索サイト"]]
    assert index.classify("検索サイト", "Yahoo!").relation == "unrelated"
    assert index.headwords() == ("Yahoo!ニュース",)


@pytest.mark.parametrize(
    "described",
    [
        [
            ("うどん", "小麦粉で作る麺。"),
            ("そば", "そば粉で作る麺類。うどんより細い。"),
            ("力うどん", "餅入りのうどん。"),
        ],
        [("lion", "A wild cat."), ("leopard", "Not a lion, but spotted.")],
        [("stock", "A security."), ("broker", "Someone who buys and sells stock.")],
        [("pet", "An animal."), ("carpet", "Lies on floors."), ("dog", "A pet.")],
    ],
)
def test_in_a_small_glossary_naming_or_ending_like_a_term_makes_no_link(index, described):
    index.describe(described)
    assert index.classify(described[0][0], described[1][0]).relation == "unrelated"


def test_in_a_large_glossary_terms_that_texts_list_together_are_not_hierarchical(index):
    make_large_and_eager(index)
    index.describe([("frog", "An amphibian that leaps."), ("toad", "Leaps like a frog, and lives by ponds.")])
    index.describe([("bullfrog", "A frog that leaps by ponds."), ("peeper", "A frog that lives by ponds.")])
    assert index.classify("frog", "toad").relation == "broader"
    index.describe([("tadpole", "The young of frogs and toads.")])
    assert index.classify("frog", "toad").relation == "unrelated"


def test_a_term_that_a_description_only_names_beside_the_class_is_not_broader(index):
    index.describe([("抹茶", "茶道で使う飲料。")])
    assert index.classify("茶道", "抹茶").relation == "unrelated"


def test_a_pinned_pair_is_at_least_related(index):
    index.describe(THINGS)
    index.pin("lion", "hammer")
    assert index.classify("hammer", "lion").relation == "related"


@pytest.mark.parametrize("model", MODELS)
def test_an_empty_index_gives_empty_results(index, model):
    assert index.broader("猫", model=model) == index.narrower("", model=model) == ()
    assert index.classify("cat", "dog", model=model).relation == "unrelated"


def test_a_bad_model_limit_or_depth_is_named(index):
    with pytest.raises(InputError, match="no model 'lda'"):
        index.broader("cat", model="lda")
    with pytest.raises(InputError, match="limit"):
        index.narrower("cat", -1)
    with pytest.raises(InputError, match="depth"):
        index.tree("cat", depth=99)
