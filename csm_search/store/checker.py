"""Recompute every count from the documents' rows, and verify each table against the others."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from csm_search.arrays import Mask, Numbers, mixed
from csm_search.errors import IndexFormatError
from csm_search.store import descriptions, postings, records, rows, rules, sources, vocabulary
from csm_search.store.codecs import number_key
from csm_search.store.columns import TERM_COUNTS
from csm_search.store.counts import Counts, Shares, count_all
from csm_search.store.snapshot import Snapshot
from csm_search.store.tables import Table

_DOCUMENTS_AT_ONCE = 10_000
_MAX_FAULTS = 100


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
    return Checked(snapshot.sizes.documents, tuple(faults))


def _documents(snapshot: Snapshot) -> Iterator[str]:
    txn, totals = snapshot.txn, snapshot.totals
    live = snapshot.documents()
    tables = (Table.ID_DOCUMENT, Table.DOCUMENT_HEAD, Table.DOCUMENT_BODY, Table.SOURCE_DOCUMENTS)
    for table, each in (dict.fromkeys(tables, 1) | {Table.DOCUMENT_ROWS: len(rows.Row)}).items():
        if txn.count(table) != each * len(live):
            yield f"table {table} has {txn.count(table)} entries for {len(live)} documents"
    if list(totals.sizes) != [int(np.sum(column)) for column in snapshot.sizes_of(live)]:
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
    recounted = np.zeros((totals.next_term, Counts.WIDTH), np.uint32)
    is_term = np.zeros(totals.next_term, np.bool_)
    fingerprint = 0
    live = snapshot.documents()
    names = ["", *snapshot.keys(np.arange(1, totals.next_term))]
    is_spelling = np.array(["\0" in name for name in names])
    for start in range(0, len(live), _DOCUMENTS_AT_ONCE):
        numbers = live[start : start + _DOCUMENTS_AT_ONCE]
        of_terms, others = snapshot.terms_in(numbers), snapshot.stems_in(numbers)
        is_term[of_terms.term] = True
        for terms, table in (
            count_all(of_terms.values, snapshot.sentences_in(numbers).values),
            count_all(others.values),
        ):
            recounted[terms] += table.astype(np.uint32)
        for entries in (of_terms, others):
            posted = ~is_spelling.take(entries.term)
            columns = entries.term, numbers.repeat(entries.sizes), entries.frequency
            fingerprint += _fingerprint(*(column[posted] for column in columns))

    if wrong := np.count_nonzero((recounted != TERM_COUNTS.all(txn, totals.next_term)).any(axis=1)):
        yield f"{wrong} terms have wrong document counts"
    if Shares().plus(recounted[is_term]) != totals.shares:
        yield "the totals of terms and weights are wrong"
    for segment in totals.segments:
        term, document, entry = postings.live_postings(txn, segment)
        fingerprint -= _fingerprint(term, document, postings.Postings(document, entry).own)
    if fingerprint % (1 << 64):
        yield "the posting lists and the documents' term lists disagree"
    yield from _vocabulary(snapshot, names, np.asarray(recounted.any(axis=1)), is_term)


def _vocabulary(snapshot: Snapshot, names: list[str], is_held: Mask, is_term: Mask) -> Iterator[str]:
    txn = snapshot.txn
    unused = [0, *(int.from_bytes(key) for key, _ in txn.items(Table.UNUSED_TERMS))]
    if unused != np.flatnonzero(~is_held).tolist():
        yield "the list of unused term numbers is wrong"
    entered = keys = 0
    for entry in vocabulary.entries(txn):
        entered, keys = entered + 1, keys + (entry.name == entry.key)
        if names[entry.number] != entry.name or is_term[entry.number] != vocabulary.is_term(entry.name):
            yield f"the term {entry.name!r} has a wrong number"
    if keys != snapshot.totals.keys or not entered == sum(map(bool, names)) == np.count_nonzero(is_held):
        yield "the vocabulary does not hold exactly the terms that documents do"


def _fingerprint(term: Numbers, document: Numbers, frequency: Numbers) -> int:
    """A sum of hashes, which is the same for the same postings in any order."""
    places = term.astype(np.uint64) << np.uint64(34) | document.astype(np.uint64) << np.uint64(2)
    return int(mixed(np.asarray(places | frequency.astype(np.uint64), np.uint64)).sum())
