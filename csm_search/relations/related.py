"""The terms most related to a query."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain, islice
from typing import Literal

from csm_search.errors import InputError
from csm_search.relations.cleaning import Entry, Scored, clean, is_piece
from csm_search.relations.csm import Weighting, Weights, csm, weights_for
from csm_search.relations.curation import Curation
from csm_search.relations.overlap import overlap
from csm_search.relations.query import Pattern, pattern, query_keys, term_key, topic_keys
from csm_search.relations.ranking import ranked
from csm_search.relations.similarity import compare, moments
from csm_search.store.columns import frequency
from csm_search.store.snapshot import Snapshot
from csm_search.text.japanese import HAS_LETTER

Language = Literal["en", "ja"]
Direction = Literal["specific", "general"]

# Lists up to this length are beginnings of one and the same list.
_USUAL_LIMIT = 10


@dataclass(frozen=True, slots=True)
class RelatedTerm:
    term: str
    score: float
    documents: int
    """How many documents it shares with the query."""
    pinned: bool = False


@dataclass(frozen=True, slots=True)
class RelatedSettings:
    limit: int = 10
    weighted: Weighting = True
    raw: bool = False
    min_documents: int | None = None
    language: Language | None = None
    direction: Direction | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.limit, int) or self.limit < 0:
            raise InputError(f"limit must be 0 or more, not {self.limit!r}")
        if self.min_documents is not None and self.min_documents < 1:
            raise InputError(f"min_documents must be 1 or more, not {self.min_documents}")
        if self.language not in (None, "en", "ja"):
            raise InputError(f"language must be 'en' or 'ja', not {self.language!r}")
        if self.direction not in (None, "specific", "general"):
            raise InputError(f"direction must be 'specific' or 'general', not {self.direction!r}")


def default_minimum(documents: int) -> int:
    """The shared documents below which a pair is taken for an accident."""
    return 1 if documents < 100 else 2 if documents < 2000 else 3


def language_of(key: str) -> Language:
    return "ja" if not key.isascii() and HAS_LETTER.search(key) else "en"


def related(
    snapshot: Snapshot, query: str, settings: RelatedSettings, candidates: Iterable[str] | None = None
) -> tuple[RelatedTerm, ...]:
    return _Query(snapshot, query, settings).answer(candidates)


class _Query:
    def __init__(self, snapshot: Snapshot, text: str, settings: RelatedSettings) -> None:
        self.snapshot, self.settings = snapshot, settings
        self.weights: Weights = weights_for(snapshot, settings.weighted)
        self.keys = topic_keys(snapshot, text)
        self.pattern = pattern(snapshot, self.keys)
        usual = default_minimum(snapshot.totals.documents)
        if not settings.raw and 0 < len(self.pattern.documents) <= usual:
            # A compound this rare says less than its words together do.
            apart = pattern(snapshot, query_keys(snapshot, text, compounds=False))
            self.pattern = max(self.pattern, apart, key=lambda option: len(option.documents))
        self.minimum = settings.min_documents or min(usual, max(2, len(self.pattern.documents)))
        self.curation = Curation(snapshot, self.keys, text)
        self.translating = settings.language is not None and settings.language != language_of(
            "".join(self.keys)
        )
        self.general = settings.direction == "general" or (settings.direction is None and self.translating)

    def answer(self, candidates: Iterable[str] | None) -> tuple[RelatedTerm, ...]:
        pinned = {} if self.settings.raw else self.curation.pinned
        named = None if candidates is None else {term_key(self.snapshot, text): text for text in candidates}
        pins = [
            self._score(text, pinned=True)
            for key, text in pinned.items()
            if self._in_language(key) and (named is None or key in named)
        ]
        pins.sort(key=lambda pin: -pin.score)

        def wanted(key: str) -> bool:
            if key in pinned or self.curation.blocks(key) or self._is_query(key):
                return False
            return self._in_language(key)

        rest: Iterable[RelatedTerm] = ()
        if 0 < len(self.pattern.documents) < self.snapshot.totals.documents:
            rest = self._best(wanted) if named is None else self._among(named, wanted)
        return tuple(islice(chain(pins, rest), self.settings.limit))

    def _is_query(self, key: str) -> bool:
        """Whether a term is one of the query's, or only those run together: 余白設定 for 余白の設定."""
        if key in self.keys:
            return True
        if len(self.keys) == 1 or not all(part in key for part in self.keys):
            return False
        for part in self.keys:
            key = key.replace(part, "", 1)
        return key.split() in ([], ["の"], ["of"])

    def _in_language(self, key: str) -> bool:
        return self.settings.language is None or self.settings.language == language_of(key)

    def _score(self, text: str, pinned: bool = False) -> RelatedTerm:
        other: Pattern = pattern(self.snapshot, topic_keys(self.snapshot, text))
        forward, backward, shared = compare(self.snapshot, self.pattern, other, self.weights)
        everywhere = len(other.documents) == self.snapshot.totals.documents and not pinned
        return RelatedTerm(text, backward if self.general else forward, 0 if everywhere else shared, pinned)

    def _among(self, named: dict[str, str], wanted: Callable[[str], bool]) -> list[RelatedTerm]:
        raw, asked = self.settings.raw, "\n".join(self.keys)
        keys = [key for key in sorted(named) if key and wanted(key) and (raw or not is_piece(key, asked))]
        scored = (self._score(named[key]) for key in keys)
        kept = [term for term in scored if term.documents >= self.minimum and (raw or term.score > 0)]
        return sorted(kept, key=lambda term: -term.score)

    def _best(self, wanted: Callable[[str], bool]) -> list[RelatedTerm]:
        snapshot, settings = self.snapshot, self.settings
        if settings.raw:
            terms, scores, shared, *_ = self._scored(self.minimum)
            ranking = chain.from_iterable(ranked(snapshot, terms, scores, settings.limit + len(self.keys)))
            entries = (Entry(loss, key, shared.item(place)) for loss, key, place in ranking if wanted(key))
            best = list(islice(entries, settings.limit))
        else:
            size = max(settings.limit, _USUAL_LIMIT)
            # A common query meets many terms by accident, so ask for more, as long as that fills the list.
            ample = settings.min_documents or max(self.minimum, math.isqrt(len(self.pattern.documents)) // 2)
            best = clean(snapshot, self._scored(ample), self.keys, wanted, size, self.translating)
            if len(best) < size and ample > self.minimum:
                best = clean(snapshot, self._scored(self.minimum), self.keys, wanted, size, self.translating)
        return [
            RelatedTerm(snapshot.label(key), -loss, shared) for loss, key, shared in best[: settings.limit]
        ]

    def _scored(self, minimum: int) -> Scored:
        snapshot, weights, size = self.snapshot, self.weights, self.snapshot.totals.documents
        documents, frequencies = self.pattern
        terms, product, shared, free = overlap(snapshot, documents, weights.of(frequencies), weights, minimum)
        counts = snapshot.counts(terms)
        (f_sum, f_squares), (t_sum, t_squares) = moments(self.pattern, weights), weights.moments(counts)
        if self.general:
            scores = csm(size, product, t_sum, f_sum, f_squares)
        else:
            scores = csm(size, product, f_sum, t_sum, t_squares)
        scored = Scored(terms, scores, shared, free, counts)
        if max(snapshot.totals.ceilings) < size:
            return scored
        somewhere_absent = frequency(counts) < size
        return Scored._make(array[somewhere_absent] for array in scored)
