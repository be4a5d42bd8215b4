"""Terms' keys, numbers and spellings.

A term's entry holds the spelling that it first came with. Each other spelling is an entry of its own, with
a number and so a document count. The first spelling's count is what those leave of the term's, so the
usual term, which has one spelling, costs nothing more.
"""

from itertools import islice

import numpy as np
from numpy.typing import NDArray

from csm_search.store.codecs import MAX_KEY_BYTES, Numbers, number_keys
from csm_search.store.columns import MORE, ONCE, TERM_COUNTS
from csm_search.store.tables import Table
from csm_search.store.totals import Totals
from csm_search.store.transaction import Transaction
from csm_search.text.words import SEARCH_ONLY

SPELT = b"\0"


def is_candidate(key: str) -> bool:
    """Whether a numbered entry is a candidate for related terms: neither search-only nor a spelling."""
    return key[0] != SEARCH_ONLY and "\0" not in key


def number_of(txn: Transaction, key: str) -> int | None:
    raw = key.encode()
    entry = txn.get(Table.KEY_TERM, raw) if 0 < len(raw) <= MAX_KEY_BYTES else None
    return None if entry is None else int.from_bytes(entry[:4])


def keys_of(txn: Transaction, terms: Numbers) -> list[str]:
    return b"\n".join([*txn.require_many(Table.TERM_KEY, number_keys(terms)), b""]).decode().split("\n")[:-1]


def spellings_of(txn: Transaction, key: str) -> list[str]:
    """A term's spellings in live documents, most used first. Ties go to the later in code order: lower case."""
    raw = key.encode()
    entry, others = txn.family(Table.KEY_TERM, raw, raw + SPELT)
    first = str(entry[4:], "utf-8") or key
    if not others:
        return [first]
    numbers = [int.from_bytes(entry[:4]), *(int.from_bytes(number) for _, number in others)]
    rows = TERM_COUNTS.rows(txn, numbers)
    counts = [row[ONCE] for row in rows[1:]]
    spellings = [name[len(raw) + 1 :].decode() for name, _ in others]
    counted = [(sum(rows[0][: MORE + 1]) - sum(counts), first), *zip(counts, spellings, strict=True)]
    return [spelling for count, spelling in sorted(counted, reverse=True) if count]


def enter(
    txn: Transaction, totals: Totals, keys: list[bytes], spellings: list[bytes], uses: Numbers
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For distinct forms: each one's term, and its spelling's own number or -1. New ones are numbered.

    A spelling is empty if it equals the key. The most used forms get the lowest numbers, which keeps the
    terms that queries meet most on few pages.
    """
    rank = np.argsort(-uses, kind="stable")
    order = np.array(sorted(rank.tolist(), key=keys.__getitem__), np.intp)
    sorted_keys = np.array(keys, object)[order]
    sorted_spellings = np.array(spellings, object)[order]
    is_first = np.ones(len(order), np.bool_)
    is_first[1:] = sorted_keys[1:] != sorted_keys[:-1]
    of_form = np.cumsum(is_first) - 1
    numbers, first_spellings = _enter(
        txn, totals, sorted_keys[is_first], sorted_spellings[is_first], uses[order][is_first]
    )
    term, spelling = np.empty(len(order), np.int64), np.full(len(order), -1)
    term[order] = numbers[of_form]

    other = np.flatnonzero(sorted_spellings != first_spellings[of_form])
    pairs = zip(sorted_keys[other], sorted_spellings[other], strict=True)
    names = np.array([key + SPELT + (spelt or key) for key, spelt in pairs], object)
    spelling[order[other]] = _enter(txn, totals, names, np.full(len(names), b"", object), uses[order[other]])[
        0
    ]
    return term, spelling


def _enter(
    txn: Transaction,
    totals: Totals,
    names: NDArray[np.object_],
    spellings: NDArray[np.object_],
    uses: Numbers,
) -> tuple[NDArray[np.int64], NDArray[np.object_]]:
    """The number and first spelling of each distinct name."""
    numbers = np.empty(len(names), np.int64)
    empty = txn.count(Table.KEY_TERM) == 0
    entries = np.array([None] * len(names) if empty else txn.copies(Table.KEY_TERM, names.tolist()), object)
    known = entries.astype(np.bool_)
    old = entries[known].tolist()
    numbers[known] = np.frombuffer(b"".join([entry[:4] for entry in old]), ">u4")
    spellings = spellings.copy()
    spellings[known] = np.array([entry[4:] for entry in old], object)

    new = np.flatnonzero(~known)
    by_use = new[np.argsort(-uses[new], kind="stable")]
    reused = [key for key, _ in islice(txn.items(Table.UNUSED_TERMS), len(new))]
    for key in reused:
        txn.delete(Table.UNUSED_TERMS, key)
    fresh = np.arange(totals.next_term, totals.next_term + len(new) - len(reused))
    totals.next_term += len(fresh)
    numbers[by_use] = np.concatenate((np.frombuffer(b"".join(reused), ">u4"), fresh))
    by_number = zip(number_keys(numbers[by_use]), names[by_use].tolist(), strict=True)
    txn.put_many(Table.TERM_KEY, by_number, append=not reused)
    values = map(bytes.__add__, number_keys(numbers[new]), spellings[new].tolist())
    txn.put_many(Table.KEY_TERM, zip(names[new].tolist(), values, strict=True), append=empty)
    return numbers, spellings


def drop(txn: Transaction, terms: Numbers) -> None:
    """Forget terms and spellings that no document holds. Old postings of a reused number are all removed ones."""
    for key in number_keys(terms):
        txn.delete(Table.KEY_TERM, bytes(txn.require(Table.TERM_KEY, key)))
        txn.delete(Table.TERM_KEY, key)
        txn.put(Table.UNUSED_TERMS, key, b"")
