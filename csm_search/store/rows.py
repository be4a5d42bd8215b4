"""What each document holds, in neighbouring rows of numbers: the way back from documents to terms."""

from enum import IntEnum
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from csm_search.arrays import Mask, Numbers
from csm_search.errors import IndexFormatError
from csm_search.store.tables import Table
from csm_search.store.transaction import Transaction


class Row(IntEnum):
    TERMS = 0  # `Entries`
    SENTENCES = 1  # the terms of each sentence that counts, with a 0 after each sentence
    OTHERS = 2  # `Entries` for search's keys, field values, and spellings that are not their key's first
    DIGESTS = 3  # of each of its sentences, 64 bits each, with those that are set aside last
    ASIDE = 4  # `Entries` for each sentence that is set aside, with a 0 after each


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


def _keys(documents: Numbers, rows: Numbers) -> list[bytes]:
    numbers = documents.astype(np.int64, copy=False)[:, None] << 8 | rows
    keys: list[bytes] = numbers.astype(">u8").view("V8").ravel().tolist()
    return keys


def read(txn: Transaction, documents: Numbers, row: Row) -> Entries:
    """One row of each of these live documents."""
    rows: list[Any] = txn.get_many(Table.DOCUMENT_ROWS, _keys(documents, np.array([row])))
    number = np.dtype(np.int64 if row is Row.DIGESTS else np.uint32)
    try:
        values = np.frombuffer(b"".join(rows), number)
    except (TypeError, ValueError):
        raise IndexFormatError("the index is damaged: a document's row is bad. Run `rebuild`") from None
    return Entries(values, np.fromiter(map(len, rows), np.intp, len(rows)) // number.itemsize)


def delete(txn: Transaction, documents: Numbers) -> None:
    for key in _keys(documents, np.array(Row)):
        txn.delete(Table.DOCUMENT_ROWS, key)


def cut(values: Numbers, sizes: Numbers) -> list[memoryview]:
    """`Entries` as a row for each document."""
    return [values.data[start:end] for start, end in pairwise([0, *sizes.cumsum().tolist()])]


def append(txn: Transaction, documents: Numbers, rows: dict[Row, Entries]) -> None:
    """Write the rows of new documents."""
    values = chain.from_iterable(zip(*(cut(*rows[row]) for row in Row), strict=True))
    txn.put_many(Table.DOCUMENT_ROWS, zip(_keys(documents, np.array(Row)), values, strict=True), append=True)
