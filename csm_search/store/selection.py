"""The documents in a scope, and their counts."""

from typing import NamedTuple

import numpy as np

from csm_search.arrays import Numbers
from csm_search.errors import InputError
from csm_search.scope import Scope
from csm_search.store import counts, fields, postings, records, rows, vocabulary
from csm_search.store.columns import DOCUMENT_SIZES
from csm_search.store.counts import Shares
from csm_search.store.rows import Row
from csm_search.store.totals import Sizes, Totals
from csm_search.store.transaction import Transaction


class Counted(NamedTuple):
    terms: Numbers
    """Ascending, from a 0 that stands for the terms that are not there."""
    table: Numbers
    shares: Shares

    def look_up(self, terms: Numbers) -> Numbers:
        places = self.terms.searchsorted(terms, "right") - 1
        places[self.terms.take(places) != terms] = 0
        return np.take(self.table, places, axis=0)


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
        for name, values in scope.where:
            self._keep_only(_holders(txn, totals, name, values))
        if scope.ids is not None:
            self._keep_only([entry.number for name in scope.ids if (entry := records.find(txn, name))])
        self.sizes = Sizes._make(table[self.mask, :-1].sum(axis=0).tolist())
        self._counted: Counted | None = None

    def _keep_only(self, documents: Numbers | list[int]) -> None:
        wanted = np.zeros(len(self.mask), np.bool_)
        wanted[documents] = True
        self.mask &= wanted

    def counted(self, txn: Transaction) -> Counted:
        """One pass over the documents' rows, which search alone does not need."""
        if self._counted is None:
            documents = self.mask.nonzero()[0]
            in_terms, in_sentences, in_others = (
                rows.read(txn, documents, row).values for row in (Row.TERMS, Row.SENTENCES, Row.OTHERS)
            )
            (terms, table), (others, other_table) = (
                counts.count(in_terms, in_sentences),
                counts.count(in_others),
            )
            every = np.concatenate(([0], terms, others))
            order = every.argsort(kind="stable")
            whole = np.concatenate(
                (np.zeros((1, table.shape[1])), table, other_table), dtype=np.uint32, casting="unsafe"
            )
            self._counted = Counted(every.take(order), whole.take(order, axis=0), Shares().plus(table))
        return self._counted


def _holders(txn: Transaction, totals: Totals, name: str, values: tuple[str, ...]) -> Numbers:
    if totals.sizes.documents and not any(fields.keys_from(txn, fields.prefix(name))):
        known = ", ".join(fields.names(txn))
        raise InputError(
            f"no document has the field {name!r}. " + (f"There are: {known}" if known else "None has any")
        )
    terms = filter(None, (vocabulary.number_of(txn, fields.key(name, value)) for value in values))
    return np.concatenate(
        [np.empty(0, np.intp), *(postings.read(txn, totals, term).documents for term in terms)]
    )
