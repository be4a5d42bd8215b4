"""Add and remove documents within one transaction, keeping every count exact."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from csm_search.arrays import Numbers
from csm_search.store import descriptions, postings, records, rows, sources, vocabulary
from csm_search.store.batch import Batch, Merged, NewDocument, SourceEnd
from csm_search.store.columns import DOCUMENT_LENGTHS, TERM_COUNTS, frequency
from csm_search.store.rows import Entries
from csm_search.store.sources import SourceRecord, source_key
from csm_search.store.totals import Totals
from csm_search.store.transaction import Transaction
from csm_search.text.words import SEARCH_ONLY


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
            if self._totals.documents:
                self._remove({document.head.id for document in batch.documents})
            merged = batch.merged()
            self._add_terms(self._add_records(merged.documents, merged.lengths), merged)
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

    def _add_records(self, documents: list[NewDocument], lengths: Numbers) -> Numbers:
        """Store the documents themselves, and return their numbers."""
        txn, totals = self._txn, self._totals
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
        return numbers

    def _add_terms(self, numbers: Numbers, merged: Merged) -> None:
        txn, totals = self._txn, self._totals
        *_, keys, spellings, row, form, frequencies, free = merged
        uses = np.bincount(form, minlength=len(spellings))
        terms, spelt = vocabulary.enter(txn, totals, keys, spellings, uses)
        if not uses.all():
            self._emptied += [terms[uses == 0], spelt[(uses == 0) & (spelt > 0)]]
        term = terms[form]
        postings.append(txn, totals, term, row + np.uint32(numbers[0]), frequencies)

        group = np.where(free, np.uint8(rows.STANDING_FREE), np.uint8(rows.BOUND))
        group[keys.start_with(SEARCH_ONLY)[form]] = rows.FOR_SEARCH
        group += np.minimum(frequencies, 3) - 1
        respelt = (spelt > 0)[form].nonzero()[0]
        entered = Entries(
            np.concatenate((row, row[respelt])),
            np.concatenate((group, np.full(len(respelt), rows.SPELLINGS, np.uint8))),
            np.concatenate((term, spelt[form[respelt]])),
        )
        rows.append(txn, numbers, entered)
        self._count(entered, +1)

    def _remove(self, ids: Iterable[str]) -> list[records.Entry]:
        txn, totals = self._txn, self._totals
        removed = []
        for document_id in ids:
            if (entry := records.find(txn, document_id)) is not None:
                records.delete(txn, document_id, entry)
                self._source(entry.source).documents -= 1
                removed.append(entry)
        if not removed:
            return []
        every = sorted(entry.number for entry in removed)
        descriptions.delete_documents(txn, every)
        for start in range(0, len(every), 10_000):
            numbers = np.array(every[start : start + 10_000])
            lengths = DOCUMENT_LENGTHS.get(txn, numbers).astype(np.int64)
            DOCUMENT_LENGTHS.add(txn, numbers, -lengths)
            totals.documents -= len(numbers)
            totals.words -= int(lengths.sum()) - len(numbers)
            entries = rows.read(txn, numbers)
            rows.delete(txn, numbers)
            posted = entries.row[entries.group != rows.SPELLINGS]
            postings.forget(totals, numbers, np.bincount(posted, minlength=len(numbers)))
            self._count(entries, -1)
        return removed

    def _count(self, entries: Entries, sign: int) -> None:
        """Count row entries in or out."""
        terms, groups, change = entries.counts()
        change *= sign
        before = TERM_COUNTS.add(self._txn, terms, change)
        after = before + change
        self._totals.recount(terms, groups, before, after)
        if sign < 0:
            self._emptied.append(terms[frequency(after) == 0])
