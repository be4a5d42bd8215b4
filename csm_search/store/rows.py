"""What each document holds, in neighbouring rows of numbers: the way back from documents to terms."""

from collections.abc import Callable, Iterator
from enum import IntEnum
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from csm_search.arrays import Mask, Numbers
from csm_search.errors import IndexFormatError
from csm_search.store.codecs import from_halves, from_varints, halves, varints
from csm_search.store.tables import Table
from csm_search.store.transaction import Transaction


class Row(IntEnum):
    TERMS = 0  # `Entries`
    SENTENCES = 1  # the terms of each sentence that counts, with a 0 after each, and some `NO_NUMBER`s
    OTHERS = 2  # `Entries` for search's keys, field values, and spellings that are not their key's first
    DIGESTS = 3  # of each of its sentences, 64 bits each, with those that are set aside last
    ASIDE = 4  # `Entries` for each sentence that is set aside, with a 0 after each


# The less often a row is read, the tighter it is packed: `related` reads a hundred of the first two.
_NUMBER_TYPES = tuple(map(np.dtype, (np.uint32, np.uint16, np.uint8, np.int64, np.uint32)))

_KEY = np.dtype([("document", ">u4"), ("row", "u1")])

FLAG_BITS = 4
_FREQUENCY, _FREE, _IN_TITLE = 0b11, 0b100, 0b1000


def packed(term: Numbers, frequency: Numbers, free: Mask, in_title: Mask) -> NDArray[np.uint32]:
    flags = frequency | free * np.uint8(_FREE) | in_title * np.uint8(_IN_TITLE)
    return np.asarray(term << FLAG_BITS | flags, np.uint32)


class Entries(NamedTuple):
    """Several documents' rows of one kind, end to end."""

    values: Numbers
    sizes: Numbers
    """Of each document's row."""

    @property
    def term(self) -> Numbers:
        return self.values >> FLAG_BITS

    @property
    def frequency(self) -> Numbers:
        """How often the document's own text has the term, up to 3. 0 if only repeated text has."""
        return self.values & _FREQUENCY

    @property
    def free(self) -> Mask:
        return self.values & _FREE > 0

    @property
    def in_title(self) -> Mask:
        return self.values & _IN_TITLE > 0

    @property
    def is_nested(self) -> Mask:
        """What that flag means in `Row.ASIDE`: the term is none of the sentence's row."""
        return self.in_title


def _keys(documents: Numbers, row: Row) -> list[bytes]:
    keys = np.empty(len(documents), _KEY)
    keys["document"], keys["row"] = documents, row
    packed: list[bytes] = keys.view("V5").tolist()
    return packed


def read(txn: Transaction, documents: Numbers, row: Row) -> Entries:
    """One row of each of these live documents."""
    rows: list[Any] = txn.get_many(Table.DOCUMENT_ROWS, _keys(documents, row))
    number = _NUMBER_TYPES[row]
    try:
        values = np.frombuffer(b"".join(rows), number)
    except (TypeError, ValueError):
        raise IndexFormatError("the index is damaged: a document's row is bad. Run `rebuild`") from None
    sizes = np.fromiter(map(len, rows), np.intp, len(rows)) // number.itemsize
    if row is Row.OTHERS:
        return _from_gaps(values, sizes)
    return Entries(from_halves(values) if row is Row.SENTENCES else values, sizes)


def _all_keys(documents: Numbers) -> Iterator[bytes]:
    return chain.from_iterable(zip(*(_keys(documents, row) for row in Row), strict=True))


def delete(txn: Transaction, documents: Numbers) -> None:
    for key in _all_keys(documents):
        txn.delete(Table.DOCUMENT_ROWS, key)


def encoded(rows: dict[Row, Entries]) -> list[bytes]:
    """All the rows of each document in turn."""
    stored = rows | {
        Row.SENTENCES: _coded(halves, *rows[Row.SENTENCES]),
        Row.OTHERS: _as_gaps(*rows[Row.OTHERS]),
    }
    return list(chain.from_iterable(zip(*(_cut(*stored[row]) for row in Row), strict=True)))


def append(txn: Transaction, documents: Numbers, rows: list[bytes]) -> None:
    """Write the `encoded` rows of new documents."""
    txn.put_many(Table.DOCUMENT_ROWS, zip(_all_keys(documents), rows, strict=True))


def _cut(values: Numbers, sizes: Numbers) -> list[bytes]:
    joined, ends = values.tobytes(), sizes.cumsum() * values.itemsize
    return [joined[start:end] for start, end in pairwise([0, *ends.tolist()])]


def _as_gaps(values: Numbers, sizes: Numbers) -> Entries:
    """Ascending rows in half the bytes: each row's first value, and then its steps."""
    gaps, starts = np.diff(values, prepend=np.uint32(0)), (sizes.cumsum() - sizes)[sizes > 0]
    gaps[starts] = values.take(starts)
    return _coded(varints, gaps, sizes)


def _coded(code: Callable[[Numbers], tuple[Numbers, Numbers]], values: Numbers, sizes: Numbers) -> Entries:
    stream, ends = code(values)
    return Entries(stream, np.diff(np.append(0, ends).take(sizes.cumsum()), prepend=0))


def _from_gaps(stream: Numbers, byte_sizes: Numbers) -> Entries:
    gaps, byte_ends = from_varints(stream)
    ends = byte_ends.searchsorted(byte_sizes.cumsum(), "right")
    sizes = np.diff(ends, prepend=0)
    # The running sums wrap around, which their differences undo.
    sums = np.append(np.uint32(0), gaps).cumsum(dtype=np.uint32)
    return Entries(sums[1:] - sums.take(ends - sizes).repeat(sizes), sizes)
