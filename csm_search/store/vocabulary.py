"""Terms' keys, numbers and spellings.

A term's entry holds the spelling that it first came with. Each other spelling is an entry of its own, with
a number and so a document count. The first spelling's count is what those leave of the term's, so the
usual term, which has one spelling, costs nothing more.

An entry is a name, two NULs, a number of four bytes, and a term's first spelling unless that is its key.
A term's name is its key. Another spelling's is the key, NUL and the spelling, so it follows its term.
"""

from collections.abc import Callable, Iterator
from itertools import islice, pairwise, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from csm_search.arrays import Numbers, Objects, firsts
from csm_search.store import readings
from csm_search.store.cache import remembered
from csm_search.store.codecs import Bytes, compress, decompress, number_key, number_keys
from csm_search.store.sorted_sets import SortedSet
from csm_search.store.tables import Table
from csm_search.store.totals import Totals
from csm_search.store.transaction import Transaction
from csm_search.text.words import STEM

_ENTRIES = SortedSet(Table.VOCABULARY)
_END_OF_NAME = b"\0\0"
_NAMES_PER_PAGE = 64
_PAGES_KEPT = 4096


class Numbered(NamedTuple):
    name: str
    number: int
    spelling: str

    @property
    def key(self) -> str:
        return self.name.partition("\0")[0]


def _decoded(entry: bytes) -> Numbered:
    name, _, rest = entry.partition(_END_OF_NAME)
    text = name.decode()
    return Numbered(text, int.from_bytes(rest[:4]), rest[4:].decode() or text.rpartition("\0")[2])


def spelling_name(key: bytes, spelling: bytes) -> bytes:
    return key + b"\0" + (spelling or key)


def is_term(name: str) -> bool:
    """Whether it is a term's, and neither a key for search nor a spelling."""
    return name[0] != STEM and "\0" not in name


def number_of(txn: Transaction, key: str) -> int | None:
    start = key.encode() + _END_OF_NAME
    entry = _ENTRIES.first_from(txn, start)
    return int.from_bytes(entry[len(start) : len(start) + 4]) if entry.startswith(start) else None


def first_key_from(txn: Transaction, start: str) -> str:
    """The first key at or after `start`. Empty if there is none."""
    return _ENTRIES.first_from(txn, start.encode()).partition(b"\0")[0].decode()


def begins_a_key(txn: Transaction, start: str) -> bool:
    return bool(start) and first_key_from(txn, start).startswith(start)


def entries(txn: Transaction, start: str = "") -> Iterator[Numbered]:
    """The terms and spellings whose names start so, in order."""
    return map(_decoded, _ENTRIES.starting_with(txn, start.encode()))


def starting_with(txn: Transaction, start: str) -> dict[str, int]:
    """The keys that start so, in order, and their numbers."""
    split = (entry.partition(b"\0") for entry in _ENTRIES.starting_with(txn, start.encode()))
    return {key.decode(): int.from_bytes(rest[1:5]) for key, _, rest in split if not rest[0]}


def _names(page: Bytes) -> list[bytes]:
    return decompress(page).split(b"\n")


@remembered(_PAGES_KEPT)
def _page_of_names(txn: Transaction, page: int) -> tuple[bytes, ...]:
    return tuple(_names(txn.require(Table.TERM_NAMES, number_key(page))))


