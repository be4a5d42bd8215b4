"""The inner product of one pattern over documents with every candidate term's vector.

It walks documents -> terms, so its cost follows the pattern's size and not the corpus's. Sums are in fixed
point: they come out the same in any order of documents, so equal terms tie exactly.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from csm_search.arrays import Numbers, grouped, ranges, run_sizes
from csm_search.relations.csm import Floats, Weights
from csm_search.store import rows
from csm_search.store.rows import FIRST_RARE
from csm_search.store.snapshot import Snapshot

_DOCUMENTS_AT_ONCE = 256
_SLOTS_PER_POSTING = 4  # clearing and scanning this many costs about as much as sorting
_MAX_FREE_BITS = 12  # leaves the product 26 bits after the point

# glibc hands freed blocks back to the system, to be faulted in again by the next query, unless it has once
# seen a larger one freed. This block is never touched, so it takes no memory.
np.empty(16 << 20, np.uint8)


class Overlap(NamedTuple):
    terms: Numbers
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
    entry = np.array([*weights, 1, *weights, 1]) * unit
    marks = np.array([1 << shift] * 3 + [1 << shift | bool(free_bits) << free_shift] * 3)
    amounts = np.rint(values[:, None] * entry).astype(np.int64) + marks
    found, sums = _sums(snapshot, documents, amounts, max(minimum, 1), shift)
    shared = sums >> shift
    free = sums >> free_shift & ((1 << free_bits) - 1) if free_bits else shared
    return Overlap(found, (sums & ((1 << free_shift) - 1)) / unit, shared, free)


def _sums(
    snapshot: Snapshot, documents: Numbers, amounts: Numbers, minimum: int, shift: int
) -> tuple[Numbers, Numbers]:
    """The terms in `minimum` of these rows, and the sum of the amounts of the groups that hold each."""
    txn, totals, size = snapshot.txn, snapshot.totals, snapshot.totals.next_term
    # Most terms are too rare to reach the minimum, and a build numbers those together, after the others.
    skip_from, skip_to = totals.rare_range(minimum)
    needed = skip_from if skip_to == size else size
    # A few documents' rare terms are summed by sorting, which spares them a pass over the vocabulary.
    sorting = needed - FIRST_RARE > _SLOTS_PER_POSTING * len(documents) * totals.postings / max(
        totals.documents, 1
    )
    sums = np.zeros(FIRST_RARE if sorting else needed, np.int64)
    unsorted = []
    for start in range(0, len(documents), _DOCUMENTS_AT_ONCE):
        part = slice(start, start + _DOCUMENTS_AT_ONCE)
        common, *others = rows.get(txn, documents[part], 2 if needed > FIRST_RARE else 1)
        np.add.at(sums, common.terms.astype(np.intp), amounts[part].repeat(common.sizes))
        for terms, sizes in others:
            at = ((terms - np.uint32(skip_from) >= skip_to - skip_from) & (terms > 0)).nonzero()[0]
            rare = terms.take(at).astype(np.intp), amounts[part].repeat(sizes).take(at)
            if sorting:
                unsorted.append(rare)
            else:
                np.add.at(sums, *rare)
    sums[0] = 0  # what ends each group is no term
    found = (sums >= minimum << shift).nonzero()[0]
    sums = sums.take(found)
    if unsorted:
        terms, amounts = map(np.concatenate, zip(*unsorted, strict=True))
        order, starts = grouped(terms)
        sizes = run_sizes(starts, len(terms))
        enough = (sizes >= minimum).nonzero()[0]
        starts, sizes = starts.take(enough), sizes.take(enough)
        rare_sums = np.add.reduceat(amounts.take(order.take(ranges(starts, sizes))), sizes.cumsum() - sizes)
        return np.concatenate((found, terms.take(order.take(starts)))), np.concatenate((sums, rare_sums))
    return found, sums
