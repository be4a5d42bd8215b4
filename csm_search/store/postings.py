"""Posting lists: for each term, the documents that hold it and how often.

A commit writes its postings as one new segment, so it never rewrites a long list, and small segments are
merged as they gather. A removed document's postings stay until their segment is rewritten, and readers skip
them. No count is taken from here, so they never show in a score.

A segment is cut into blocks of whole lists: the number of terms, the terms, the end of each term's list,
then the entries. An entry is the document's offset in the segment, and what `packed` gives, 16 bits each.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from csm_search.arrays import Mask, Numbers, firsts
from csm_search.store.codecs import number_key
from csm_search.store.columns import DOCUMENT_SIZES
from csm_search.store.tables import Table
from csm_search.store.totals import Segment, Totals
from csm_search.store.transaction import Transaction

MAX_SEGMENT_DOCUMENTS = 1 << 16
_MAX_MERGED_POSTINGS = 8_000_000  # bounds a merge's memory and time
_BLOCK_ENTRIES = 8192
_MERGE_FACTOR = 3
_MAX_FREQUENCY = (1 << 13) - 1


def packed(frequency: Numbers, own: Numbers, in_title: Mask) -> Numbers:
    return np.asarray(np.minimum(frequency, _MAX_FREQUENCY) << 3 | in_title * np.uint8(4) | own, np.uint16)


class Postings(NamedTuple):
    documents: Numbers
    """Ascending."""
    entries: Numbers

    @property
    def frequencies(self) -> Numbers:
        """In each whole document, its title and repeated text included."""
        return self.entries >> 3

    @property
    def own(self) -> Numbers:
        """The frequency without repeated text, up to 3."""
        return self.entries & 3

    @property
    def in_title(self) -> Mask:
        return self.entries & 4 > 0

    def select(self, wanted: Mask) -> "Postings":
        return Postings(self.documents[wanted], self.entries[wanted])


NOWHERE = Postings(np.empty(0, np.intp), np.empty(0, np.uint16))


def read(txn: Transaction, totals: Totals, term: int) -> Postings:
    """The live documents that hold the term."""
    lists, bases, stale = [], [], False
    for segment in totals.segments:
        key = (segment.id << 32 | term).to_bytes(8)
        found = txn.seek(Table.BLOCK_POSTINGS, key)
        if found is None or found[0][:4] != key[:4]:
            continue
        block = found[1].cast("I")
        terms = block[0]
        place = bisect_left(block, term, 1, terms)
        if block[place] == term:
            base = 1 + 2 * terms
            lists.append(
                block[base + (block[terms + place - 1] if place > 1 else 0) : base + block[terms + place]]
            )
            bases.append(segment.first)
            stale |= segment.removed > 0
    entries = np.frombuffer(b"".join(lists), np.uint16)
    documents = entries[1::2].astype(np.intp)
    if any(bases):
        documents += bases[0] if len(bases) == 1 else np.array(bases).repeat([len(part) for part in lists])
    listed = Postings(documents, entries[::2])
    return (
        listed.select(DOCUMENT_SIZES.look_up(txn, documents, totals.next_document)[:, 0] > 0)
        if stale
        else listed
    )


def append(txn: Transaction, totals: Totals, term: Numbers, document: Numbers, entry: Numbers) -> None:
    """Write the postings of new documents as a segment."""
    if len(term):
        totals.segments.append(_write(txn, totals, term, document, entry))


def forget(totals: Totals, documents: Numbers, postings: Numbers) -> None:
    """Note that removed documents had this many postings each."""
    firsts = [segment.first for segment in totals.segments]
    for document, count in zip(documents.tolist(), postings.tolist(), strict=True):
        if count:
            place = bisect_right(firsts, document) - 1
            segment = totals.segments[place]
            totals.segments[place] = segment._replace(removed=segment.removed + count)


def tidy(txn: Transaction, totals: Totals, *, fully: bool = False) -> None:
    """Merge segments that together far outweigh their first, and rewrite those with much removed."""
    start = 0
    while start < len(totals.segments):
        segment = totals.segments[start]
        own = size = segment.postings - segment.removed
        end = start + 1
        for later in totals.segments[end:]:
            grown = size + later.postings - later.removed
            if later.end - segment.first > MAX_SEGMENT_DOCUMENTS or grown > _MAX_MERGED_POSTINGS:
                break
            size, end = grown, end + 1
        if not fully and size < _MERGE_FACTOR * own:
            end = start + 1
        if end == start + 1 and segment.removed * _MERGE_FACTOR <= (0 if fully else own):
            start += 1
            continue
        merged = _merge(txn, totals, totals.segments[start:end])
        totals.segments[start:end] = merged
        start += len(merged)


def _merge(txn: Transaction, totals: Totals, segments: list[Segment]) -> list[Segment]:
    parts = [live_postings(txn, segment) for segment in segments]
    for segment in segments:
        for key in [key for key, _ in _blocks(txn, segment)]:
            txn.delete(Table.BLOCK_POSTINGS, key)
    term, document, entry = map(np.concatenate, zip(*parts, strict=True))
    return [_write(txn, totals, term, document, entry)] if len(term) else []


def live_postings(txn: Transaction, segment: Segment) -> tuple[Numbers, Numbers, Numbers]:
    """The term, document and entry of each of a segment's postings, but for removed documents'."""
    terms, lists = [], []
    for _, value in _blocks(txn, segment):
        block = np.frombuffer(value, np.uint32)
        count = int(block[0])
        terms.append(block[1 : 1 + count].repeat(np.diff(block[1 + count : 1 + 2 * count], prepend=0)))
        lists.append(block[1 + 2 * count :])
    term, entries = np.concatenate(terms), np.concatenate(lists)
    if segment.removed:
        live = (DOCUMENT_SIZES.get(txn, np.arange(segment.first, segment.end))[:, 0] > 0)[entries >> 16]
        term, entries = term[live], entries[live]
    return term, (entries >> 16) + np.uint32(segment.first), entries.astype(np.uint16)


def _blocks(txn: Transaction, segment: Segment) -> Iterator[tuple[bytes, memoryview]]:
    return txn.items(Table.BLOCK_POSTINGS, number_key(segment.id))


def _write(txn: Transaction, totals: Totals, term: Numbers, document: Numbers, entry: Numbers) -> Segment:
    first = int(document.min())
    both = np.empty(len(term), np.int64)
    halves = both.view(np.uint32).reshape(-1, 2)
    halves[:, 0], halves[:, 1] = (document - first) << 16 | entry, term
    both.sort()
    entries, term = halves.T
    bounds = np.concatenate((firsts(term).nonzero()[0], [len(term)]))
    terms = term[bounds[:-1]]
    blocks = (bounds[:-1] + 2 * np.arange(len(terms))) // _BLOCK_ENTRIES
    segment = Segment(totals.next_segment, first, int(document.max()) + 1, len(term), 0)
    totals.next_segment += 1
    for low, high in pairwise([*firsts(blocks).nonzero()[0].tolist(), len(terms)]):
        ends = bounds[low + 1 : high + 1] - bounds[low]
        parts = ([high - low], terms[low:high], ends, entries[bounds[low] : bounds[high]])
        block = np.concatenate(parts, dtype=np.uint32, casting="unsafe")
        txn.put(Table.BLOCK_POSTINGS, number_key(segment.id) + number_key(int(terms[high - 1])), block.data)
    return segment
