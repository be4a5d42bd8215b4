"""Add and remove documents within one transaction, keeping every count exact."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from csm_search.store import descriptions, postings, records, sources, vocabulary
from csm_search.store.batch import Batch, SourceEnd
from csm_search.store.codecs import Numbers
from csm_search.store.columns import DOCUMENT_LENGTHS, FREE, TERM_COUNTS
from csm_search.store.rows import CANDIDATES, OTHERS, SPELLINGS
from csm_search.store.sources import SourceRecord, source_key
from csm_search.store.totals import Totals
from csm_search.store.transaction import Transaction
from csm_search.text.words import SEARCH_ONLY


def count_change(term: Numbers, group: Numbers, with_free: bool) -> tuple[Numbers, Numbers]:
    """The distinct terms among row entries, and what those entries put into each one's counts."""
    codes = np.sort(term.astype(np.int64, copy=False) << 3 | group)
    starts = np.flatnonzero(np.diff(codes, prepend=-1))
    sizes, codes = np.diff(starts, append=len(codes)), codes[starts]
    is_first = np.diff(codes >> 3, prepend=-1) > 0
    by_group = np.zeros((np.count_nonzero(is_first), 6), np.int64)
    by_group[np.cumsum(is_first) - 1, codes & 7] = sizes
    change = np.zeros((len(by_group), 4), np.int64)
    change[:, :FREE] = by_group[:, :3] + by_group[:, 3:]
    if with_free:
        change[:, FREE] = by_group[:, 3] + by_group[:, 4] + by_group[:, 5]
    return codes[is_first] >> 3, change