def keys_of(txn: Transaction, terms: Numbers) -> list[str]:
    """Pages are remembered for the transaction, so a writer must have added its last name."""
    size = _NAMES_PER_PAGE
    return [_page_of_names(txn, term // size)[term % size].decode() for term in terms.tolist()]


def spellings_of(txn: Transaction, key: str, holders: Callable[[Numbers], Numbers]) -> list[str]:
    """A term's spellings, most used first. Ties go by code point, to lower case.

    `holders` says how many documents hold each of some numbers.
    """
    start = key.encode() + b"\0"
    found = list(_ENTRIES.starting_with(txn, start))
    if len(found) == 1:
        return [found[0][len(start) + 5 :].decode() or key]
    _, numbers, spellings = zip(*map(_decoded, found), strict=True)
    total, *counts = holders(np.array(numbers)).tolist()
    counted = zip([total - sum(counts), *counts], spellings, strict=True)
    return [spelling for count, spelling in sorted(counted, reverse=True) if count]


def _stored(txn: Transaction, names: list[bytes]) -> dict[int, bytes]:
    """The entries of some ascending names, by their places."""
    found = _ENTRIES.find(txn, names)
    return {at: entry for at, entry in found.items() if entry.startswith(_END_OF_NAME, len(names[at]))}


def look_up(txn: Transaction, names: Objects, spellings: Objects) -> NDArray[np.uint32]:
    """The numbers of ascending names, with 0 for a new one. A known name's spelling is put in `spellings`."""
    found = _stored(txn, names.tolist())
    known = np.fromiter(found, np.intp, len(found))
    rests = [entry.partition(_END_OF_NAME)[2] for entry in found.values()]
    numbers = np.zeros(len(names), np.uint32)
    numbers[known] = np.frombuffer(b"".join([rest[:4] for rest in rests]), ">u4")
    spellings[known] = np.array([rest[4:] for rest in rests], object)
    return numbers


def add(txn: Transaction, totals: Totals, names: Objects, spellings: Objects, uses: Numbers) -> Numbers:
    """Number new names. The most used get the lowest, so the terms that queries meet are on few pages."""
    by_use = np.argsort(-np.minimum(uses, 0x7FFF).astype(np.int16), kind="stable")
    numbers = np.empty(len(names), np.uint32)
    numbers[by_use] = _free_numbers(txn, totals, len(names))
    _set_names(txn, numbers.take(by_use), names.take(by_use).tolist())
    parts = names.tolist(), repeat(_END_OF_NAME), number_keys(numbers), spellings.tolist()
    _ENTRIES.add(txn, sorted(map(b"".join, zip(*parts, strict=False))))
    keys = _keys_among(names.tolist())
    readings.enter(txn, keys)
    totals.keys += len(keys)
    return numbers


def _keys_among(names: list[bytes]) -> list[bytes]:
    return [name for name in names if 0 not in name]


def _free_numbers(txn: Transaction, totals: Totals, count: int) -> Numbers:
    """Ascending."""
    reused = [key for key, _ in islice(txn.items(Table.UNUSED_TERMS), count)]
    for key in reused:
        txn.delete(Table.UNUSED_TERMS, key)
    fresh = np.arange(count - len(reused)) + totals.next_term
    totals.next_term += len(fresh)
    return np.concatenate((np.frombuffer(b"".join(reused), ">u4"), fresh))


def _set_names(txn: Transaction, numbers: Numbers, names: list[bytes]) -> None:
    """The numbers ascend."""
    pages, places = np.divmod(numbers, _NAMES_PER_PAGE)
    starts = firsts(pages).nonzero()[0]
    changed = []
    for page, (start, end) in zip(
        number_keys(pages[starts]), pairwise([*starts.tolist(), len(names)]), strict=True
    ):
        lines = names[start:end]
        if len(lines) < _NAMES_PER_PAGE:
            stored = txn.get(Table.TERM_NAMES, page)
            lines = [b""] * _NAMES_PER_PAGE if stored is None else _names(stored)
            for place, name in zip(places[start:end].tolist(), names[start:end], strict=True):
                lines[place] = name
        changed.append((page, compress(b"\n".join(lines))))
    txn.put_many(Table.TERM_NAMES, changed)


def drop(txn: Transaction, totals: Totals, terms: Numbers) -> None:
    """Forget terms and spellings, ascending, that no document holds.

    A number can be used again at once: its old postings are all of removed documents.
    """
    names = sorted(map(str.encode, keys_of(txn, terms)))
    _ENTRIES.remove(txn, _stored(txn, names).values())
    keys = _keys_among(names)
    readings.drop(txn, keys)
    totals.keys -= len(keys)
    txn.put_many(Table.UNUSED_TERMS, ((number, b"") for number in number_keys(terms)))
    _set_names(txn, terms, [b""] * len(terms))
