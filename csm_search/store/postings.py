"""Posting lists: for each term, the documents that hold it and how often.

A commit writes its postings as one new segment, so it never rewrites a long list, and small segments are
merged as they gather. A removed document's postings stay until their segment is rewritten, and readers skip
them. No count is taken from here, so they never show in a score.

A segment is cut into small blocks of whole lists. A posting is the document's offset in the segment, and what
`packed` gives, 16 bits each.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise, starmap
from typing import NamedTuple

import numpy as np

from csm_search.arrays import Mask, Numbers, firsts
from csm_search.store.codecs import number_key
from csm_search.store.columns import DOCUMENT_SIZES
from csm_search.store.posting_blocks import Block, decode, encode
from csm_search.store.tables import Table
from csm_search.store.totals import Segment, Totals
from csm_search.store.transaction import Transaction

MAX_SEGMENT_DOCUMENTS = 1 << 16
_MAX_MERGED_POSTINGS = 8_000_000  # bounds a merge's memory and time
_BLOCK_WORDS = 400  # a reader decodes a whole block for one list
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
        key = _key(segment, term)
        found = txn.seek(Table.BLOCK_POSTINGS, key)
        if found is None or found[0][:4] != key[:4]:
            continue
        terms, ends, words = _recent_block(found[1].tobytes())
        if terms.item(place := bisect_left(terms.data, term)) == term:
            lists.append(words.data[ends.item(place - 1) if place else 0 : ends.item(place)])
            bases.append(segment.first)
            stale |= segment.removed > 0
    halves = np.frombuffer(b"".join(lists), np.uint16)
    documents = halves[1::2].astype(np.intp)
    if any(bases):
        documents += np.array(bases).repeat(list(map(len, lists)))
    listed = Postings(documents, halves[::2])
    if stale:
        return listed.select(DOCUMENT_SIZES.look_up(txn, documents, totals.next_document)[:, 0] > 0)
    return listed


def _key(segment: Segment, last_term: int) -> bytes:
    return (segment.id << 32 | last_term).to_bytes(8)


_recent_block = lru_cache(maxsize=1024)(decode)


def append(txn: Transaction, totals: Totals, term: Numbers, document: Numbers, entry: Numbers) -> None:
    """Write the postings of new documents as a segment."""
    if len(term):
        totals.segments.append(_write(txn, totals, term, document, entry))


def forget(totals: Totals, documents: Numbers, postings: Numbers) -> None:
    """Note that removed documents had this many postings each."""
    starts = [segment.first for segment in totals.segments]
    for document, count in zip(documents.tolist(), postings.tolist(), strict=True):
        if count:
            place = bisect_right(starts, document) - 1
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
    blocks = [decode(stored) for _, stored in _blocks(txn, segment)]
    term = np.concatenate([terms.repeat(np.diff(ends, prepend=0)) for terms, ends, _ in blocks])
    words = np.concatenate([block.postings for block in blocks])
    offset, entry = words >> 16, words.astype(np.uint16)
    if segment.removed:
        live = (DOCUMENT_SIZES.get(txn, np.arange(segment.first, segment.end))[:, 0] > 0)[offset]
        term, offset, entry = term[live], offset[live], entry[live]
    return term, offset + np.uint32(segment.first), entry


def _blocks(txn: Transaction, segment: Segment) -> Iterator[tuple[bytes, memoryview]]:
    return txn.items(Table.BLOCK_POSTINGS, number_key(segment.id))


def _write(txn: Transaction, totals: Totals, term: Numbers, document: Numbers, entry: Numbers) -> Segment:
    segment = Segment(totals.next_segment, int(document.min()), int(document.max()) + 1, len(term), 0)
    totals.next_segment += 1
    both = np.empty(len(term), np.int64)
    halves = both.view(np.uint32).reshape(-1, 2)
    halves[:, 0], halves[:, 1] = (document - segment.first) << 16 | entry, term
    both.sort()
    words, term = halves.T
    starts = firsts(term).nonzero()[0]
    terms, bounds = term.take(starts), np.append(starts, len(term))
    opening = firsts((starts + 2 * np.arange(len(terms))) // _BLOCK_WORDS).nonzero()[0]

    def block(low: int, high: int) -> tuple[bytes, bytes]:
        start, end = bounds.item(low), bounds.item(high)
        lists = Block(terms[low:high], bounds[low + 1 : high + 1] - start, words[start:end])
        return _key(segment, terms.item(high - 1)), encode(lists)

    txn.put_many(Table.BLOCK_POSTINGS, starmap(block, pairwise([*opening.tolist(), len(terms)])))
    return segment
