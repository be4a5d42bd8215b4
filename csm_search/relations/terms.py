"""The corpus's terms, as a list."""

from dataclasses import dataclass

import numpy as np

from csm_search.relations.cleaning import stands_free
from csm_search.relations.curation import Curation
from csm_search.store.codecs import Numbers
from csm_search.store.columns import FREE
from csm_search.store.snapshot import Snapshot
from csm_search.text.words import SEARCH_ONLY


@dataclass(frozen=True, slots=True)
class Term:
    term: str
    key: str
    documents: int
    spellings: tuple[str, ...]
    """Most used first. Each document counts for the first spelling in it."""


def candidate_terms(snapshot: Snapshot, min_documents: int, raw: bool) -> tuple[Numbers, list[str], Numbers]:
    """The numbers, keys and counts of the unblocked candidates, in key order. Unless `raw`, whole terms only."""
    counts = snapshot.all_counts()
    enough = counts[:, :FREE].sum(axis=1) >= max(min_documents, 1)
    numbers = np.flatnonzero(enough if raw else enough & stands_free(counts))
    curation = Curation(snapshot, [])
    found = sorted(
        (key, number)
        for key, number in zip(snapshot.keys(numbers), numbers.tolist(), strict=True)
        if key[0] != SEARCH_ONLY and "\0" not in key and not curation.blocks(key)
    )
    numbers = np.array([number for _, number in found], np.intp)
    return numbers, [key for key, _ in found], counts[numbers]


def terms(snapshot: Snapshot, min_documents: int, raw: bool) -> tuple[Term, ...]:
    _, keys, counts = candidate_terms(snapshot, min_documents, raw)
    sizes = counts[:, :FREE].sum(axis=1).tolist()
    spelt = zip(keys, sizes, map(snapshot.spellings, keys), strict=True)
    return tuple(Term(spellings[0], key, size, tuple(spellings)) for key, size, spellings in spelt)
