"""Which documents hold each sentence, so that repeated text counts once.

A sentence counts in the first of its holders, ranked by a hash of their ids: unlike the order in which they
came, that is the same after any history. In the others it is set aside, and only search sees it.
"""

import hashlib
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from csm_search.arrays import Mask, Numbers, firsts, run_sizes
from csm_search.store.codecs import number_keys
from csm_search.store.tables import Table
from csm_search.store.transaction import Transaction
from csm_search.text.repetition import copies_counted

_TABLE = Table.SENTENCE_HOLDERS
_RANK_BYTES = 8


def rank(document_id: str) -> bytes:
    return hashlib.blake2b(document_id.encode(errors="surrogatepass"), digest_size=_RANK_BYTES).digest()


def _keys(digests: Numbers, ids: Sequence[str], documents: Numbers) -> Numbers:
    """A row of two numbers for each sentence: its digest, and the rank of its document's id."""
    ranks = np.frombuffer(b"".join(map(rank, ids)), ">u8")
    return np.column_stack((digests.astype(np.uint64), ranks.take(documents))).astype(">u8")


class Repeats:
    """The changes of one commit. Sentences are given as their digests and the places of their documents."""

    def __init__(self, txn: Transaction) -> None:
        self._txn = txn
        self._counted: dict[int, dict[bytes, int]] = {}
        """For the shared sentences that this commit touched, the documents whose counts now include each."""

    def _first_holders(self, digest: int) -> dict[bytes, int]:
        holders = islice(self._txn.items(_TABLE, digest.to_bytes(8)), copies_counted(digest))
        return {key[-_RANK_BYTES:]: int.from_bytes(number) for key, number in holders}

    def _note(self, digests: Numbers) -> None:
        """Look at the sentences before they change."""
        for digest in np.unique(digests).tolist() if self._txn.count(_TABLE) else ():
            if digest not in self._counted and (holders := self._first_holders(digest)):
                self._counted[digest] = holders

    def add(self, digests: Numbers, documents: Numbers, ids: Sequence[str], numbers: Numbers) -> Mask:
        """Enter new documents' sentences, and say which of them count."""
        keys = _keys(digests, ids, documents).view("S16").ravel()
        order = np.lexsort((keys.view(">u8")[1::2], digests))
        order = order[digests.take(order) > 0]
        self._note(digests.take(order))
        entries = zip(
            keys.take(order).view("V16").tolist(), number_keys(numbers[documents[order]]), strict=True
        )
        self._txn.put_many(_TABLE, entries)

        ordered = digests.take(order)
        shared = np.isin(ordered, [*self._counted, *ordered[~firsts(ordered)].tolist()])
        counts, holders = np.ones(len(digests), np.bool_), {}
        for at in order[shared].tolist():
            digest, own = digests.item(at), keys[at : at + 1].tobytes()[-_RANK_BYTES:]
            if digest not in holders:
                holders[digest] = self._first_holders(digest)
            counts[at] = own in holders[digest]
            if counts[at]:
                self._counted.setdefault(digest, {})[own] = holders[digest][own]
        return counts

    def remove(self, digests: Numbers, documents: Numbers, ids: Sequence[str]) -> None:
        self._note(digests)
        keys = _keys(digests, ids, documents).view("V16").ravel().tolist()
        for digest, key in zip(digests.tolist(), keys, strict=True):
            self._counted.get(digest, {}).pop(key[-_RANK_BYTES:], None)
            self._txn.delete(_TABLE, key)

    def outdated(self) -> list[int]:
        """The documents that have gained or lost a sentence to another, and must be counted again."""
        numbers: set[int] = set()
        for digest, counted in self._counted.items():
            numbers.update(number for _, number in counted.items() ^ self._first_holders(digest).items())
        return sorted(numbers)


def first_in_scope(txn: Transaction, digest: int, in_scope: Mask) -> set[int]:
    """The documents in which a sentence counts under a filter."""
    numbers = (int.from_bytes(number) for _, number in txn.items(_TABLE, digest.to_bytes(8)))
    return set(islice(filter(in_scope.item, numbers), copies_counted(digest)))


def holders(txn: Transaction, digest: int, most: int) -> int:
    """How many documents hold a sentence, counting up to `most`."""
    return sum(1 for _ in islice(txn.items(_TABLE, digest.to_bytes(8)), most))


def most_repeated(txn: Transaction) -> Iterator[tuple[int, int, int]]:
    """The sentences that are set aside somewhere, commonest first: digest, holders, and one of those."""
    digests = np.frombuffer(b"".join([key for key, _ in txn.items(_TABLE)]), ">u8")[::2]
    starts = firsts(digests).nonzero()[0]
    sizes = run_sizes(starts, len(digests))
    for at in np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes > 1)].tolist():
        digest, holders = int(digests[starts[at]]), sizes.item(at)
        if holders > copies_counted(digest):
            yield digest, holders, int.from_bytes(next(txn.items(_TABLE, digest.to_bytes(8)))[1])
