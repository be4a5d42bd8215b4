"""The documents in a scope, and their counts."""

from collections.abc import Iterable
from itertools import islice
from typing import Literal

import numpy as np

from csm_search.arrays import Numbers, tally
from csm_search.errors import InputError
from csm_search.scope import Scope
from csm_search.store import counts, fields, postings, records, rows, vocabulary
from csm_search.store.cache import Memo
from csm_search.store.columns import DOCUMENT_SIZES, TERM_COUNTS
from csm_search.store.counts import Shares, Tally
from csm_search.store.postings import Postings
from csm_search.store.restoring import Restored
from csm_search.store.rows import Entries, Row
from csm_search.store.totals import Sizes, Totals
from csm_search.store.transaction import Transaction
from csm_search.text.words import FIELD

_FIELDS_NAMED = 30

_Part = Literal["scope", "lost", "restored"]
"""The rows in scope; the index's rows that the scope lacks or changes; and the changed rows."""


class Selection:
    def __init__(self, txn: Transaction, totals: Totals, scope: Scope) -> None:
        table = DOCUMENT_SIZES.all(txn, totals.next_document)
        self.mask = table[:, 0] > 0
        """Whether each document number is in scope."""
        days = table[:, -1]
        if scope.since:
            self.mask &= days >= scope.since.toordinal()
        if scope.until:
            self.mask &= (days > 0) & (days <= scope.until.toordinal())
        if scope.ids is not None:
            self._keep_only([entry.number for name in scope.ids if (entry := records.find(txn, name))])
        for name, values in scope.where:
            if totals.sizes.documents and not any(fields.keys_from(txn, fields.prefix(name))):
                raise InputError(f"no document has the field {name!r}. {self._fields(txn, totals)}")
            self._keep_only(_holders(txn, totals, (fields.key(name, value) for value in values)))
        self._outside = np.flatnonzero((table[:, 0] > 0) & ~self.mask)
        repeated = table[:, Sizes._fields.index("repeated")].astype(np.intp)
        self._restored = back = Restored(txn, self.mask, self._outside, repeated)
        sizes = Sizes._make(table[self.mask, :-1].sum(axis=0).tolist())
        self.sizes = sizes._replace(
            sentences=sizes.sentences + back.sentences,
            repeated=sizes.repeated - back.count,
        )
        self.memo: Memo = {}
        """What `remembered` functions keep for this scope."""
        self._next_term = totals.next_term
        self._tallies: dict[tuple[Row, str], Tally] = {}
        self._shares: Shares | None = None

    def _fields(self, txn: Transaction, totals: Totals) -> str:
        """Name the fields of the documents that are in scope so far, and so give away no others."""
        known = (
            name
            for name in fields.names(txn)
            if any(
                self.mask[_holders(txn, totals, [key])].any()
                for key in fields.keys_from(txn, f"{FIELD}{name}\t")
            )
        )
        named = ", ".join(islice(known, _FIELDS_NAMED))
        return f"There are: {named}" if named else "There are none"

    def rows_of(self, txn: Transaction, documents: Numbers, row: Row) -> Entries:
        stored = rows.read(txn, documents, row)
        return self._restored.in_rows(stored, documents, row) if self._restored.count else stored

    def narrowed(self, found: Postings, term: int) -> Postings:
        found = found.select(self.mask.take(found.documents))
        return self._restored.in_postings(found, term) if self._restored.count else found

    def _keep_only(self, documents: Numbers | list[int]) -> None:
        wanted = np.zeros(len(self.mask), np.bool_)
        wanted[documents] = True
        self.mask &= wanted

    def _tally(self, txn: Transaction, row: Row, part: _Part) -> Tally:
        """One pass over some documents' rows of one kind, when it is first needed."""
        if (row, part) not in self._tallies:
            changed = self._restored.documents
            if part == "scope":
                entries = self.rows_of(txn, self.mask.nonzero()[0], row)
            elif part == "lost":
                entries = rows.read(txn, np.append(self._outside, changed), row)
            else:
                entries = self.rows_of(txn, changed, row)
            self._tallies[row, part] = Tally(*tally(entries.values))
        return self._tallies[row, part]

    def _count(self, txn: Transaction, terms: Numbers, part: _Part) -> Numbers:
        table = counts.count(terms, self._tally(txn, Row.TERMS, part), self._tally(txn, Row.SENTENCES, part))
        if len(others := np.flatnonzero(~table.any(axis=1))):
            table[others] = counts.count(terms.take(others), self._tally(txn, Row.OTHERS, part))
        return table

    def counts(self, txn: Transaction, terms: Numbers) -> Numbers:
        """A row of `Counts` for each. Most of an index is counted as the whole, less the rest."""
        if self.sizes.documents <= 3 * len(self._outside):
            return self._count(txn, terms, "scope")
        whole = TERM_COUNTS.look_up(txn, terms, self._next_term)
        return np.asarray(whole - self._count(txn, terms, "lost") + self._count(txn, terms, "restored"))

    def terms(self, txn: Transaction) -> Numbers:
        """The numbers that some document in scope holds."""
        return np.append(*(self._tally(txn, row, "scope").terms() for row in (Row.TERMS, Row.OTHERS)))

    def shares(self, txn: Transaction) -> Shares:
        if self._shares is None:
            self._shares = Shares().plus(self._tally(txn, Row.TERMS, "scope").by_frequency())
        return self._shares


def _holders(txn: Transaction, totals: Totals, keys: Iterable[str]) -> Numbers:
    terms = filter(None, (vocabulary.number_of(txn, key) for key in keys))
    return np.concatenate([np.empty(0, np.intp), *(postings.read(txn, totals, t).documents for t in terms)])
