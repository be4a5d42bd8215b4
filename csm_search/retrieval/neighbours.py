"""How alike a query's best documents are. Documents on one subject tend to be relevant together."""

import math

import numpy as np

from csm_search.arrays import Floats, Numbers, grouped, run_sizes
from csm_search.retrieval.scores import Scores, best
from csm_search.store.rows import Entries
from csm_search.store.snapshot import Snapshot

_SMOOTHED = 200
_NEIGHBOURS = 10
# A document's own weight among its neighbours, so that one with none that is near keeps its score.
_OWN_WEIGHT = 0.02
# Poor neighbours say less against a document than good ones say for it.
_FALLING_SHARE = 0.5
_BY_FREQUENCY = np.array([0, 1, 1.7, 2.3])
# Whole numbers add up the same in any order of terms, and that order depends on history.
_UNIT = 1024
_MANY_WORDS = 10_000


def cosines(snapshot: Snapshot, documents: Numbers) -> Floats:
    """Between every two of some documents, by tf-idf of their stems and terms. The diagonal is 0."""
    from scipy import sparse

    both = snapshot.stems_in(documents), snapshot.terms_in(documents)
    rows = Entries._make(map(np.concatenate, zip(*both, strict=True)))
    holder = np.tile(np.arange(len(documents)), 2).repeat(rows.sizes)
    order, starts = grouped(rows.term.astype(np.int64))
    holders = run_sizes(starts, len(order))
    rarity = _rarity(snapshot, documents, Entries(rows.values.take(order.take(starts)), holders))
    entries = _BY_FREQUENCY.take(rows.frequency.take(order)) * rarity.repeat(holders)
    by_term = sparse.csr_array(
        ((entries * _UNIT).astype(np.int64), holder.take(order), np.append(starts, len(order))),
        (len(starts), len(documents)),
    )
    by_term.eliminate_zeros()
    products = (by_term.T @ by_term).toarray()
    lengths = np.sqrt(np.maximum(products.diagonal(), 1))
    np.fill_diagonal(products, 0)
    return np.asarray(products / np.outer(lengths, lengths))


def _rarity(snapshot: Snapshot, documents: Numbers, terms: Entries) -> Floats:
    """ln(n / df) of the documents' terms, given an entry of each and how many of the documents hold it.

    It is 0 for a term that never stands free. Most terms of long documents are in only one of them, and add
    only to its length. Looking those up is slow, so among k documents their df is taken for sqrt(n / k).
    """
    size, is_long = snapshot.sizes.documents, np.sum(snapshot.sizes_of(documents).words) > _MANY_WORDS
    rarity = terms.free * (math.log(size * len(documents)) / 2)
    exact = terms.sizes > (1 if is_long else 0)
    counts = snapshot.counts(terms.term[exact])
    rarity[exact] = np.log(size / np.maximum(counts.holders, 1)) * (counts.free > 0)
    return np.asarray(rarity)


def smoothed(snapshot: Snapshot, scores: Scores, share: float) -> Scores:
    """The best documents' scores, each moved by a share of the way to its nearest neighbours' mean."""
    if not share or len(scores.documents) < 2:
        return scores
    documents = np.array([hit.number for hit in best(snapshot, scores, _SMOOTHED)])
    own, alike = scores.at(documents), cosines(snapshot, documents)
    nearest = alike >= np.sort(alike)[:, -_NEIGHBOURS:][:, :1]
    weights = alike**2 * nearest
    pull = (weights * (own - own[:, None])).sum(axis=1) / (weights.sum(axis=1) + _OWN_WEIGHT)
    values = scores.values.copy()
    values[scores.documents.searchsorted(documents)] += share * np.maximum(pull, _FALLING_SHARE * pull)
    return Scores(scores.documents, values)
