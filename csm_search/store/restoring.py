"""Under a filter, a repeated sentence counts in its first holders in scope, though others come first."""

import numpy as np

from csm_search.arrays import Mask, Numbers, grouped, ranges, tally
from csm_search.store import postings, repeats, rows
from csm_search.store.postings import Postings
from csm_search.store.rows import Entries, Row
from csm_search.store.transaction import Transaction


class Restored:
    """The sentences that the index has set aside and a scope takes back, as changes to rows and postings."""

    def __init__(self, txn: Transaction, in_scope: Mask, outside: Numbers, repeated: Numbers) -> None:
        """`outside` are the other live documents. `repeated` is how many sentences each has set aside."""
        documents = (in_scope & (repeated > 0)).nonzero()[0]
        digests, sizes = rows.read(txn, documents, Row.DIGESTS)
        digests = digests.take(ranges(sizes.cumsum() - repeated[documents], repeated[documents]))
        holder, asked = documents.repeat(repeated[documents]), set(digests.tolist())
        if len(outside) < len(asked):  # quicker than asking, and only a sentence of theirs can come back
            asked.intersection_update(rows.read(txn, outside, Row.DIGESTS).values.tolist())
        back = {(digest, n) for digest in asked for n in repeats.first_in_scope(txn, digest, in_scope)}
        pairs = zip(digests.tolist(), holder.tolist(), strict=True)
        is_back = np.fromiter(map(back.__contains__, pairs), np.bool_)
        self.count = int(is_back.sum())
        self.documents = tally(holder[is_back])[0]
        """Those that take a sentence back."""

        is_changed = np.isin(holder, self.documents)
        values = rows.read(txn, self.documents, Row.ASIDE).values
        sentence = (values == 0).cumsum() - (values == 0)
        kept = is_back[is_changed].take(sentence)
        found, holder = Entries(values[kept], sizes), holder[is_changed].take(sentence[kept])

        # A sentence's row has no nested terms, and a sentence without a term is in no row.
        is_term = (found.values > 0) & ~found.is_nested
        in_row = is_term | ((found.values == 0) & np.isin(sentence[kept], sentence[kept][is_term]))
        self._sentence_values, self._sentence_holders = found.term[in_row], holder[in_row]
        self.sentences = len(self._sentence_values) - int(is_term.sum())

        gained = _pairs(holder, found.term)
        order, starts = grouped(gained)
        self._pairs = gained.take(order.take(starts))
        self._frequency = np.add.reduceat(found.frequency.take(order), starts)
        self._free = np.logical_or.reduceat(found.free.take(order), starts)

    def _gains(self, documents: Numbers, terms: Numbers) -> tuple[Numbers, Mask]:
        """How much more often each document has its term, and whether it now stands free."""
        pairs = _pairs(documents, terms)
        at = self._pairs.searchsorted(pairs, "right") - 1
        is_there = self._pairs.take(at) == pairs
        return self._frequency.take(at) * is_there, self._free.take(at) & is_there

    def in_rows(self, stored: Entries, documents: Numbers, row: Row) -> Entries:
        """Some documents' rows of one kind, with their restored sentences."""
        if row is Row.SENTENCES:
            first, end = (self._sentence_holders.searchsorted(documents + after) for after in (0, 1))
            more = self._sentence_values.take(ranges(first, end - first))
            values = np.insert(stored.values, stored.sizes.cumsum().repeat(end - first), more)
            return Entries(values, stored.sizes + end - first)
        changed = np.isin(documents, self.documents)
        at = ranges((stored.sizes.cumsum() - stored.sizes)[changed], stored.sizes[changed])
        old = Entries(stored.values.take(at), stored.sizes[changed])
        more, free = self._gains(documents[changed].repeat(old.sizes), old.term)
        values = stored.values.copy()
        values[at] = rows.packed(old.term, np.minimum(old.frequency + more, 3), old.free | free, old.in_title)
        return Entries(values, stored.sizes)

    def in_postings(self, stored: Postings, term: int) -> Postings:
        own = np.minimum(stored.own + self._gains(stored.documents, np.array(term))[0], 3)
        return Postings(stored.documents, postings.packed(stored.frequencies, own, stored.in_title))


def _pairs(documents: Numbers, terms: Numbers) -> Numbers:
    return np.asarray(documents.astype(np.int64) << 32 | terms)
