"""Which documents hold each sentence, so that repeated text counts once.

A sentence counts in the first of its holders, ranked by a hash of their ids: unlike the order in which they
came, that is the same after any history. In the others it is set aside, and only search sees it.
"""

import hashlib
from collections.abc import Iterator, Sequence
from itertools import groupby, islice

import numpy as np

from csm_search.arrays import Mask, Numbers, firsts, run_sizes
from csm_search.store.sorted_sets import SortedSet
from csm_search.store.tables import Table
from csm_search.store.transaction import Transaction
from csm_search.text.repetition import copies_counted

_HOLDERS = SortedSet(Table.SENTENCE_HOLDERS)
_RANK_BYTES = 6
_ENTRY = np.dtype([("digest", ">i8"), ("rank", f"V{_RANK_BYTES}"), ("document", ">u4")])


def _rank(document_id: str) -> bytes:
    hashed = hashlib.blake2b(document_id.encode(errors="surrogatepass"), digest_size=8)
    return hashed.digest()[:_RANK_BYTES]


def _entries(digests: Numbers, places: Numbers, ids: Sequence[str], numbers: Numbers) -> Numbers:
    """One for each sentence, as bytes. `places` says which of the documents holds each."""
    entries = np.empty(len(digests), _ENTRY)
    entries["digest"], entries["document"] = digests, numbers.take(places)
    entries["rank"] = np.frombuffer(b"".join(map(_rank, ids)), _ENTRY["rank"]).take(places)
    return entries.view(f"V{_ENTRY.itemsize}")


def _document(entry: bytes) -> int:
    return int.from_bytes(entry[-4:])


def _holders(txn: Transaction, digest: int) -> Iterator[bytes]:
    return _HOLDERS.starting_with(txn, digest.to_bytes(8))


def _first_holders(txn: Transaction, digest: int) -> list[bytes]:
    return list(islice(_holders(txn, digest), copies_counted(digest)))


class Repeats:
    """The changes of one commit. Sentences are given as their digests and the places of their documents."""

    def __init__(self, txn: Transaction) -> None:
        self._txn = txn
        self._counted: dict[int, set[bytes]] = {}
        """For the shared sentences that this commit touched, the holders whose counts now include each."""
        self._first: dict[int, list[bytes]] = {}
        """For the same sentences, the holders whose counts should."""

    def _note(self, digests: Numbers) -> None:
        """Look at some sentences, ascending and distinct, before they change."""
        for place in _HOLDERS.find(self._txn, digests.astype(">i8").view("V8").tolist()):
            if (digest := digests.item(place)) not in self._first:
                self._first[digest] = _first_holders(self._txn, digest)
                self._counted[digest] = set(self._first[digest])

    def add(self, digests: Numbers, places: Numbers, ids: Sequence[str], numbers: Numbers) -> Mask:
        """Enter new documents' sentences, and say which of them count."""
        entries = _entries(digests, places, ids, numbers)
        order = digests.argsort()[np.count_nonzero(digests == 0) :]
        ordered = digests.take(order)
        is_first = firsts(ordered)
        self._note(ordered[is_first])
        _HOLDERS.add(self._txn, [entry for entry, _ in groupby(sorted(entries.take(order).tolist()))])

        shared = order[np.isin(ordered, [*self._first, *ordered[~is_first].tolist()])]
        counts = np.ones(len(digests), np.bool_)
        for digest, group in groupby(shared.tolist(), digests.item):
            new = {at: entries.item(at) for at in group}
            first = sorted({*self._first.get(digest, ()), *new.values()})[: copies_counted(digest)]
            self._first[digest] = first
            self._counted.setdefault(digest, set()).update(set(first).intersection(new.values()))
            for at, entry in new.items():
                counts[at] = entry in first
        return counts

    def remove(self, digests: Numbers, places: Numbers, ids: Sequence[str], numbers: Numbers) -> None:
        entries = _entries(digests, places, ids, numbers).tolist()
        self._note(np.unique(digests))
        _HOLDERS.remove(self._txn, entries)
        for digest, entry in sorted(zip(digests.tolist(), entries, strict=True)):
            self._counted.get(digest, set()).discard(entry)
            if entry in self._first.get(digest, ()):
                self._first[digest] = _first_holders(self._txn, digest)

    def outdated(self) -> list[int]:
        """The documents that have gained or lost a sentence to another, and must be counted again."""
        changed = (self._counted[digest].symmetric_difference(first) for digest, first in self._first.items())
        return sorted({_document(entry) for entries in changed for entry in entries})


def first_in_scope(txn: Transaction, digest: int, in_scope: Mask) -> set[int]:
    """The documents in which a sentence counts under a filter."""
    return set(islice(filter(in_scope.item, map(_document, _holders(txn, digest))), copies_counted(digest)))


def holders(txn: Transaction, digest: int, most: int) -> int:
    """How many documents hold a sentence, counting up to `most`."""
    return sum(1 for _ in islice(_holders(txn, digest), most))


def most_repeated(txn: Transaction) -> Iterator[tuple[int, int, int]]:
    """The sentences that are set aside somewhere, commonest first: digest, holders, and one of those."""
    entries = np.fromiter(_HOLDERS.starting_with(txn), f"V{_ENTRY.itemsize}").view(_ENTRY)
    starts = firsts(entries["digest"]).nonzero()[0]
    sizes = run_sizes(starts, len(entries))
    for at in np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes > 1)].tolist():
        digest, _, document = entries.item(starts[at])
        if sizes[at] > copies_counted(digest):
            yield digest, sizes.item(at), document