class Writer:
    """Call `finish` last."""

    def __init__(self, txn: Transaction) -> None:
        self._txn = txn
        self._totals = Totals.load(txn)
        self._sources: dict[bytes, SourceRecord] = {}
        self._emptied: list[Numbers] = []
        self.tally: Counter[str] = Counter()

    def write(self, batch: Batch) -> None:
        """Add a batch's documents in place of any with the same ids, and settle the sources that ended."""
        if batch.documents:
            self._remove({document.head.id for document in batch.documents})
            self._add(batch)
        gone = [document_id for end in batch.ends for document_id in self._settle(end)]
        self.tally["removed"] += len(self._remove(gone))

    def remove(self, ids: Iterable[str]) -> None:
        for entry in self._remove(ids):
            self.tally["removed"] += 1
            # The source no longer matches the index, so it has to be read again.
            self._sources[entry.source].fingerprint = ""

    def finish(self, *, merge_fully: bool = False) -> None:
        if self._emptied:
            # Only now, since a replaced document brings most of its terms back.
            terms = np.unique(np.concatenate(self._emptied))
            vocabulary.drop(self._txn, terms[~TERM_COUNTS.get(self._txn, terms).any(axis=1)])
        postings.tidy(self._txn, self._totals, fully=merge_fully)
        for record in self._sources.values():
            sources.save(self._txn, record)
        self._totals.save(self._txn)

    def _source(self, key: bytes, name: str = "") -> SourceRecord:
        if key not in self._sources:
            self._sources[key] = sources.get(self._txn, key) or SourceRecord(name)
        return self._sources[key]

    def _settle(self, end: SourceEnd) -> list[str]:
        """Record a source's state, and return the ids to remove."""
        record = self._source(source_key(end.name), end.name)
        record.fingerprint, record.given, record.gone = end.fingerprint, len(end.ids), 0
        if end.prune:
            held = (records.head(self._txn, number).id for number in sources.documents(self._txn, end.name))
            return [document_id for document_id in held if document_id not in end.ids]
        # Counted from what was given, since a stream may bring one record to a source that holds a million.
        entries = (records.find(self._txn, document_id) for document_id in end.ids)
        key = source_key(end.name)
        record.gone = record.documents - sum(entry is not None and entry.source == key for entry in entries)
        self.tally["gone"] += record.gone
        return []

    def _add(self, batch: Batch) -> None:
        txn, totals = self._txn, self._totals
        documents, lengths, keys, spellings, row, form, frequency, free = batch.merged()
        numbers = np.arange(len(lengths)) + totals.next_document
        entries = [
            records.Entry(number, new.digest, source_key(new.source))
            for number, new in enumerate(documents, totals.next_document)
        ]
        records.append(txn, entries, [new.head for new in documents], [new.body for new in documents])
        for name, added in Counter(new.source for new in documents).items():
            record = self._source(source_key(name), name)
            record.documents += added
            record.fingerprint = ""
        described = zip(numbers.tolist(), documents, strict=True)
        descriptions.put_documents(txn, [(n, new.descriptions) for n, new in described if new.descriptions])
        DOCUMENT_LENGTHS.add(txn, numbers, lengths[:, None] + 1)
        totals.next_document += len(numbers)
        totals.documents += len(numbers)
        totals.words += int(lengths.sum())

        uses = np.bincount(form, minlength=len(keys))
        terms, spelt = vocabulary.enter(txn, totals, keys, spellings, uses)
        self._emptied += [terms[uses == 0], spelt[(uses == 0) & (spelt >= 0)]]
        term: Numbers = terms.astype(np.uint32)[form]
        postings.append(txn, totals, term, row + np.uint32(numbers[0]), frequency)

        group = (np.minimum(frequency, 3) - 1).astype(np.uint8)
        candidate = (np.fromiter(keys, "S1", len(keys)) != SEARCH_ONLY.encode())[form]
        candidates = row[candidate], (group + 3 * free)[candidate], term[candidate]
        CANDIDATES.append(txn, numbers, *candidates)
        other, respelt = np.flatnonzero(~candidate), np.flatnonzero((spelt >= 0)[form])
        others = (
            np.concatenate((row[other], row[respelt])),
            np.concatenate((group[other], np.full(len(respelt), SPELLINGS, np.uint8))),
            np.concatenate((term[other], spelt[form[respelt]])),
        )
        OTHERS.append(txn, numbers, *others)
        self._count(candidates[1:], others[1:], +1)

    def _remove(self, ids: Iterable[str]) -> list[records.Entry]:
        txn, totals = self._txn, self._totals
        removed = []
        for document_id in ids:
            if (entry := records.find(txn, document_id)) is not None:
                records.delete(txn, document_id, entry)
                self._source(entry.source).documents -= 1
                removed.append(entry)
        every = sorted(entry.number for entry in removed)
        descriptions.delete_documents(txn, every)
        for start in range(0, len(every), 10_000):
            numbers = np.array(every[start : start + 10_000])
            lengths = DOCUMENT_LENGTHS.get(txn, numbers).astype(np.int64)
            DOCUMENT_LENGTHS.add(txn, numbers, -lengths)
            totals.documents -= len(numbers)
            totals.words -= int(lengths.sum()) - len(numbers)
            candidates, others = CANDIDATES.pop(txn, numbers), OTHERS.pop(txn, numbers)
            sizes = candidates.sizes[:, 1:].sum(axis=1) + others.sizes[:, 1 : 1 + SPELLINGS].sum(axis=1)
            postings.forget(totals, numbers, sizes)
            self._count(candidates.postings()[1:], others.postings()[1:], -1)
        return removed

    def _count(self, candidates: tuple[Numbers, Numbers], others: tuple[Numbers, Numbers], sign: int) -> None:
        """Count row entries, given as groups and terms, in or out."""
        terms, change = count_change(candidates[1], candidates[0], True)
        before, after = self._change(terms, change, sign)
        self._totals.raise_ceilings(terms, after)
        self._totals.count_candidates(before, -1)
        self._totals.count_candidates(after, +1)
        group, term = others
        spelling = group == SPELLINGS
        self._change(*count_change(term[spelling], group[spelling], False), sign)
        before, after = self._change(*count_change(term[~spelling], group[~spelling], False), sign)
        self._totals.search_only += int(after.any(axis=1).sum() - before.any(axis=1).sum())

    def _change(self, terms: Numbers, change: Numbers, sign: int) -> tuple[Numbers, Numbers]:
        before = TERM_COUNTS.add(self._txn, terms, sign * change)
        after = before + sign * change
        if sign < 0:
            self._emptied.append(terms[~after.any(axis=1)])
        return before, after
