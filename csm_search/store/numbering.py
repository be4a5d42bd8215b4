"""Give a commit's forms their numbers in the vocabulary. A form is a key in one of its spellings."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from csm_search.arrays import Mask, Numbers, Objects, firsts
from csm_search.store import vocabulary
from csm_search.store.batch import Analysed
from csm_search.store.strings import Strings
from csm_search.store.totals import Totals
from csm_search.store.transaction import Transaction
from csm_search.text.words import STEM


class Forms(NamedTuple):
    """What the vocabulary says of each form of one part."""

    term: Numbers
    spelling: Numbers
    """The spelling's own number, or 0 for a term's first."""
    is_term: Mask


def numbered(txn: Transaction, totals: Totals, parts: Sequence[Analysed]) -> list[Forms]:
    """Enter what is new. A new term's first spelling is that of its most used form."""
    uses = [np.bincount(part.postings.form, minlength=len(part.keys.codes)) for part in parts]
    keys, places = _merged([part.keys for part in parts])
    key_uses, most_uses = np.zeros((2, len(keys)), np.intp)
    spellings = np.empty(len(keys), object)
    for part, place, used in zip(parts, places, uses, strict=True):
        np.add.at(key_uses, place, used)
        leads = used > most_uses.take(place)
        np.maximum.at(most_uses, place, used)
        leads &= used == most_uses.take(place)
        spellings[place[leads]] = _spellings(part)[leads]
    terms = vocabulary.look_up(txn, keys, spellings)

    others: dict[bytes, int] = defaultdict(count(1).__next__)
    other_places = [
        _other_spellings(part, place, keys, spellings, others)
        for part, place in zip(parts, places, strict=True)
    ]
    names, nothing = np.fromiter(others, object, len(others)), np.full(len(others), b"", object)
    other_uses = np.bincount(np.concatenate(other_places), np.concatenate(uses), len(others) + 1)[1:]
    order = np.array(sorted(range(len(names)), key=names.tolist().__getitem__), np.intp)
    spelt = np.empty(len(names), np.uint32)
    spelt[order] = vocabulary.look_up(txn, names.take(order), nothing.copy())

    numbers, use = np.append(terms, spelt), np.append(key_uses, other_uses)
    new = np.flatnonzero(numbers == 0)
    names, spellings = np.append(keys, names)[new], np.append(spellings, nothing)[new]
    numbers[new] = vocabulary.add(txn, totals, names, spellings, use.take(new))
    spelt = np.append(np.uint32(0), numbers[len(keys) :])
    return [
        Forms(numbers.take(place), spelt.take(other), ~part.keys.start_with(STEM))
        for part, place, other in zip(parts, places, other_places, strict=True)
    ]


def _merged(parts: list[Strings]) -> tuple[Objects, list[Numbers]]:
    """The distinct keys, ascending, and the places of each part's keys among them."""
    keys = Strings.concatenate(parts)
    order = keys.codes.argsort(kind="stable")  # it merges the parts' sorted runs
    is_first = firsts(keys.codes.take(order))
    places = np.empty(len(order), np.int32)
    places[order] = is_first.cumsum(dtype=np.int32) - 1
    bounds = np.cumsum([len(part.codes) for part in parts])
    return keys.take(order[is_first]).objects(), np.split(places, bounds[:-1])


def _spellings(part: Analysed) -> Objects:
    """Made when needed, since a whole commit's would take much memory."""
    return np.fromiter(part.spellings.splitlines(), object, len(part.keys.codes))


def _other_spellings(
    part: Analysed, places: Numbers, keys: Objects, first_spellings: Objects, others: dict[bytes, int]
) -> Numbers:
    """For each form, what `others` has for its name. 0 if it has its term's first spelling."""
    spellings = _spellings(part)
    differs = np.flatnonzero(spellings != first_spellings.take(places))
    pairs = zip(keys.take(places.take(differs)).tolist(), spellings.take(differs).tolist(), strict=True)
    found = np.zeros(len(places), np.int32)
    found[differs] = [others[key + b"\0" + (spelling or key)] for key, spelling in pairs]
    return found
