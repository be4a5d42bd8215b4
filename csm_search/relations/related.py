"""The terms most related to a query, ranked in one of three ways.

The default is by confidence. Raw, general and translated lists are by CSM score. Candidates that the caller
names are also by score, but are compared with the query one by one.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from csm_search.arrays import Floats
from csm_search.relations.choosing import FULL_FORM_SHARE, Candidate, Chosen, choose
from csm_search.relations.confidence import confidence, length_factor, odds
from csm_search.relations.cooccurrence import Cooccurrences, closest_terms, cooccurrences
from csm_search.relations.focus import focus_on
from csm_search.relations.overlap import TermTally
from csm_search.relations.patterns import pattern
from csm_search.relations.query import read, term_key
from csm_search.relations.ranking import Batch, discounted, ranked
from csm_search.relations.request import RelatedRequest, RelatedSettings
from csm_search.relations.similarity import compare, compare_terms
from csm_search.relations.synonyms import is_same_word
from csm_search.store.snapshot import Snapshot
from csm_search.text.identity import is_piece

_FIRST_BATCH = 40
_RARE_QUERY = 300  # a rare query is in at most one of so many documents


@dataclass(frozen=True, slots=True)
class RelatedTerm:
    term: str
    score: float
    """The paper's CSM over documents."""
    documents: int
    """How many documents it shares with the query."""
    pinned: bool = False
    confidence: float = 1.0
    """From 0 to 1. It orders the list."""


def related(
    snapshot: Snapshot, query: str, settings: RelatedSettings, candidates: Iterable[str] | None = None
) -> tuple[RelatedTerm, ...]:
    request = RelatedRequest(snapshot, query, settings)
    named = None if candidates is None else {term_key(snapshot, text): text for text in candidates}
    pins = [
        _compared(request, text, pinned=True)
        for key, text in request.pinned.items()
        if request.in_language(key) and (named is None or key in named)
    ]
    pins.sort(key=lambda pin: -pin.score)
    rest: Iterable[RelatedTerm] = ()
    if 0 < len(request.pattern.documents) < snapshot.sizes.documents:
        if named is not None:
            rest = _among_named(request, named)
        elif settings.raw or request.backward or request.translating:
            rest = _by_score(request)
        else:
            rest = _by_confidence(request)
    return tuple(islice(chain(pins, rest), settings.limit))


def _compared(request: RelatedRequest, text: str, pinned: bool = False) -> RelatedTerm:
    snapshot = request.snapshot
    other = pattern(snapshot, read(snapshot, text, as_term=True).keys)
    forward, backward, shared = compare(snapshot, request.pattern, other, request.weights)
    if len(other.documents) == snapshot.sizes.documents and not pinned:
        shared = 0  # a term that is in every document is related to nothing
    return RelatedTerm(text, backward if request.backward else forward, shared, pinned)


def _among_named(request: RelatedRequest, named: dict[str, str]) -> list[RelatedTerm]:
    raw, query = request.settings.raw, request.query.text
    keys = [key for key in sorted(named) if key and request.allows(key) and (raw or not is_piece(key, query))]
    scored = (_compared(request, named[key]) for key in keys)
    kept = [term for term in scored if term.documents >= request.min_shared and (raw or term.score > 0)]
    return sorted(kept, key=lambda term: -term.score)


def _candidates(request: RelatedRequest) -> tuple[TermTally, Cooccurrences, Floats]:
    """The terms of the documents most about the query, the closest of those terms, and their odds."""
    snapshot, keys = request.snapshot, request.query.keys
    focus = focus_on(snapshot, request.pattern.documents, map(request.postings, keys))
    tally = request.tally(focus.documents)
    found = closest_terms(snapshot, tally, request.stems)
    return tally, found, odds(snapshot, keys, focus, found, request.weights)


