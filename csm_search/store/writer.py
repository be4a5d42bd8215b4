"""Add and remove documents within one transaction, keeping every count exact."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from csm_search.arrays import Numbers
from csm_search.store import counts, descriptions, postings, records, rows, sources, vocabulary
from csm_search.store.batch import Analysed, Batch, NewDocument, SourceEnd, analyse
from csm_search.store.columns import DOCUMENT_SIZES, TERM_COUNTS
from csm_search.store.layout import lay_out
from csm_search.store.numbering import numbered
from csm_search.store.repeats import Repeats
from csm_search.store.rows import Entries, Row
from csm_search.store.snapshot import Snapshot
from csm_search.store.sources import SourceRecord, source_key
from csm_search.store.totals import Sizes, Totals
from csm_search.store.transaction import Transaction

_DOCUMENTS_AT_ONCE = 2_000


class Writer:
    """Call `finish` last."""

    def __init__(self, txn: Transaction) -> None:
        self._txn = txn
        self._totals = Totals.load(txn)
        self._repeats = None if Snapshot(txn).has_plain_counts() else Repeats(txn)
        self._sources: dict[bytes, SourceRecord] = {}
        self._emptied: list[Numbers] = []
        self.tally: Counter[str] = Counter()

    def write(self, batch: Batch) -> None:
        """Add a batch's documents in place of any with the same ids, and settle the sources that ended."""
        if batch.documents:
            if self._totals.sizes.documents:
                self._remove([document.head.id for document in batch.documents])
            self._add(*batch.latest(Snapshot(self._txn).term_list()))
            for name in {new.source for new in batch.documents}:
                self._source(source_key(name)).fingerprint = ""
        gone = [document_id for end in batch.ends for document_id in self._settle(end)]
        self.tally["removed"] += len(self._remove(gone))

    def remove(self, ids: Iterable[str]) -> None:
        for entry in self._remove(ids):
            self.tally["removed"] += 1
            # The source no longer matches the index, so it has to be read again.
            self._sources[entry.source].fingerprint = ""

    def finish(self, *, merge_fully: bool = False) -> None:
        outdated = self._repeats.outdated() if self._repeats else []
        for start in range(0, len(outdated), _DOCUMENTS_AT_ONCE):
            self._count_again(outdated[start : start + _DOCUMENTS_AT_ONCE])
        if self._emptied:
            # Only now, since a replaced document brings most of its terms back.
            terms = np.unique(np.concatenate(self._emptied))
            vocabulary.drop(self._txn, self._totals, terms[~TERM_COUNTS.get(self._txn, terms).any(axis=1)])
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

    def _count_again(self, numbers: list[int]) -> None:
        """Replace documents with themselves."""
        txn = self._txn
        documents = [records.document(txn, number) for number in numbers]
        kept = [(records.body(txn, number), descriptions.of_document(txn, number)) for number in numbers]
        entries = self._remove([document.id for document in documents])
        again = [
            NewDocument(records.head_of(document), self._sources[entry.source].name, entry.digest, *stored)
            for document, entry, stored in zip(documents, entries, kept, strict=True)
        ]
        self._add(again, [analyse(documents, Snapshot(txn).term_list())])

    def _add(self, documents: list[NewDocument], parts: list[Analysed]) -> None:
        txn, totals = self._txn, self._totals
        numbers = self._add_records(documents)
        firsts = np.cumsum([0, *(len(part.days) for part in parts[:-1])])
        digests = np.concatenate([part.sentences.digest for part in parts])
        counted = np.ones(len(digests), np.bool_)
        if self._repeats:
            holders = np.concatenate([p.sentences.document + at for p, at in zip(parts, firsts, strict=True)])
            counted = self._repeats.add(digests, holders, [new.head.id for new in documents], numbers)
        by_part = np.split(counted, np.cumsum([len(part.sentences.digest) for part in parts[:-1]], dtype=int))
        laid = list(map(lay_out, parts, numbered(txn, totals, parts), by_part))

        term, document, entry = zip(*(part.postings for part in laid), strict=True)
        document = tuple(
            places + np.uint32(numbers[at])
            for places, at in zip(document, firsts, strict=True)
            if len(places)
        )
        if document:
            postings.append(txn, totals, *map(np.concatenate, (term, document, entry)))
        stored = {
            row: Entries._make(map(np.concatenate, zip(*(part.rows[row] for part in laid), strict=True)))
            for row in (Row.TERMS, Row.SENTENCES, Row.OTHERS)
        }
        rows.append(txn, numbers, [row for part in laid for row in rows.encoded(part.rows)])
        self._count(numbers, stored, np.concatenate([part.sizes for part in laid]), +1)

    def _add_records(self, documents: list[NewDocument]) -> Numbers:
        """Store the documents themselves, and return their numbers."""
        txn, first = self._txn, self._totals.next_document
        self._totals.next_document += len(documents)
        given = list(enumerate(documents, first))
        entries = [records.Record(number, new.digest, source_key(new.source)) for number, new in given]
        records.append(txn, entries, [new.head for new in documents], [new.body for new in documents])
        for name, added in Counter(new.source for new in documents).items():
            self._source(source_key(name), name).documents += added
        descriptions.put_documents(txn, [(n, new.descriptions) for n, new in given if new.descriptions])
        return np.arange(len(documents)) + first

    def _remove(self, ids: Iterable[str]) -> list[records.Record]:
        txn = self._txn
        removed = {}
        for document_id in ids:
            if (entry := records.find(txn, document_id)) is not None:
                records.delete(txn, document_id, entry)
                self._source(entry.source).documents -= 1
                removed[document_id] = entry
        every = list(removed)
        for start in range(0, len(every), _DOCUMENTS_AT_ONCE):
            some = every[start : start + _DOCUMENTS_AT_ONCE]
            numbers = np.array([removed[document_id].number for document_id in some])
            descriptions.delete_documents(txn, numbers.tolist())
            stored = {row: rows.read(txn, numbers, row) for row in Row}
            rows.delete(txn, numbers)
            if self._repeats:
                digests, sizes = stored[Row.DIGESTS]
                self._repeats.remove(digests, np.arange(len(some)).repeat(sizes), some, numbers)
            sizes = DOCUMENT_SIZES.get(txn, numbers).astype(np.int64)
            postings.forget(self._totals, numbers, sizes[:, Sizes._fields.index("postings")])
            self._count(numbers, stored, sizes, -1)
        return list(removed.values())

    def _count(self, numbers: Numbers, stored: dict[Row, Entries], sizes: Numbers, sign: int) -> None:
        """Count documents in or out."""
        txn, totals = self._txn, self._totals
        DOCUMENT_SIZES.add(txn, numbers, sign * sizes)
        change = (sign * sizes.sum(axis=0)).tolist()
        totals.sizes = Sizes._make(map(sum, zip(totals.sizes, change, strict=False)))
        terms, table = counts.count_all(stored[Row.TERMS].values, stored[Row.SENTENCES].values)
        before = self._add_counts(terms, sign * table)
        totals.shares = totals.shares.plus(before, -1).plus(before + sign * table)
        terms, table = counts.count_all(stored[Row.OTHERS].values)
        self._add_counts(terms, sign * table)

    def _add_counts(self, terms: Numbers, change: Numbers) -> Numbers:
        before = TERM_COUNTS.add(self._txn, terms, change)
        if change.min(initial=0) < 0:
            self._emptied.append(terms[~(before + change).any(axis=1)])
        return before
