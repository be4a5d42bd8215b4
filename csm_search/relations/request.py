"""What a call to `related` asks for: its settings, its query, and which terms it allows."""

from dataclasses import dataclass
from functools import cache
from math import isqrt
from typing import Literal

from csm_search.arrays import Numbers
from csm_search.errors import InputError
from csm_search.limits import check_count, check_share
from csm_search.relations.confidence import MIN_CONFIDENCE
from csm_search.relations.csm import Weighting, weights_for
from csm_search.relations.curation import curation_for
from csm_search.relations.overlap import TermTally
from csm_search.relations.patterns import pattern_of
from csm_search.relations.query import default_minimum, read, term_key
from csm_search.store.snapshot import Snapshot
from csm_search.text.japanese import HAS_LETTER
from csm_search.text.words import STATEMENT, STEM

Language = Literal["en", "ja"]
Direction = Literal["specific", "general"]

# In an index of fewer documents few terms reach `MIN_CONFIDENCE`, so a list shows its best guesses.
_SMALL_INDEX = 40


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


class RelatedRequest:
    def __init__(self, snapshot: Snapshot, text: str, settings: RelatedSettings) -> None:
        self.snapshot, self.settings = snapshot, settings
        self.weights = weights_for(snapshot, settings.weighted)
        self.query = read(snapshot, text, as_term=settings.raw)
        self.postings = cache(snapshot.postings)
        self.pattern = pattern_of(map(self.postings, self.query.keys))
        self._curation = curation_for(snapshot, self.query)
        self.pinned = {} if settings.raw else self._curation.pinned

        self.translating = settings.language not in (None, language_of("".join(self.query.keys)))
        self.backward = settings.direction == "general" or (settings.direction is None and self.translating)
        """Whether the score is S(term, query), not S(query, term)."""
        self.stems = self.translating and settings.language == "en"
        """Whether to rank stems in place of terms, since an English translation may be a verb."""

        usual = default_minimum(snapshot.sizes.documents)
        self.min_shared = settings.min_documents or min(usual, max(2, len(self.pattern.documents)))
        shows_all = settings.raw or self.translating or snapshot.totals.sizes.documents < _SMALL_INDEX
        default = 0 if shows_all else MIN_CONFIDENCE
        self.min_confidence = default if settings.min_confidence is None else settings.min_confidence

    def tally(self, documents: Numbers) -> TermTally:
        """The terms that enough of these documents hold. They are all of the query's, or a sample."""
        minimum = self.min_shared
        if self.settings.min_documents:
            if len(documents) < len(self.pattern.documents):
                minimum = 1  # the caller's minimum applies to all the documents, and is checked later
        elif not self.settings.raw:
            minimum = max(minimum, isqrt(len(documents)) // 2)  # many documents share many terms by chance
        read_rows = self.snapshot.stems_in if self.stems else self.snapshot.terms_in
        return TermTally(read_rows(documents), minimum)

    def allows(self, key: str) -> bool:
        """Whether a term may be ranked: it is in the language, and is not the query, pinned or blocked."""
        if key.startswith(STATEMENT):
            return False
        if key.startswith(STEM):
            key = term_key(self.snapshot, self.snapshot.label(key))
        is_excluded = key in self.pinned or self._is_query(key) or self._curation.blocks(key)
        return not is_excluded and self.in_language(key)

    def in_language(self, key: str) -> bool:
        return self.settings.language is None or self.settings.language == language_of(key)

    def _is_query(self, key: str) -> bool:
        """Whether a term is one of the query's, or only those run together: 余白設定 for 設定 余白."""
        keys = self.query.keys
        if key in keys or key == self.query.key:
            return True
        return len(key) == len("".join(keys)) and all(part in key for part in keys)