def _by_confidence(request: RelatedRequest) -> Iterator[RelatedTerm]:
    _, found, term_odds = _candidates(request)
    usable = (term_odds > 0).nonzero()[0]
    batches = ranked(request.snapshot, found.terms.take(usable), term_odds.take(usable), _FIRST_BATCH, usable)
    min_odds = request.min_confidence / (1 - request.min_confidence + 1e-12)
    chosen = _chosen(request, found, term_odds, discounted(batches, length_factor, min_odds))
    # A score is over all of the query's documents, which is costly, so only the chosen terms get one.
    while terms := list(islice(chosen, request.settings.limit)):
        scored = _scores(request, found, [term.candidate for term in terms])
        for term, (score, shared) in zip(terms, scored, strict=True):
            if score > 0 and shared >= request.min_shared:
                yield RelatedTerm(term.label, score, shared, confidence=term.ranked_as.confidence)


def _scores(request: RelatedRequest, found: Cooccurrences, terms: list[Candidate]) -> list[tuple[float, int]]:
    """Each term's score and shared documents, over all of the query's documents."""
    snapshot, documents = request.snapshot, request.pattern.documents
    numbers = found.terms.take([term.place for term in terms])
    if found.overlap.documents < len(documents):
        if len(documents) * _RARE_QUERY > snapshot.sizes.documents:
            return compare_terms(snapshot, request.pattern, [term.key for term in terms], request.weights)
        # In a large corpus, a rare query's documents are less to read than the terms' posting lists.
        found = cooccurrences(snapshot, TermTally(snapshot.terms_in(documents)), numbers)
    indices = found.terms.searchsorted(numbers)
    scores = found.scores(request.pattern, request.weights).take(indices)
    return list(zip(scores.tolist(), found.shared.take(indices).tolist(), strict=True))


def _by_score(request: RelatedRequest) -> Iterator[RelatedTerm]:
    snapshot, documents, raw = request.snapshot, request.pattern.documents, request.settings.raw
    tally, closest, closest_odds = _candidates(request)
    if closest.overlap.documents < len(documents):
        tally = request.tally(documents)
    found = cooccurrences(snapshot, tally, None if raw or request.translating else closest.terms)
    scores = found.scores(request.pattern, request.weights, request.backward)
    term_odds = np.zeros(len(scores))  # only the closest terms have any
    _, here, there = np.intersect1d(found.terms, closest.terms, assume_unique=True, return_indices=True)
    term_odds[here] = closest_odds.take(there)
    is_usable = (found.counts.documents < snapshot.sizes.documents) & (raw | (scores > 1e-9))
    usable = (is_usable & (term_odds / (term_odds + 1) >= request.min_confidence)).nonzero()[0]
    batches = ranked(snapshot, found.terms.take(usable), scores.take(usable), _FIRST_BATCH, usable)
    if raw:
        for _, key, at in chain.from_iterable(batches):
            if (own := confidence(term_odds.item(at), key)) >= request.min_confidence and request.allows(key):
                yield RelatedTerm(snapshot.label(key), scores.item(at), found.shared.item(at), confidence=own)
        return
    for label, full, ranked_as in _chosen(request, found, term_odds, ((b, len(b)) for b in batches)):
        yield RelatedTerm(label, scores.item(full.place), full.shared, confidence=ranked_as.confidence)


def _chosen(
    request: RelatedRequest, found: Cooccurrences, term_odds: Floats, batches: Iterable[tuple[Batch, int]]
) -> Iterator[Chosen]:
    snapshot, query = request.snapshot, request.query
    whole, subject = found.are_whole(), found.are_subjects()
    if request.translating:  # a translation may well occur mostly inside compounds
        whole |= (found.counts.free > 0) | (request.settings.language == "ja")

    def candidate(key: str, at: int) -> Candidate:
        facts = found.shared.item(at), whole.item(at), subject.item(at)
        return Candidate(key, at, *facts, confidence(term_odds.item(at), key))

    candidates = (([candidate(key, at) for _, key, at in batch], settled) for batch, settled in batches)
    share = 1.0 if request.translating else FULL_FORM_SHARE
    for term in choose(snapshot, query, candidates, request.allows, request.min_confidence, share):
        if request.translating or not is_same_word(snapshot, query.key, term.candidate.key):
            yield term
