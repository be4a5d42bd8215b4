"""The index's running totals, which every commit rewrites."""

from dataclasses import dataclass, field
from typing import NamedTuple

from csm_search.store.counts import Shares
from csm_search.store.transaction import Transaction


class Segment(NamedTuple):
    """The postings of a range of document numbers."""

    id: int
    first: int
    end: int
    postings: int
    removed: int
    """How many of those postings belong to removed documents."""


class Sizes(NamedTuple):
    """Of one document, as `DOCUMENT_SIZES` has it, or summed over many."""

    documents: int = 0
    words: int = 0
    """Content words, those of titles included."""
    title_words: int = 0
    stop_words: int = 0
    sentences: int = 0
    """Those that count."""
    repeated: int = 0
    """The sentences that are set aside, since they count in other documents."""
    postings: int = 0


@dataclass
class Totals:
    stemmer: str
    sizes: Sizes = field(default_factory=Sizes)
    shares: Shares = field(default_factory=Shares)
    next_document: int = 0
    next_term: int = 1
    """No term has the number 0, which ends a sentence in a row."""
    keys: int = 0
    """Those in the vocabulary now."""
    next_segment: int = 0
    segments: list[Segment] = field(default_factory=list)

    @classmethod
    def load(cls, txn: Transaction) -> "Totals":
        totals = cls(**txn.value("totals"))
        totals.sizes, totals.shares = Sizes(*totals.sizes), Shares(*totals.shares)
        totals.segments = [Segment(*fields) for fields in totals.segments]
        return totals

    def save(self, txn: Transaction) -> None:
        txn.set_value("totals", vars(self))
