import math
import random

import numpy as np
import pytest

from csm_search import Document, InputError, SearchSettings

OTHERS = ["bus, road", "train, rail", "ship, port", "plane, sky", "bike, lane", "tram, wire"]


def added(index, query, settings="default", **options):
    return {term.term: term for term in index.expand(query, settings, **options) if not term.typed}


def test_weights_are_those_of_the_documented_formulas(build):
    corpus = ["tea, tea, cup", "tea, cup, cup, cup, pot", "tea, pot, milk, milk", "cup, bus", *OTHERS]
    index, s = build(*corpus), SearchSettings(weighted=(0.84, 0.95), max_likeness=1)
    n, hits = len(corpus), index.search("tea")
    f = np.zeros(n)
    for rank, hit in enumerate(hits, 1):
        f[int(hit.id[1:])] = (hit.score / hits[0].score) ** s.sharpness / rank**s.rank_decay

    def csm(f, t):
        return (n * f @ t - f.sum() * t.sum()) / math.sqrt(n * t @ t - t.sum() ** 2)

    scores = {}
    for word in ("tea", "cup", "pot", "milk"):
        tf = np.array([text.split(", ").count(word) for text in corpus])
        t, df = np.array([0, 0.84, 0.95, 1])[tf], np.count_nonzero(tf)
        merit = ((sum(tf > 1) + 0.5) / (df + 2)) ** s.burstiness * df / (df + s.support)
        if f @ t >= 0.2 and csm(f, t) > 0:
            scores[word] = (math.sqrt(csm(f, t) * csm(t, f)) * merit) ** s.flattening
    evidence = math.sqrt(min(1, hits[0].score / math.log(1 + 7.5 / 3.5))) * 3 / 5 / s.enough_words
    expected = {word: s.strength * evidence * score / sum(scores.values()) for word, score in scores.items()}
    assert len(expected) > 2
    assert {term.term: term.weight for term in index.expand("tea", s)} == pytest.approx(expected)


def test_terms_come_from_the_whole_query(build):
    index = build(*["river, bank, water"] * 3, *["money, bank, loan"] * 3, *OTHERS)
    assert next(iter(added(index, "river bank"))) == "water"
    assert next(iter(added(index, "money bank"))) == "loan"


def test_weak_evidence_expands_less(build):
    index = build(*["tea, kettle"] * 6, "rare, stone", *OTHERS)

    def total(query):
        return sum(
            term.weight
            for term in index.expand(query, SearchSettings(length_growth=0, enough_words=1, max_likeness=1))
        )

    assert total("rare") < total("tea") / 2
    assert total("tea zzzz") < total("tea")


def test_a_query_that_names_a_page_is_hardly_expanded(build):
    index = build(*["green, tea, kettle"] * 6, *OTHERS)
    before = added(index, "green tea")["kettle"].weight
    index.add([Document("guide", "green, tea, kettle", "Green teas")])
    assert added(index, "green tea")["kettle"].weight < before / 5


def test_terms_are_spelt_as_the_corpus_has_them_and_japanese_ones_are_whole(build):
    index = build(*["年金は厚生労働省の所管だ。Batteries"] * 3, *OTHERS)
    assert set(added(index, "年金")) == {"厚生労働省", "所管", "Batteries"}


def test_a_term_in_every_document_is_never_added(build):
    index = build(*(f"menu, {text}" for text in ["tea, cup", "tea, cup", *OTHERS]))
    assert set(added(index, "tea")) == {"cup"}


def test_documents_with_the_typed_word_come_first(build):
    index = build(*["car, truck"] * 6, "car, " + "dust, " * 200, "truck, truck, truck", *OTHERS * 3)
    assert index.search("car", expand=True)[7].id == "d07"
    assert "d07" in [hit.id for hit in index.search("car", 7, expand=True, settings="recall")]


def test_a_term_that_is_only_related_never_stands_in(build):
    index = build(*["tea, kettle"] * 6, *OTHERS * 3)
    assert added(index, "tea")["kettle"].stands_for is None


@pytest.fixture
def zoo(build):
    index = build("哺乳類の進化", "ライオンの群れ", "動物の世界", "駅と線路")
    index.describe(
        [("ライオン", "ライオンはネコ科の哺乳類である。"), ("哺乳類", "哺乳類は動物の一種である。")]
    )
    return index


