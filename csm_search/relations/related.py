"""The terms most related to a query."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from math import isqrt
from typing import Literal

import numpy as np

from csm_search.arrays import Floats
from csm_search.errors import InputError
from csm_search.limits import check_count, check_share
from csm_search.relations.choosing import SAME_THING_SHARE, Candidate, Chosen, choose
from csm_search.relations.confidence import MIN_CONFIDENCE, confidence, length_factor, odds
from csm_search.relations.csm import Weighting, weights_for
from csm_search.relations.curation import curation_for
from csm_search.relations.focus import focus
from csm_search.relations.meetings import Meetings, closest_terms, meetings
from csm_search.relations.query import default_minimum, pattern, read, term_key
from csm_search.relations.ranking import Stretch, discounted, ranked
from csm_search.relations.similarity import compare, compare_terms
from csm_search.relations.synonyms import is_same_word
from csm_search.store.snapshot import Snapshot
from csm_search.text.identity import is_piece
from csm_search.text.japanese import HAS_LETTER
from csm_search.text.words import STATEMENT, STEM

Language = Literal["en", "ja"]
Direction = Literal["specific", "general"]

HANDFUL = 40
"""With fewer documents in the whole index nothing can be certain, and a list shows its best guesses."""
_FIRST_STRETCH = 40
_RARE_QUERY = 300  # it is in at most one of so many documents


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


@dataclass(frozen=True, slots=True)
class RelatedSettings:
    limit: int = 10
    weighted: Weighting = True
    raw: bool = False
    min_documents: int | None = None
    language: Language | None = None
    direction: Direction | None = None
    min_confidence: float | None = None

    def __post_init__(self) -> None:
        check_count("limit", self.limit)
        if self.min_documents is not None:
            check_count("min_documents", self.min_documents, least=1)
        if self.min_confidence is not None:
            check_share("min_confidence", self.min_confidence)
        if self.language not in (None, "en", "ja"):
            raise InputError(f"language must be 'en' or 'ja', not {self.language!r}")
        if self.direction not in (None, "specific", "general"):
            raise InputError(f"direction must be 'specific' or 'general', not {self.direction!r}")


def language_of(key: str) -> Language:
    return "ja" if not key.isascii() and HAS_LETTER.search(key) else "en"


def related(
    snapshot: Snapshot, query: str, settings: RelatedSettings, candidates: Iterable[str] | None = None
) -> tuple[RelatedTerm, ...]:
    return _Request(snapshot, query, settings).answer(candidates)


class _Request:
    def __init__(self, snapshot: Snapshot, text: str, settings: RelatedSettings) -> None:
        self.snapshot, self.settings = snapshot, settings
        self.weights = weights_for(snapshot, settings.weighted)
        self.query = read(snapshot, text, as_term=settings.raw)
        self.pattern = pattern(snapshot, self.query.keys)
        usual = default_minimum(snapshot.sizes.documents)
        self.minimum = settings.min_documents or min(usual, max(2, len(self.pattern.documents)))
        self.curation = curation_for(snapshot, self.query)
        self.pinned = {} if settings.raw else self.curation.pinned
        self.translating = settings.language not in (None, language_of("".join(self.query.keys)))
        self.general = settings.direction == "general" or (settings.direction is None and self.translating)
        self.stems = self.translating and settings.language == "en"  # a translation may be a verb
        is_uncut = settings.raw or self.translating or snapshot.totals.sizes.documents < HANDFUL
        cut = 0 if is_uncut else MIN_CONFIDENCE
        self.least = cut if settings.min_confidence is None else settings.min_confidence

    def answer(self, candidates: Iterable[str] | None) -> tuple[RelatedTerm, ...]:
        named = None if candidates is None else {term_key(self.snapshot, text): text for text in candidates}
        pins = [
            self._score(text, pinned=True)
            for key, text in self.pinned.items()
            if self._in_language(key) and (named is None or key in named)
        ]
        pins.sort(key=lambda pin: -pin.score)
        rest: Iterable[RelatedTerm] = ()
        if 0 < len(self.pattern.documents) < self.snapshot.sizes.documents:
            if named is not None:
                rest = self._among(named)
            elif self.settings.raw or self.general or self.translating:
                rest = self._by_score()
            else:
                rest = self._by_confidence()
        return tuple(islice(chain(pins, rest), self.settings.limit))

    def _wanted(self, key: str) -> bool:
        if key.startswith(STATEMENT):
            return False
        if key.startswith(STEM):
            key = term_key(self.snapshot, self.snapshot.label(key))
        is_own = key in self.pinned or self._is_query(key)
        return not is_own and not self.curation.blocks(key) and self._in_language(key)

    def _is_query(self, key: str) -> bool:
        """Whether a term is one of the query's, or only those run together: 余白設定 for 設定 余白."""
        keys = self.query.keys
        return (
            key in keys
            or key == self.query.key
            or (len(key) == len("".join(keys)) and all(map(key.__contains__, keys)))
        )

    def _in_language(self, key: str) -> bool:
        return self.settings.language is None or self.settings.language == language_of(key)

    def _score(self, text: str, pinned: bool = False) -> RelatedTerm:
        other = pattern(self.snapshot, read(self.snapshot, text, as_term=True).keys)
        forward, backward, shared = compare(self.snapshot, self.pattern, other, self.weights)
        everywhere = len(other.documents) == self.snapshot.sizes.documents and not pinned
        return RelatedTerm(text, backward if self.general else forward, 0 if everywhere else shared, pinned)

    def _among(self, named: dict[str, str]) -> list[RelatedTerm]:
        raw, text = self.settings.raw, self.query.text
        keys = [
            key for key in sorted(named) if key and self._wanted(key) and (raw or not is_piece(key, text))
        ]
        scored = (self._score(named[key]) for key in keys)
        kept = [term for term in scored if term.documents >= self.minimum and (raw or term.score > 0)]
        return sorted(kept, key=lambda term: -term.score)

    def _enough(self, documents: int) -> int:
        """How many of so many documents a term must be in. A common query meets many terms by accident."""
        if self.settings.min_documents:
            return self.minimum if documents == len(self.pattern.documents) else 1
        return self.minimum if self.settings.raw else max(self.minimum, isqrt(documents) // 2)

    def _judged(self) -> tuple[Meetings, Floats]:
        """The candidates, and their odds."""
        about = focus(self.snapshot, self.query.keys, self.pattern)
        met = closest_terms(self.snapshot, about.documents, self._enough(len(about.documents)), self.stems)
        return met, odds(self.snapshot, self.query.keys, about, met, self.weights)

    def _by_confidence(self) -> Iterator[RelatedTerm]:
        """Scores are over all of the query's documents, so they are worked out for the chosen terms only."""
        snapshot, (met, sure) = self.snapshot, self._judged()
        places = (sure > 0).nonzero()[0]
        ranking = ranked(snapshot, met.terms.take(places), sure.take(places), _FIRST_STRETCH, places)
        stretches = discounted(ranking, length_factor, self.least / (1 - self.least + 1e-12))
        chosen = self._chosen(met, sure, stretches)
        while some := list(islice(chosen, self.settings.limit)):
            scored = self._scores(met, [term.candidate for term in some])
            for term, (score, shared) in zip(some, scored, strict=True):
                if score > 0 and shared >= self.minimum:
                    yield RelatedTerm(term.label, score, shared, confidence=term.ranked_as.confidence)

    def _scores(self, met: Meetings, terms: list[Candidate]) -> list[tuple[float, int]]:
        """With the shared documents: from the terms' posting lists, or a rare query's own documents."""
        snapshot, documents = self.snapshot, self.pattern.documents
        numbers = met.terms.take([term.place for term in terms])
        if met.overlap.documents < len(documents):
            if len(documents) * _RARE_QUERY > snapshot.sizes.documents:
                return compare_terms(snapshot, self.pattern, [term.key for term in terms], self.weights)
            met = meetings(snapshot, documents, 1, self.stems, numbers)
        places = met.terms.searchsorted(numbers)
        scores = met.scores(self.pattern, self.weights).take(places)
        return list(zip(scores.tolist(), met.shared.take(places).tolist(), strict=True))

    def _by_score(self) -> Iterator[RelatedTerm]:
        snapshot, documents, raw = self.snapshot, self.pattern.documents, self.settings.raw
        judged, their_odds = self._judged()
        among = None if raw or self.translating else judged.terms
        met = meetings(snapshot, documents, self._enough(len(documents)), self.stems, among)
        scores = met.scores(self.pattern, self.weights, backward=self.general)
        sure = np.zeros(len(scores))
        _, here, there = np.intersect1d(met.terms, judged.terms, assume_unique=True, return_indices=True)
        sure[here] = their_odds.take(there)
        usable = (met.counts.documents < snapshot.sizes.documents) & (raw | (scores > 1e-9))
        places = (usable & (sure / (sure + 1) >= self.least)).nonzero()[0]
        stretches = ranked(snapshot, met.terms.take(places), scores.take(places), _FIRST_STRETCH, places)
        if raw:
            for _, key, at in chain.from_iterable(stretches):
                if (own := confidence(sure.item(at), key)) >= self.least and self._wanted(key):
                    yield RelatedTerm(
                        snapshot.label(key), scores.item(at), met.shared.item(at), confidence=own
                    )
            return
        for label, full, ranked_as in self._chosen(met, sure, ((each, len(each)) for each in stretches)):
            yield RelatedTerm(label, scores.item(full.place), full.shared, confidence=ranked_as.confidence)

    def _chosen(
        self, met: Meetings, sure: Floats, stretches: Iterable[tuple[Stretch, int]]
    ) -> Iterator[Chosen]:
        whole, subject = met.are_whole(), met.are_subjects()
        if self.translating:
            whole |= (met.counts.free > 0) | (self.settings.language == "ja")

        def candidate(key: str, at: int) -> Candidate:
            facts = met.shared.item(at), whole.item(at), subject.item(at)
            return Candidate(key, at, *facts, confidence(sure.item(at), key))

        candidates = (([candidate(key, at) for _, key, at in stretch], size) for stretch, size in stretches)
        share = 1.0 if self.translating else SAME_THING_SHARE
        chosen = choose(self.snapshot, self.query, candidates, self._wanted, self.least, share)
        if self.translating:
            return chosen
        return (
            term for term in chosen if not is_same_word(self.snapshot, self.query.key, term.candidate.key)
        )
