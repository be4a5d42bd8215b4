"""CSM between two given terms."""

import math
from collections.abc import Sequence

import numpy as np

from csm_search.relations.csm import Weighting, Weights, csm, weights_for
from csm_search.relations.patterns import Pattern, intersect, pattern
from csm_search.relations.query import read
from csm_search.store.postings import Postings
from csm_search.store.snapshot import Snapshot


def similarity(snapshot: Snapshot, first: str, second: str, weighted: Weighting = True) -> float:
    one, other = read(snapshot, first), read(snapshot, second, as_term=True)
    patterns = pattern(snapshot, one.keys), pattern(snapshot, other.keys)
    return compare(snapshot, *patterns, weights_for(snapshot, weighted))[0]


def compare(
    snapshot: Snapshot, first: Pattern, second: Pattern, weights: Weights
) -> tuple[float, float, int]:
    """S(first, second), S(second, first), and the documents that they share."""
    shared, mine, theirs = intersect(first, second)
    product = math.fsum((weights.of(mine) * weights.of(theirs)).tolist())
    size, f, t = snapshot.sizes.documents, moments(first, weights), moments(second, weights)
    forward, backward = csm(size, product, f[0], *t), csm(size, product, t[0], *f)
    return float(forward) + 0.0, float(backward) + 0.0, len(shared)  # adding 0.0 turns -0.0 into 0.0


def compare_terms(
    snapshot: Snapshot, query: Pattern, keys: Sequence[str], weights: Weights
) -> list[tuple[float, int]]:
    """S(query, term) and the shared documents, for some terms that the corpus holds."""
    lists = list(map(snapshot.postings, keys))
    documents, entries = map(np.concatenate, zip(*lists, strict=True))
    in_query = np.zeros(max(documents.max(), query.documents[-1]) + 1, np.uint8)
    in_query[query.documents] = query.frequencies
    # A 4 x 4 table for each term counts its documents by the query's frequency and the term's (0 to 3).
    term = np.arange(0, 16 * len(keys), 16).repeat([len(each.documents) for each in lists])
    cells = term + 4 * in_query.take(documents) + Postings(documents, entries).own
    table = np.bincount(cells, minlength=16 * len(keys)).reshape(-1, 4, 4)
    entry = weights.of(np.arange(4))
    product, own = (table * np.outer(entry, entry)).sum(axis=(1, 2)), table.sum(axis=1).T
    scores = csm(snapshot.sizes.documents, product, moments(query, weights)[0], *weights.sums(*own[1:]))
    return list(zip(scores.tolist(), table[:, 1:, 1:].sum(axis=(1, 2)).tolist(), strict=True))


def moments(vector: Pattern, weights: Weights) -> tuple[float, float]:
    """The sum of a pattern's entries, and of their squares."""
    _, once, twice, more = np.bincount(vector.frequencies, minlength=4).tolist()
    return weights.sums(once, twice, more)
