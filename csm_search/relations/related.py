"""The terms most related to a query."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from math import isqrt
from typing import Literal

from csm_search.arrays import Floats
from csm_search.errors import InputError
from csm_search.limits import check_count, check_share
from csm_search.relations.choosing import SAME_THING_SHARE, Candidate, choose
from csm_search.relations.confidence import FREE_SHARE, MIN_CONFIDENCE, confidence, stands_free
from csm_search.relations.csm import Weighting, weights_for
from csm_search.relations.curation import curation_for
from csm_search.relations.evidence import InDocuments, focus, in_documents, sentences_of
from csm_search.relations.query import default_minimum, pattern, read, term_key
from csm_search.relations.ranking import ranked
from csm_search.relations.similarity import compare
from csm_search.store.snapshot import Snapshot
from csm_search.text.identity import is_piece
from csm_search.text.japanese import HAS_LETTER
from csm_search.text.words import STEM

Language = Literal["en", "ja"]
Direction = Literal["specific", "general"]

HANDFUL = 40
"""With fewer documents in the whole index nothing can be certain, and a list shows its best guesses."""
_FIRST_STRETCH = 50
_REPEATED_SHARE = 0.1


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
            rest = self._best() if named is None else self._among(named)
        return tuple(islice(chain(pins, rest), self.settings.limit))

    def _wanted(self, key: str) -> bool:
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
        return self.settings.language in (None, language_of(key))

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

    def _best(self) -> Iterator[RelatedTerm]:
        snapshot, settings, keys = self.snapshot, self.settings, self.query.keys
        by_score = settings.raw or self.general or self.translating
        used = self.pattern if by_score or settings.min_documents else focus(snapshot, keys, self.pattern)
        # A common query meets many terms by accident.
        ample = self.minimum if settings.raw else max(self.minimum, isqrt(len(used.documents)) // 2)
        # A translation may be a verb or an adjective.
        stems = self.translating and settings.language == "en"
        met = in_documents(snapshot, keys, used, self.weights, settings.min_documents or ample, stems)
        scores = met.backward if self.general else met.forward
        sure = confidence(snapshot, met, sentences_of(snapshot, keys, used.documents))
        if settings.raw:
            places = (met.counts.documents < snapshot.sizes.documents).nonzero()[0]
            parts = ranked(snapshot, met.terms.take(places), scores.take(places), _FIRST_STRETCH, places)
            found = ((key, at, at) for _, key, at in chain.from_iterable(parts) if self._wanted(key))
        else:
            stretches = self._stretches(met, len(used.documents), scores if by_score else sure, scores, sure)
            share = 1.0 if self.translating else SAME_THING_SHARE
            chosen = choose(snapshot, self.query, stretches, self._wanted, settings.limit, share)
            found = ((term.candidate.key, term.candidate.place, term.ranked_as.place) for term in chosen)
        for key, place, rank in found:
            score, shared = scores.item(place), met.shared.item(place)
            if used is not self.pattern:
                score, _, shared = compare(snapshot, self.pattern, pattern(snapshot, [key]), self.weights)
            yield RelatedTerm(snapshot.label(key), score, shared, False, sure.item(rank))

    def _stretches(
        self, met: InDocuments, documents: int, order: Floats, scores: Floats, sure: Floats
    ) -> Iterator[list[Candidate]]:
        least = self.settings.min_confidence
        if least is None:
            least = (
                0 if self.snapshot.totals.sizes.documents < HANDFUL or self.translating else MIN_CONFIDENCE
            )
        whole = (stands_free(met.counts) & (met.free >= FREE_SHARE * met.shared)) | (
            self.translating & ((met.counts.free > 0) | (self.settings.language == "ja"))
        )
        related = (scores > 1e-9) & (met.counts.documents < self.snapshot.sizes.documents)
        places = (related & (sure >= least) & (whole | (met.counts.free == 0))).nonzero()[0]
        repeats = met.counts.twice + met.counts.more >= _REPEATED_SHARE * met.counts.documents
        subject = (met.counts.titles > 0) | repeats | (met.shared == documents)
        for stretch in ranked(
            self.snapshot, met.terms.take(places), order.take(places), _FIRST_STRETCH, places
        ):
            yield [
                Candidate(key, at, met.shared.item(at), whole.item(at), subject.item(at))
                for _, key, at in stretch
            ]