def test_a_narrower_term_finds_an_article_without_the_typed_word(zoo):
    lion = added(zoo, "哺乳類の生態")["ライオン"]
    assert (lion.origin, lion.stands_for) == ("narrower", "哺乳類")
    assert [hit.id for hit in zoo.search("哺乳類", expand=True)] == ["d00", "d01"]


def test_broader_terms_come_on_request_and_only_rerank(zoo):
    assert "哺乳類" not in added(zoo, "ライオン")
    mammal = added(zoo, "ライオン", SearchSettings(broader=2))["哺乳類"]
    assert (mammal.origin, mammal.stands_for) == ("broader", None)


def test_a_piece_of_a_japanese_compound_gets_no_narrower_terms(zoo):
    assert "ライオン" not in added(zoo, "海洋哺乳類")


def test_blocks_hold_for_every_origin(zoo):
    assert {"ライオン", "進化"} <= set(added(zoo, "哺乳類"))
    zoo.block("哺乳類", "ライオン")
    zoo.block("進化")
    assert not {"ライオン", "進化"} & set(added(zoo, "哺乳類の生態"))


@pytest.mark.parametrize(
    ("typed", "query", "stands_for"),
    [
        ("car", "red Cars", "Cars"),
        ("red car", "a red car boat", "red car"),
        ("motor", "motor", "motor"),
        ("state of the art", "the state of the art today", "state of the art"),
    ],
)
def test_a_pin_holds_for_any_word_or_phrase_of_the_query(build, typed, query, stands_for):
    index = build("a red car", "an automobile", *OTHERS)
    index.pin(typed, "automobile")
    pin = added(index, query)["automobile"]
    assert (pin.origin, pin.stands_for) == ("pinned", stands_for)
    assert "d01" in [hit.id for hit in index.search(query, expand=True)]


def test_a_pinned_phrase_that_is_no_term_is_found_by_all_of_its_words(build):
    index = build("the state of the art", "an art class", "state tax", *OTHERS)
    index.pin("newest", "state of the art")
    assert [hit.id for hit in index.search("newest", expand=True)] == ["d00"]


@pytest.mark.parametrize("score", [3.0, -7.5])
def test_another_rankers_results_can_be_the_feedback(build, score):
    index = build("tea, cup", "tea, pot", *OTHERS)
    assert set(added(index, "tea", feedback={"d01": score, "unknown": score})) == {"pot"}


def test_a_feedback_document_that_scores_zero_changes_nothing(build):
    index, feedback = build("tea, cup", "tea, pot", *OTHERS), {"d00": 30.0, "d01": 25}
    assert index.expand("tea", feedback=feedback | {"d05": 0.0}) == index.expand("tea", feedback=feedback)


@pytest.mark.parametrize("feedback", [["d00"], {0: 1.0}, {"d00": "1"}, {"d00": math.nan}])
def test_wrong_feedback_is_refused(build, feedback):
    with pytest.raises(InputError, match="feedback must"):
        build("tea").expand("tea", feedback=feedback)


@pytest.mark.parametrize("block", [("Acme Water",), ("tea", "Acme Water")])
def test_a_blocked_phrase_does_not_return_as_a_word_that_it_mostly_is(build, block):
    index = build(*["tea, Acme Water"] * 3, *["water, river"] * 4, *OTHERS)
    assert {term.key for term in added(index, "tea").values()} == {"acm", "water"}
    index.block(*block)
    assert {term.key for term in added(index, "tea").values()} == {"water"}


def test_only_the_terms_given_are_searched_whatever_holds_them(build):
    index = build("tea, cup", "tea, pot", "cup", "pot", *OTHERS)
    cups = (term for term in index.expand("tea") if term.term == "cup")
    assert [hit.id for hit in index.search("tea", expand=cups)] == ["d00", "d01", "d02"]


@pytest.mark.parametrize("blocked", ["computer", "Computing", "comput*"])
def test_a_block_holds_for_the_stem_whichever_spelling_would_show(build, blocked):
    index = build("tea, computer", "tea, cup, computers", "tea, computing", *OTHERS)
    assert "comput" in {term.key for term in index.expand("tea")}
    (index.block_pattern if "*" in blocked else index.block)(blocked)
    assert set(added(index, "tea")) == {"cup"}


