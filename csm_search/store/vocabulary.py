"""Terms' keys, numbers and spellings.

A term's entry holds the spelling that it first came with. Each other spelling is an entry of its own, with
a number and so a document count. The first spelling's count is what those leave of the term's, so the
usual term, which has one spelling, costs nothing more.
"""

from collections.abc import Callable
from itertools import islice, pairwise

import numpy as np
from numpy.typing import NDArray

from csm_search.arrays import Numbers, firsts
from csm_search.store import readings
from csm_search.store.codecs import MAX_KEY_BYTES, number_keys
from csm_search.store.strings import Strings
from csm_search.store.tables import Table
from csm_search.store.totals import Totals
from csm_search.store.transaction import Transaction
from csm_search.text.words import STEM

Objects = NDArray[np.object_]

SPELT = b"\0"
_KEYS_PER_PAGE = 16


def is_term(key: str) -> bool:
    """Whether a numbered entry is a term, and neither a key for search nor a spelling."""
    return key[0] != STEM and "\0" not in key


def number_of(txn: Transaction, key: str) -> int | None:
    raw = key.encode()
    entry = txn.get(Table.KEY_TERM, raw) if 0 < len(raw) <= MAX_KEY_BYTES else None
    return None if entry is None else int.from_bytes(entry[:4])


def begins_a_key(txn: Transaction, start: str) -> bool:
    raw = start.encode()
    entry = txn.seek(Table.KEY_TERM, raw) if 0 < len(raw) <= MAX_KEY_BYTES else None
    return entry is not None and entry[0][: len(raw)] == raw


def starting_with(txn: Transaction, start: str) -> dict[str, int]:
    """The keys that start so, in order, and their numbers."""
    raw = start.encode()
    entries = txn.items(Table.KEY_TERM, raw) if len(raw) <= MAX_KEY_BYTES else ()
    return {key.decode(): int.from_bytes(entry[:4]) for key, entry in entries}


def keys_of(txn: Transaction, terms: Numbers) -> list[str]:
    pages, places = np.divmod(terms, _KEYS_PER_PAGE)
    stored = txn.require_many(Table.TERM_KEYS, number_keys(pages))
    return [
        page.tobytes().split(b"\n", at + 1)[at].decode()
        for page, at in zip(stored, places.tolist(), strict=True)
    ]


def spellings_of(txn: Transaction, key: str, holders: Callable[[Numbers], Numbers]) -> list[str]:
    """A term's spellings, most used first. Ties go by code point, to lower case.

    `holders` says how many documents hold each of some numbers.
    """
    raw = key.encode()
    entry = txn.require(Table.KEY_TERM, raw)
    first = str(entry[4:], "utf-8") or key
    near = txn.seek(Table.SPELLING_NUMBER, prefix := raw + SPELT)
    if near is None or near[0][: len(prefix)] != prefix:
        return [first]
    others = list(txn.items(Table.SPELLING_NUMBER, prefix))
    total, *counts = holders(np.frombuffer(b"".join([entry[:4], *(n for _, n in others)]), ">u4")).tolist()
    spellings = [name[len(prefix) :].decode() for name, _ in others]
    counted = [(total - sum(counts), first), *zip(counts, spellings, strict=True)]
    return [spelling for count, spelling in sorted(counted, reverse=True) if count]


