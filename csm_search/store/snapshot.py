"""What queries read: one commit of the index."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from csm_search.arrays import Numbers
from csm_search.documents import Document
from csm_search.store import postings, records, vocabulary
from csm_search.store.columns import DOCUMENT_LENGTHS, TERM_COUNTS, frequency
from csm_search.store.totals import Totals
from csm_search.store.transaction import Transaction
from csm_search.text.term_list import term_list


class Snapshot:
    """Terms and documents are numbers here. The numbers depend on history: never break a tie by them.

    What the methods return is copied, and stays valid after the snapshot.
    """

    __slots__ = ("totals", "txn")

    def __init__(self, txn: Transaction) -> None:
        self.txn = txn
        self.totals: Totals = txn.memo.get("totals") or txn.memo.setdefault("totals", Totals.load(txn))

    def term(self, key: str) -> int | None:
        """The number of a term that some live document holds."""
        return vocabulary.number_of(self.txn, key)

    def keys(self, terms: Numbers) -> list[str]:
        return vocabulary.keys_of(self.txn, terms)

    def label(self, key: str) -> str:
        """How the corpus spells a term that it holds."""
        return self.spellings(key)[0]

    def spellings(self, key: str) -> list[str]:
        return vocabulary.spellings_of(self.txn, key)

    def counts(self, terms: Numbers) -> NDArray[np.uint32]:
        """For each term, the documents with it once, twice and more often, and those where it stands free."""
        return TERM_COUNTS.look_up(self.txn, terms, self.totals.next_term)

    def holding(self, keys: Iterable[str]) -> list[int]:
        """How many documents hold each key."""
        terms = [self.term(key) for key in keys]
        held = np.array([term for term in terms if term is not None], np.intp)
        counts = iter(frequency(self.counts(held)).tolist() if len(held) else ())
        return [0 if term is None else next(counts) for term in terms]

    def all_counts(self) -> NDArray[np.uint32]:
        """`counts` for every number, search-only terms and spellings among them."""
        return TERM_COUNTS.all(self.txn, self.totals.next_term)

    def postings(self, term: int) -> tuple[NDArray[np.intp], NDArray[np.uint16]]:
        """The documents that hold a term, ascending, and its frequency in each."""
        return postings.read(self.txn, self.totals, term)

    def lengths(self, documents: Numbers) -> NDArray[np.uint32]:
        """The indexed words, compounds apart, in each of these live documents."""
        return DOCUMENT_LENGTHS.get(self.txn, documents)[:, 0] - np.uint32(1)

    def documents(self) -> NDArray[np.intp]:
        """The live documents, ascending."""
        return np.flatnonzero(DOCUMENT_LENGTHS.all(self.txn, self.totals.next_document))

    def head(self, document: int) -> records.Head:
        return records.head(self.txn, document)

    def document(self, document: int) -> Document:
        return records.document(self.txn, document)

    def number(self, document_id: str) -> int | None:
        entry = records.find(self.txn, document_id)
        return None if entry is None else entry.number

    def listed_keys(self) -> set[str]:
        """The keys of the user's term list."""
        memo = self.txn.memo
        if "listed" not in memo:
            memo["listed"] = term_list(self.term_list()).keys
        keys: set[str] = memo["listed"]
        return keys

    def term_list(self) -> tuple[str, ...]:
        memo = self.txn.memo
        if "terms" not in memo:
            memo["terms"] = tuple(self.txn.value("terms") or ())
        listed: tuple[str, ...] = memo["terms"]
        return listed
