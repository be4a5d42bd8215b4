"""The inner product of one pattern over documents with every candidate term's vector.

It walks documents -> terms, so its cost follows the pattern's size and not the corpus's. Sums are in fixed
point: they come out the same in any order of documents, so equal terms tie exactly.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from csm_search.relations.csm import Floats, Weights
from csm_search.store.codecs import Numbers
from csm_search.store.snapshot import Snapshot

_DOCUMENTS_AT_ONCE = 128
_MAX_FREE_BITS = 12  # leaves the product 26 bits after the point

# glibc hands freed blocks back to the system, to be faulted in again by the next query, unless it has once
# seen a larger one freed. This block is never touched, so it takes no memory.
np.empty(16 << 20, np.uint8)


class Overlap(NamedTuple):
    terms: NDArray[np.intp]
    product: Floats
    """The formula's a."""
    shared: NDArray[np.int64]
    """How many of the pattern's documents hold the term."""
    free: NDArray[np.int64]
    """In how many of those it stands free. For a very large pattern, this just repeats `shared`."""


def overlap(
    snapshot: Snapshot, documents: Numbers, values: Floats, weights: Weights, minimum: int
) -> Overlap:
    """The candidates in at least `minimum` of the documents. `values` is the pattern there, from 0 to 1."""
    # One integer holds all three sums: the documents in its high bits, the free ones below, then the product.
    bits = len(documents).bit_length()
    free_bits = bits if bits <= _MAX_FREE_BITS else 0
    shift = 62 - bits
    free_shift = shift - free_bits
    unit = 1 << (free_shift - bits)
    entry = np.array([0, *weights, 1, *weights, 1]) * unit
    marks = np.array([0, *[1 << shift] * 3, *[1 << shift | bool(free_bits) << free_shift] * 3])
    # Most terms are too rare to reach the minimum, and a build numbers those together, after the others.
    size = snapshot.totals.next_term + 1
    rare_from, rare_to = snapshot.totals.rare_range(minimum)
    slots = _slots(min(size, rare_from) or size, len(documents))
    sorted_from = rare_to if slots == rare_from else slots
    sums = np.zeros(slots + 1, np.int64)
    beyond = []
    for start in range(0, len(documents), _DOCUMENTS_AT_ONCE):
        part = slice(start, start + _DOCUMENTS_AT_ONCE)
        rows = snapshot.rows(documents[part])
        terms, amount = (
            rows.entries,
            rows.spread(np.rint(values[part, None] * entry).astype(np.int64) + marks),
        )
        if sorted_from < size:
            high = terms >= sorted_from
            if sorted_from < rare_from < rare_to:
                high &= (terms < rare_from) | (terms >= rare_to)
            at = high.nonzero()[0]
            beyond.append((terms.take(at), amount.take(at)))
        if slots < size:
            terms = np.minimum(terms, slots)
        np.add.at(sums, terms.astype(np.intp), amount)
    least = max(minimum, 1) << shift
    found = (sums[:slots] >= least).nonzero()[0]
    sums = sums.take(found)
    if beyond:
        terms, amount = map(np.concatenate, zip(*beyond, strict=True))
        rare, rare_sums = _sum_by_term(terms, amount, max(minimum, 1))
        enough = rare_sums >= least
        found, sums = np.concatenate((found, rare[enough])), np.concatenate((sums, rare_sums[enough]))
    shared = sums >> shift
    free = sums >> free_shift & ((1 << free_bits) - 1) if free_bits else shared
    return Overlap(found, (sums & ((1 << free_shift) - 1)) / unit, shared, free)


def _slots(terms: int, documents: int) -> int:
    """How many terms, from the lowest number up, get a slot of their own to be summed in.

    Common terms have low numbers. The rest are summed by sorting, so that a rare query does not pay for
    clearing and scanning the whole vocabulary. A slot for each term is quicker if all fit the cache.
    """
    if terms <= min(4000 * documents, 1 << 21):
        return terms
    return min(terms, (1 << 16) + 256 * documents, 1 << 24)


def _sum_by_term(terms: Numbers, amounts: Numbers, minimum: int) -> tuple[Numbers, Numbers]:
    """The terms that come at least `minimum` times, and the sum of the amounts of each."""
    ordered = np.empty((len(terms), 2), np.uint32)
    ordered[:, 0], ordered[:, 1] = np.arange(len(terms), dtype=np.uint32), terms
    ordered.view(np.int64).ravel().sort()
    terms = np.ascontiguousarray(ordered[:, 1])
    repeated = terms[minimum - 1 :]
    repeated = repeated[repeated == terms[: len(repeated)]]
    found = np.concatenate((repeated[:1], repeated[1:][repeated[1:] != repeated[:-1]]))
    starts = terms.searchsorted(found)
    sizes = terms.searchsorted(found, "right") - starts
    offsets = sizes.cumsum() - sizes
    places = (starts - offsets).repeat(sizes)
    places += np.arange(len(places))
    return found, np.add.reduceat(amounts.take(ordered[places, 0]), offsets)
