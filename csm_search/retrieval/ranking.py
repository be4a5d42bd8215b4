"""A query's scores, with the terms that were added to it."""

import math
from collections.abc import Sequence

import numpy as np

from csm_search.relations.query import term_key
from csm_search.retrieval.bm25 import Bm25
from csm_search.retrieval.matching import Added, as_term, sought_for, words_of
from csm_search.retrieval.neighbours import smoothed
from csm_search.retrieval.request import Request
from csm_search.retrieval.scores import Scores, ranked_last, summed

AS_IF_TYPED = ("pinned", "synonym")
"""The origins of terms that count as the visitor's own words."""
# A question's one right answer is mostly first, or second with this share of the first's score.
_CLOSE_SECOND = 0.9


def as_meant(request: Request, added: Sequence[Added]) -> Scores:
    """The scores of the typed words, or of a synonym or pin in their place wherever that scores more."""
    bm25, gains = request.bm25, []
    for term in added:
        if term.origin in AS_IF_TYPED:
            scores = _of_stand_in(bm25, term).times(term.weight)
            replaced = summed([bm25.of(word) for word in words_of(term.stands_for or "")])
            gains.append(Scores(scores.documents, (scores.values - replaced.at(scores.documents)).clip(0)))
    return summed([request.scores, *gains]) if gains else request.scores


def _of_stand_in(bm25: Bm25, term: Added) -> Scores:
    """The mean of the word's score and the term's, so that `serial` comes before `serialization`."""
    loose, exact = sought_for(bm25.snapshot, term), as_term(term_key(bm25.snapshot, term.term))
    both = [scores for scores in map(bm25.of, (loose, exact)) if len(scores.documents)]
    return summed(both).times(1 / max(len(both), 1))


def scored(request: Request, added: Sequence[Added]) -> Scores:
    snapshot, settings, meant = request.snapshot, request.settings, as_meant(request, added)
    if not (rest := [term for term in added if term.origin not in AS_IF_TYPED]):
        return meant
    scores = summed([meant, *(request.bm25.of(sought_for(snapshot, t)).times(t.weight) for t in rest)])
    # Smoothing is as strong as the CSM terms' share of the query's weight.
    if (learnt := math.fsum(term.weight for term in rest if term.origin == "csm")) > 0:
        share = settings.smoothing * learnt / (learnt + sum(request.typed.values()))
        scores = smoothed(snapshot, scores, share)
    return _typed_first(scores, meant) if settings.typed_first and len(meant.documents) else scores


def _typed_first(scores: Scores, meant: Scores) -> Scores:
    """Keep the best hit on top, then a close second, then every other hit of the typed words."""
    before = meant.at(scores.documents)
    *_, second, first = np.sort(np.append(meant.values, 0))
    for least in (first, second) if second > _CLOSE_SECOND * first else (first,):
        scores = ranked_last(scores, before < least)
    return ranked_last(scores, before == 0)
