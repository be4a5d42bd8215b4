"""A made-up collection in which each part of the ranking must earn its place."""

import random
from dataclasses import replace
from itertools import product
from statistics import fmean

import pytest

from csm_search import Document, SearchSettings

DEFAULT = SearchSettings()


@pytest.fixture(scope="module")
def collection(build):
    """Each subject has words of its own, and every document has stray words of the others."""
    draw = random.Random(4)
    words = ["".join(letters) + "ox" for letters in product("bdfgklmnprt", "aiu", "bdfgklmnprt")]
    subjects = [words[start : start + 25] for start in range(0, 300, 25)]
    index = build()
    index.add(
        Document(f"{subject}-{number}", ", ".join(draw.choices(own, k=10) + draw.choices(words, k=16)))
        for subject, own in enumerate(subjects)
        for number in range(20)
    )
    return index, {subject: " ".join(draw.sample(own, 2)) for subject, own in enumerate(subjects)}


def mean_precision(collection, settings, expand=True):
    index, queries = collection
    return fmean(
        hit.id.startswith(f"{subject}-")
        for subject, query in queries.items()
        for hit in index.search(query, 15, expand=expand, settings=settings)
    )


def test_expansion_ranks_better_than_the_typed_words_and_than_a_faint_expansion(collection):
    faint = replace(DEFAULT, strength=DEFAULT.strength / 10)
    typed, weak = mean_precision(collection, DEFAULT, expand=False), mean_precision(collection, faint)
    assert mean_precision(collection, DEFAULT) > max(1.5 * typed, weak + 0.05, 0.78)


def test_smoothing_lifts_a_document_that_is_like_the_other_hits(build):
    index = build("tea, kettle, pot, dust", "tea, bus, road, car", "tea, tea, kettle, pot", *["ship"] * 9)
    terms = [replace(term, weight=5) for term in index.expand("tea") if term.typed]

    def lead(smoothing):
        hits = index.search("tea", expand=terms, settings=SearchSettings(smoothing=smoothing))
        scores = {hit.id: hit.score for hit in hits}
        return scores["d00"] - scores["d01"]

    assert lead(DEFAULT.smoothing) > lead(0) == 0


def test_expansion_keeps_the_best_hit_first(collection):
    index, queries = collection
    for query in queries.values():
        typed = {hit.id: hit.score for hit in index.search(query)}
        assert typed[index.search(query, 1, expand=True)[0].id] == max(typed.values())


def test_a_word_counts_more_in_a_title(build):
    index = build()
    index.add([Document("a", "tea, pot", "Cup"), Document("b", "cup, pot", "Tea"), Document("c", "bus")])
    assert [hit.id for hit in index.search("tea")] == ["b", "a"]