def test_a_block_leaves_another_term_that_is_pinned(build):
    index = build("virus", "AIDS", "aid", *OTHERS)
    index.pin("virus", "AIDS")
    index.block("aid")
    assert added(index, "virus")["AIDS"].origin == "pinned"


def test_a_synonym_stands_for_its_word_and_counts_once(build):
    index = build("phone, case", "handset, case", "phone, handset", *OTHERS)
    index.add_synonym("phone", "handset")
    handset = added(index, "new phones")["handset"]
    assert (handset.origin, handset.stands_for) == ("synonym", "phones")
    scores = {hit.id: hit.score for hit in index.search("phone", expand=[handset])}
    assert scores["d00"] == scores["d02"] > scores["d01"] > scores["d00"] / 2
    index.block("handset")
    assert "handset" not in added(index, "phone")


def test_a_rare_synonym_does_not_outrank_the_typed_word(build):
    index = build("handset, case", *["phone, case"] * 5, *OTHERS)
    index.add_synonym("phone", "handset")
    assert index.search("phone", expand=True)[5].id == "d00"


def test_a_learnt_synonym_finds_its_documents(build):
    told = [f"The International Monetary Fund (IMF) {verb} a loan." for verb in ("made", "refused", "sought")]
    index = build(*told, "The International Monetary Fund met.", *OTHERS)
    assert added(index, "IMF")["International Monetary Fund"].stands_for == "IMF"


def test_a_pinned_phrase_ranks_like_the_typed_one(build):
    index = build(*["auto, dust, sand"] * 6, *["increment, dust, sand"] * 6, "serial, serial", *OTHERS)
    index.pin("auto increment", "serial")
    assert index.search("auto increment", expand=True)[0].id == "d12"


def test_best_documents_that_are_near_twins_teach_next_to_nothing(build):
    def total(*texts):
        return sum(term.weight for term in build(*texts, *OTHERS * 3).expand("fee"))

    places = ("pool", "gym", "park", "hall", "court")
    twins = total(*(f"fee, form, office, stamp, desk, queue, card, clerk, {place}" for place in places))
    assert twins < total(*(f"fee, {place}, form" for place in places)) / 10


def test_nothing_out_of_scope_shows_in_hits_terms_or_snippets(build):
    index = build("merger, news", "merger, talk, news", *OTHERS)
    staff = [Document(f"s{n}", "merger, Globex", fields={"for": "staff"}) for n in range(5)]
    public = index.within(ids=index.ids())
    expected = index.expand("merger"), index.search("merger", expand=True, snippets=True)
    index.add(staff)
    assert "Globex" in added(index, "merger")
    assert (public.expand("merger"), public.search("merger", expand=True, snippets=True)) == expected
    assert public.search("Globex") == ()
    assert public.expand("merger", feedback={"s1": 1.0}) == ()


def test_the_owners_terms_come_even_with_no_document_in_scope(build):
    index = build("tea", *OTHERS)
    index.pin("tea", "kettle")
    index.add_synonym("tea", "chai")
    assert set(added(index.within(ids=[]), "tea")) == {"kettle", "chai"}


def test_a_pinned_word_comes_before_others_with_its_stem(build):
    index = build("computing, computing", "computer, dust", *OTHERS)
    index.pin("laptop", "computer")
    assert [hit.id for hit in index.search("laptop", expand=True)] == ["d01", "d00"]


def test_stop_words_alone_are_found_and_not_expanded(build):
    index = build("the tea, the cup", "the tea, the pot", *OTHERS)
    assert (len(index.search("the")), index.expand("the")) == (2, ())


def test_long_documents_rank_alike_after_any_history(build):
    chance = random.Random(0)
    words = ["".join(chance.choices("bdgkmnprt", k=5)) + "o" for _ in range(30_000)]
    texts = [", ".join(["tea"] * chance.randint(1, 9) + chance.choices(words, k=1_500)) for _ in range(40)]
    fresh, changed = build(*texts, "bus"), build(*reversed(texts), "bus")
    changed.add(Document(f"d{number:02}", text) for number, text in enumerate(texts))
    assert len(hits := fresh.search("tea", 40, expand=True)) == 40
    assert changed.search("tea", 40, expand=True) == hits
    assert hits != fresh.search("tea", 40, expand=True, settings=SearchSettings(smoothing=0))
