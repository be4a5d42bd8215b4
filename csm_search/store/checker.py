"""Recompute every count from the documents' rows, and verify each table against the others."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from csm_search.arrays import Numbers
from csm_search.errors import IndexFormatError
from csm_search.store import descriptions, postings, records, rows, rules, sources
from csm_search.store.codecs import number_key
from csm_search.store.snapshot import Snapshot
from csm_search.store.tables import Table
from csm_search.store.vocabulary import SPELT
from csm_search.text.words import SEARCH_ONLY

_DOCUMENTS_AT_ONCE = 10_000
_MAX_FAULTS = 100
_UNUSED = 0xFF


@dataclass(frozen=True)
class Checked:
    documents: int
    faults: tuple[str, ...]
    """Empty if the index is whole."""


def check(snapshot: Snapshot) -> Checked:
    faults: list[str] = []
    for part in (_documents, _terms, lambda s: descriptions.faults(s.txn), lambda s: rules.faults(s.txn)):
        try:
            for fault, _ in zip(part(snapshot), range(_MAX_FAULTS), strict=False):
                faults.append(fault)
        except (IndexFormatError, ValueError, IndexError, KeyError, TypeError) as error:
            faults.append(f"a table cannot be decoded: {error}")
    return Checked(snapshot.totals.documents, tuple(faults))


def _documents(snapshot: Snapshot) -> Iterator[str]:
    txn, totals = snapshot.txn, snapshot.totals
    live = snapshot.documents()
    tables = (Table.ID_DOCUMENT, Table.DOCUMENT_HEAD, Table.DOCUMENT_BODY, Table.SOURCE_DOCUMENTS)
    for table, each in (dict.fromkeys(tables, 1) | {Table.DOCUMENT_TERMS: len(rows.PARTS)}).items():
        if txn.count(table) != each * len(live):
            yield f"table {table} has {txn.count(table)} entries for {len(live)} documents"
    if (totals.documents, totals.words) != (len(live), int(snapshot.lengths(live).sum())):
        yield "the totals of documents and words are wrong"
    held: Counter[bytes] = Counter()
    for number in live.tolist():
        head = snapshot.head(number)
        entry = records.find(txn, head.id)
        if entry is None or entry.number != number:
            yield f"document {head.id!r} is not found by its id"
            continue
        held[entry.source] += 1
        if txn.get(Table.SOURCE_DOCUMENTS, entry.source + number_key(number)) is None:
            yield f"document {head.id!r} is not listed under its source"
        try:
            content = records.content(txn, number)
        except IndexFormatError as error:
            yield str(error)
            continue
        document = records.deserialise(head.id, content)
        if records.digest(content) != entry.digest or (document.title, document.url) != head[1:]:
            yield f"document {head.id!r} differs from what was stored"
    if held != Counter({sources.source_key(record.name): record.documents for record in sources.every(txn)}):
        yield "the sources' document counts are wrong"


def _terms(snapshot: Snapshot) -> Iterator[str]:
    txn, totals = snapshot.txn, snapshot.totals
    counts = np.zeros((totals.next_term, 4), np.uint32)
    kinds = np.full(totals.next_term, _UNUSED, np.uint8)
    fingerprint = size = 0
    live = snapshot.documents()
    for start in range(0, len(live), _DOCUMENTS_AT_ONCE):
        numbers = live[start : start + _DOCUMENTS_AT_ONCE]
        row, group, term = entries = rows.read(txn, numbers)
        terms, groups, change = entries.counts()
        counts[terms] += change.astype(np.uint32)
        kinds[terms] = np.where(groups < rows.FOR_SEARCH, rows.BOUND, groups - groups % 3)
        posted = group != rows.SPELLINGS
        fingerprint += _fingerprint(term[posted], numbers[row[posted]], group[posted] % 3 + 1)
        size += int(posted.sum())

    if wrong := np.count_nonzero((counts != snapshot.all_counts()).any(axis=1)):
        yield f"{wrong} terms have wrong document counts"
    recounted = replace(totals, search_only=0, candidates=0, once_sum=0, twice_sum=0)
    if len(held := np.flatnonzero(kinds != _UNUSED)):
        recounted.recount(held, kinds[held], 0 * counts[held], counts[held])
    if recounted != totals or size != totals.postings:
        yield "the totals of terms, weights and postings are wrong"
    for segment in totals.segments:
        if postings.checksum(txn, segment) != segment.checksum:
            yield f"segment {segment.id} of the posting lists is damaged"
            return
        term, document, frequency = postings.live_postings(txn, segment)
        fingerprint -= _fingerprint(term, document, np.minimum(frequency, 3))
    if fingerprint % (1 << 64):
        yield "the posting lists and the documents' term lists disagree"
    yield from _vocabulary(snapshot, kinds.tobytes())


def _vocabulary(snapshot: Snapshot, kinds: bytes) -> Iterator[str]:
    txn = snapshot.txn
    unused = [0, *(int.from_bytes(key) for key, _ in txn.items(Table.UNUSED_TERMS))]
    if len(unused) != kinds.count(_UNUSED) or any(kinds[number] != _UNUSED for number in unused):
        yield "the list of unused term numbers is wrong"
    keys = [key for _, page in txn.items(Table.TERM_KEYS) for key in page.tobytes().split(b"\n")]
    entered = txn.count(Table.KEY_TERM) + txn.count(Table.SPELLING_NUMBER)
    if not entered == len(keys) - keys.count(b"") == len(kinds) - len(unused):
        yield "the vocabulary does not hold exactly the terms that documents do"
    search_only = SEARCH_ONLY.encode()
    for key, entry in chain(txn.items(Table.KEY_TERM), txn.items(Table.SPELLING_NUMBER)):
        number = int.from_bytes(entry[:4])
        kind = (
            rows.SPELLINGS if SPELT in key else rows.FOR_SEARCH if key.startswith(search_only) else rows.BOUND
        )
        if keys[number] != key or kinds[number] != kind:
            yield f"the term {key.decode(errors='replace')!r} has a wrong number"


def _fingerprint(term: Numbers, document: Numbers, frequency: Numbers) -> int:
    """A sum of hashes, which is the same for the same postings in any order."""
    mixed = (term.astype(np.uint64) << np.uint64(32) | document.astype(np.uint64)) * np.uint64(
        0x9E3779B97F4A7C15
    )
    mixed ^= mixed >> np.uint64(29)
    return int((mixed * (2 * frequency.astype(np.uint64) + np.uint64(1))).sum())
