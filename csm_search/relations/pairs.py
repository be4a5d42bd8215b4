"""The corpus's strongest pairs, without scoring every pair or holding them all."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from csm_search.arrays import Floats, Numbers
from csm_search.limits import check_count
from csm_search.relations.csm import Weighting, Weights, csm, weights_for
from csm_search.relations.curation import Curation, listed_rules
from csm_search.relations.patterns import pattern
from csm_search.relations.query import default_minimum, read, term_key
from csm_search.relations.similarity import compare
from csm_search.relations.terms import candidate_terms
from csm_search.store.counts import Counts
from csm_search.store.snapshot import Snapshot
from csm_search.text.identity import is_piece

Measure = Callable[[int, Floats, Floats, Floats, Floats], Floats]
"""From n, a, F, T and T2 to a score, as `csm`. Of a pair, f is the term whose vector varies more."""

_TERMS_AT_ONCE = 256
_PAIRS_AT_ONCE = 2_000_000
_ROUNDING = 1.001  # slack on the upper bound, since scores come from rounded weights


@dataclass(frozen=True, slots=True)
class Pair:
    including: str
    included: str
    score: float
    """S(including, included)."""
    documents: int
    pinned: bool = False


class ScoredPair(NamedTuple):
    negated_score: float
    """So that tuples sort best first and ties break by key."""
    including: str
    included: str
    documents: int


def pairs(
    snapshot: Snapshot,
    limit: int,
    listed: list[str] | None,
    weighted: Weighting,
    raw: bool,
    minimum: int | None,
) -> tuple[Pair, ...]:
    check_count("limit", limit)
    check_count("min_documents", 1 if minimum is None else minimum, least=1)
    weights = weights_for(snapshot, weighted)
    minimum = minimum or default_minimum(snapshot.sizes.documents)
    keys = None if listed is None else {term_key(snapshot, text) for text in listed}
    terms = candidate_terms(snapshot, minimum, raw, keys)
    pins = [] if raw else list(_pinned(snapshot, weights, keys))[:limit]

    def accept(first: str, second: str) -> bool:
        curation = Curation(snapshot, [first])
        if curation.blocks(second):
            return False
        return raw or not (second in curation.pinned or overlap_in_form(snapshot, first, second))

    best = best_pairs(snapshot, terms, limit - len(pins), weights, minimum, accept=accept)
    label = snapshot.label
    return (
        *pins,
        *(Pair(label(first), label(second), -negated, shared) for negated, first, second, shared in best),
    )


def overlap_in_form(snapshot: Snapshot, first: str, second: str) -> bool:
    """Whether one of two terms is a piece of the other, so that they always occur together."""
    short, long = sorted((first, second), key=len)
    return short in long and is_piece(short, snapshot.label(long))


def _pinned(snapshot: Snapshot, weights: Weights, keys: set[str] | None) -> Iterator[Pair]:
    curation = Curation(snapshot, [])
    for rule in listed_rules(snapshot):
        if rule.action == "pin" and rule.other is not None:
            both = [term_key(snapshot, text) for text in (rule.term, rule.other)]
            if not any(map(curation.blocks, both)) and (keys is None or keys.issuperset(both)):
                one, other = (
                    pattern(snapshot, read(snapshot, text, as_term=True).keys)
                    for text in (rule.term, rule.other)
                )
                forward, backward, shared = compare(snapshot, one, other, weights)
                names = (rule.term, rule.other) if forward >= backward else (rule.other, rule.term)
                yield Pair(*names, max(forward, backward), shared, pinned=True)


def best_pairs(
    snapshot: Snapshot,
    terms: Numbers,
    limit: int,
    weights: Weights,
    minimum: int,
    measure: Measure = csm,
    accept: Callable[[str, str], bool] = lambda first, second: True,
) -> list[ScoredPair]:
    """The best pairs of these terms that score above 0, share `minimum` documents and are accepted by key.

    Terms are taken in the order of the highest CSM that they could reach, each against all before it, until
    none could enter the list. Another measure has no such bound, so all its pairs are scored.
    """
    size = snapshot.sizes.documents
    counts = snapshot.counts(terms)
    sums, squares = weights.moments(counts)
    spread = size * squares - sums * sums
    usable = (counts.documents < size) & (spread > 0)
    bound = _max_numerator(size, counts, weights, sums) / np.sqrt(np.where(usable, spread, 1))
    order = np.flatnonzero(usable)[np.argsort(-bound[usable], kind="stable")]
    terms = terms[order]
    sums, squares, spread, bound = (array[order] for array in (sums, squares, spread, bound))

    # Integer entries make the sums the same in any order of documents.
    unit = 1 << (62 - size.bit_length()) // 2
    matrix = sparse.csr_array((0, snapshot.totals.next_document), dtype=np.int64)
    keys: list[str] = []
    best: list[ScoredPair] = []
    floor = 1e-9
    while limit and (start := len(keys)) < len(terms):
        if measure is csm and bound[start] * _ROUNDING < floor:
            break
        chunk = terms[start : start + max(1, min(_TERMS_AT_ONCE, _PAIRS_AT_ONCE // (start + 1)))]
        keys += snapshot.keys(chunk)
        block = _vectors(snapshot, keys[start:], weights, unit)
        matrix = sparse.vstack((matrix, block), format="csr")
        products = (block @ matrix.T).tocoo()
        earlier = products.col < products.row + start
        one, other = products.col[earlier], products.row[earlier] + start
        swap = spread[other] > spread[one]
        first, second = np.where(swap, other, one), np.where(swap, one, other)
        scores = measure(size, products.data[earlier] / unit**2, sums[first], sums[second], squares[second])

        # Best first and a part at a time, since the floor rises and spares the rest their checks.
        contenders = np.flatnonzero(scores >= floor)
        contenders = contenders[np.argsort(-scores[contenders])]
        for at in range(0, len(contenders), max(limit, 1000)):
            part = contenders[at : at + max(limit, 1000)]
            if not len(part := part[scores[part] >= floor]):
                break
            shared = _shared(matrix, first[part], second[part])
            for i, j, score, documents in zip(first[part], second[part], scores[part], shared, strict=True):
                names = sorted((keys[i], keys[j])) if spread[i] == spread[j] else (keys[i], keys[j])
                if documents >= minimum and accept(*names):
                    best.append(ScoredPair(-float(score), names[0], names[1], documents))
            best = sorted(best)[:limit]
            if len(best) == limit:
                floor = -best[-1].negated_score
    return best


def _max_numerator(size: int, counts: Counts, weights: Weights, sums: Floats) -> Floats:
    """For each term, the highest that CSM's numerator can be: the other term is 1 wherever that adds."""
    above_mean = np.maximum(size * np.array([*weights, 1.0]) - sums[:, None], 0)
    return np.asarray((above_mean * np.column_stack((counts.once, counts.twice, counts.more))).sum(axis=1))


def _vectors(snapshot: Snapshot, keys: list[str], weights: Weights, unit: int) -> Any:
    documents, frequencies = zip(*(pattern(snapshot, [key]) for key in keys), strict=True)
    entries = np.rint(weights.of(np.concatenate(frequencies)) * unit).astype(np.int64)
    bounds = np.cumsum([0, *map(len, documents)], dtype=np.int32)
    shape = len(keys), snapshot.totals.next_document
    return sparse.csr_array((entries, np.concatenate(documents).astype(np.int32), bounds), shape=shape)


def _shared(matrix: Any, first: Numbers, second: Numbers) -> list[int]:
    """How many documents each pair of rows shares."""
    marked = np.zeros(matrix.shape[1], np.bool_)
    documents, bounds = matrix.indices, matrix.indptr
    shared = []
    for i, j in zip(first.tolist(), second.tolist(), strict=True):
        mine = documents[bounds[j] : bounds[j + 1]]
        marked[mine] = True
        shared.append(np.count_nonzero(marked.take(documents[bounds[i] : bounds[i + 1]])))
        marked[mine] = False
    return list(map(int, shared))