def enter(
    txn: Transaction, totals: Totals, keys: Strings, spellings: Objects, uses: Numbers
) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    """For each form: its term, and its spelling's own number or 0.

    A spelling is empty if it equals the key. Of new terms, the most used get the lowest numbers, which
    keeps the terms that queries meet most on few pages.
    """
    # The forms come in sorted runs, which a stable sort merges.
    order = keys.codes.argsort(kind="stable")
    is_first = firsts(keys.codes.take(order))
    of_form = np.empty(len(order), np.intp)
    of_form[order] = is_first.cumsum() - 1
    most_used = np.zeros(np.count_nonzero(is_first), np.int64)
    np.maximum.at(most_used, of_form, uses << 32 | np.arange(len(order)))
    most_used &= 0xFFFFFFFF
    names = keys.take(most_used).objects()
    terms, first_spellings = _enter(
        txn, totals, Table.KEY_TERM, names, spellings[most_used], np.bincount(of_form, uses)
    )

    other = order[(spellings != first_spellings[of_form]).take(order)]
    pairs = zip(names[of_form[other]].tolist(), spellings[other].tolist(), strict=True)
    spelt = [key + SPELT + (spelling or key) for key, spelling in pairs]
    places = {name: place for place, name in enumerate(sorted(dict.fromkeys(spelt)))}
    of_other = np.fromiter(map(places.__getitem__, spelt), np.intp, len(spelt))
    names, nothing = np.fromiter(places, object, len(places)), np.full(len(places), b"", object)
    numbers, _ = _enter(
        txn, totals, Table.SPELLING_NUMBER, names, nothing, np.bincount(of_other, uses[other])
    )
    spelling = np.zeros(len(order), np.uint32)
    spelling[other] = numbers[of_other]
    return terms.take(of_form), spelling


def _enter(
    txn: Transaction, totals: Totals, table: Table, names: Objects, spellings: Objects, uses: Numbers
) -> tuple[NDArray[np.uint32], Objects]:
    """The number and first spelling of each name. The names ascend."""
    numbers = np.empty(len(names), np.uint32)
    empty = txn.count(table) == 0
    entries = [] if empty else txn.copies(table, names.tolist())
    known = np.zeros(len(names), np.bool_) if empty else np.fromiter(map(bool, entries), np.bool_)
    old = [entry for entry in entries if entry]
    numbers[known] = np.frombuffer(b"".join([entry[:4] for entry in old]), ">u4")
    spellings[known] = np.array([entry[4:] for entry in old], object)

    new = np.flatnonzero(~known)
    by_use = new[np.argsort(-np.minimum(uses[new], 0x7FFF).astype(np.int16), kind="stable")]
    reused = [key for key, _ in islice(txn.items(Table.UNUSED_TERMS), len(new))]
    for key in reused:
        txn.delete(Table.UNUSED_TERMS, key)
    fresh = np.arange(totals.next_term, totals.next_term + len(new) - len(reused))
    totals.next_term += len(fresh)
    numbers[by_use] = np.concatenate((np.frombuffer(b"".join(reused), ">u4"), fresh))
    _set_keys(txn, numbers[by_use], names[by_use].tolist())
    values = map(bytes.__add__, number_keys(numbers[new]), spellings[new].tolist())
    txn.put_many(table, zip(names[new].tolist(), values, strict=True), append=empty)
    if table is Table.KEY_TERM:
        readings.enter(txn, names[new].tolist())
    return numbers, spellings


def _set_keys(txn: Transaction, numbers: Numbers, keys: list[bytes]) -> None:
    """The numbers ascend."""
    pages, places = np.divmod(numbers, _KEYS_PER_PAGE)
    starts = firsts(pages).nonzero()[0]
    entries = []
    for page, (start, end) in zip(
        number_keys(pages[starts]), pairwise([*starts.tolist(), len(keys)]), strict=True
    ):
        lines = keys[start:end]
        if len(lines) < _KEYS_PER_PAGE:
            stored = txn.get(Table.TERM_KEYS, page)
            lines = [b""] * _KEYS_PER_PAGE if stored is None else stored.tobytes().split(b"\n")
            for place, key in zip(places[start:end].tolist(), keys[start:end], strict=True):
                lines[place] = key
        entries.append((page, b"\n".join(lines)))
    txn.put_many(Table.TERM_KEYS, entries)


def drop(txn: Transaction, terms: Numbers) -> None:
    """Forget terms and spellings, ascending, that no document holds.

    A number can be used again at once: its old postings are all of removed documents.
    """
    for number, key in zip(number_keys(terms), keys_of(txn, terms), strict=True):
        txn.delete(Table.SPELLING_NUMBER if "\0" in key else Table.KEY_TERM, key.encode())
        readings.drop(txn, key)
        txn.put(Table.UNUSED_TERMS, number, b"")
    _set_keys(txn, terms, [b""] * len(terms))
