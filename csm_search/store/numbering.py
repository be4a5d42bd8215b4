"""Give a commit's forms their numbers in the vocabulary. A form is a key in one of its spellings."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from csm_search.arrays import Mask, Numbers, firsts
from csm_search.store import vocabulary
from csm_search.store.batch import Analysed
from csm_search.store.totals import Totals
from csm_search.store.transaction import Transaction
from csm_search.text.words import STEM


class Forms(NamedTuple):
    """What the vocabulary says of each form."""

    term: Numbers
    spelling: Numbers
    """The spelling's own number, or 0 for a term's first."""
    is_term: Mask


def numbered(txn: Transaction, totals: Totals, parts: Sequence[Analysed]) -> list[Forms]:
    """Enter what is new, and say what each part's forms are."""
    uses = [np.bincount(part.postings.form) for part in parts]
    lines, places = _merged(b"".join([part.forms for part in parts]).split(b"\n")[:-1])
    forms = _entered(txn, totals, lines, np.bincount(places, np.concatenate(uses)).astype(np.int64))
    by_part = np.split(places, np.cumsum(list(map(len, uses)))[:-1])
    return [Forms._make(column.take(some) for column in forms) for some in by_part]


def _merged(lines: list[bytes]) -> tuple[bytes, Numbers]:
    """The distinct lines in order, with a NUL after each, and the place of each line among those."""
    given = np.fromiter(lines, object, len(lines))
    order = np.fromiter(sorted(range(len(lines)), key=lines.__getitem__), np.intp, len(lines))
    ordered = given.take(order)
    is_first = firsts(ordered)
    places = np.empty(len(lines), np.intp)
    places[order] = is_first.cumsum() - 1
    return b"\0".join([*ordered[is_first].tolist(), b""]), places


def _entered(txn: Transaction, totals: Totals, lines: bytes, uses: Numbers) -> Forms:
    """A new term's first spelling is that of its most used form."""
    halves = np.fromiter(lines.split(b"\0"), object, 2 * len(uses))
    keys, spellings = halves[::2], halves[1::2]
    is_first = firsts(keys)
    starts, of_key = is_first.nonzero()[0], is_first.cumsum() - 1
    most_used = np.maximum.reduceat(uses << 32 | np.arange(len(uses)), starts) & 0xFFFFFFFF
    distinct, first_spellings = keys.take(starts), spellings.take(most_used)
    terms = vocabulary.look_up(txn, distinct, first_spellings)

    others = np.flatnonzero(spellings != first_spellings.take(of_key))
    names = np.fromiter(map(vocabulary.spelling_name, keys[others], spellings[others]), object, len(others))
    by_name, nothing = names.argsort(kind="stable"), np.full(len(others), b"", object)
    others, names = others.take(by_name), names.take(by_name)
    numbers = np.append(terms, vocabulary.look_up(txn, names, nothing.copy()))

    new = np.flatnonzero(numbers == 0)
    numbers[new] = vocabulary.add(
        txn,
        totals,
        np.append(distinct, names).take(new),
        np.append(first_spellings, nothing).take(new),
        np.append(np.add.reduceat(uses, starts), uses.take(others)).take(new),
    )
    spelling = np.zeros(len(keys), np.uint32)
    spelling[others] = numbers[len(terms) :]
    return Forms(numbers.take(of_key), spelling, keys.astype("S1") != STEM.encode())
