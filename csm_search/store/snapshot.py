"""What queries read: one commit of the index, whole or under a filter."""

from collections.abc import Iterable

import numpy as np

from csm_search.arrays import Mask, Numbers
from csm_search.documents import Document
from csm_search.scope import EVERYTHING, Scope
from csm_search.store import postings, records, rows, vocabulary
from csm_search.store.cache import Memo, remembered
from csm_search.store.columns import DOCUMENT_SIZES, TERM_COUNTS
from csm_search.store.counts import Counts, holders
from csm_search.store.postings import NOWHERE, Postings
from csm_search.store.rows import Entries, Row
from csm_search.store.selection import Selection
from csm_search.store.totals import Sizes, Totals
from csm_search.store.transaction import Transaction
from csm_search.text.term_list import TermList, term_list

PLAIN_COUNTS = "plain counts"
_SCOPES_KEPT = 16

_totals = remembered()(Totals.load)


@remembered(_SCOPES_KEPT)
def _selection(txn: Transaction, scope: Scope) -> Selection:
    return Selection(txn, _totals(txn), scope)


@remembered()
def _listed(txn: Transaction) -> TermList:
    return term_list(Snapshot(txn).term_list())


class Snapshot:
    """Under a scope, every answer is that of the documents in it.

    Terms and documents are numbers here. The numbers depend on history: never break a tie by them.
    What the methods return is copied, and stays valid after the snapshot.
    """

    __slots__ = ("_selection", "memo", "sizes", "totals", "txn")

    def __init__(self, txn: Transaction, scope: Scope = EVERYTHING) -> None:
        self.txn = txn
        self.totals: Totals = _totals(txn)
        self.memo: Memo = txn.memo
        """What `remembered` functions keep."""
        self._selection: Selection | None = None
        if scope is not EVERYTHING and scope != EVERYTHING:
            self._selection = _selection(txn, scope)
            self.memo = self._selection.memo
        self.sizes: Sizes = self._selection.sizes if self._selection else self.totals.sizes
        """`sizes.documents` is the formulas' n."""

    @property
    def in_scope(self) -> Mask | None:
        """Whether each document number is. None if there is no filter."""
        return self._selection.mask if self._selection else None

    @property
    def weights(self) -> tuple[float, float]:
        """The CSM weights of a term that a document holds once, and twice."""
        return (self._selection.shares(self.txn) if self._selection else self.totals.shares).weights

    # Terms

    def term(self, key: str) -> int | None:
        """The number of a key that some document holds."""
        if self._selection and not len(self.postings(key).documents):
            return None
        return vocabulary.number_of(self.txn, key)

    def keys(self, terms: Numbers) -> list[str]:
        return vocabulary.keys_of(self.txn, terms)

    @remembered(50_000)
    def label(self, key: str) -> str:
        """How the corpus spells a key that it holds."""
        return self.spellings(key)[0]

    def spellings(self, key: str) -> list[str]:
        return vocabulary.spellings_of(self.txn, key, lambda numbers: holders(self._table(numbers)))

    def counts(self, terms: Numbers) -> Counts:
        return Counts.of(self._table(terms))

    def _table(self, terms: Numbers) -> Numbers:
        if self._selection:
            return self._selection.counts(self.txn, terms)
        return TERM_COUNTS.look_up(self.txn, terms, self.totals.next_term)

    def counts_of(self, keys: Iterable[str]) -> Counts:
        """All 0 for a key that no document holds."""
        return self.counts(self._numbers(keys))

    def _numbers(self, keys: Iterable[str]) -> Numbers:
        return np.array([vocabulary.number_of(self.txn, key) or 0 for key in keys], np.intp)

    def holding(self, keys: Iterable[str]) -> list[int]:
        """How many documents hold each key, in their own text or not."""
        return list(holders(self._table(self._numbers(keys))).tolist())

    def frequent(self, min_documents: int) -> tuple[Numbers, Counts]:
        """The numbers that so many documents hold, search's keys and spellings among them."""
        least = max(min_documents, 1)
        if self._selection:
            terms = self._selection.terms(self.txn)
            table = self._table(terms)
            enough = holders(table) >= least
            return terms[enough], Counts.of(table[enough])
        parts = TERM_COUNTS.scan(self.txn, self.totals.next_term)
        terms = np.concatenate([np.flatnonzero(holders(table) >= least) + start for start, table in parts])
        return terms, self.counts(terms)

    def postings(self, key: str) -> Postings:
        if (term := vocabulary.number_of(self.txn, key)) is None:
            return NOWHERE
        found = postings.read(self.txn, self.totals, term)
        return self._selection.narrowed(found, term) if self._selection else found

    # Documents

    def documents(self) -> Numbers:
        """Ascending."""
        if self._selection:
            return self._selection.mask.nonzero()[0]
        return np.flatnonzero(DOCUMENT_SIZES.all(self.txn, self.totals.next_document)[:, 0])

    def _rows(self, documents: Numbers, row: Row) -> Entries:
        return (self._selection.rows_of if self._selection else rows.read)(self.txn, documents, row)

    def terms_in(self, documents: Numbers) -> Entries:
        return self._rows(documents, Row.TERMS)

    def stems_in(self, documents: Numbers) -> Entries:
        """The keys that are no terms. Those that are `free` are the stems of content words in an alphabet."""
        return self._rows(documents, Row.OTHERS)

    def sentences_in(self, documents: Numbers) -> Entries:
        """The terms of each sentence that counts, with a 0 after each sentence."""
        return self._rows(documents, Row.SENTENCES)

    def digests_in(self, documents: Numbers) -> Entries:
        """Equal sentences have equal `values`. Those that are set aside are among them."""
        return rows.read(self.txn, documents, Row.DIGESTS)

    def sizes_of(self, documents: Numbers) -> Sizes:
        """With an array in each field."""
        table = DOCUMENT_SIZES.look_up(self.txn, documents, self.totals.next_document)
        return Sizes._make(table.T[:-1].astype(np.int64))

    def head(self, document: int) -> records.Head:
        return records.head(self.txn, document)

    def document(self, document: int) -> Document:
        return records.document(self.txn, document)

    def number(self, document_id: str) -> int | None:
        entry = records.find(self.txn, document_id)
        return entry.number if entry and (not self._selection or self._selection.mask[entry.number]) else None

    def sections(self, page_id: str) -> list[int]:
        """The documents whose ids are this one with an anchor."""
        found = records.numbers_from(self.txn, page_id + "#")
        return [number for number in found if not self._selection or self._selection.mask[number]]

    # Settings

    def term_list(self) -> tuple[str, ...]:
        return tuple(self.txn.value("terms") or ())

    def listed(self) -> TermList:
        return _listed(self.txn)

    def has_plain_counts(self) -> bool:
        """Whether repeated text counts in every document, as in the paper."""
        return bool(self.txn.value(PLAIN_COUNTS))
