"""A term's pattern: its vector over the documents, in the sparse form that CSM is computed from."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from csm_search.arrays import Numbers
from csm_search.store.postings import Postings
from csm_search.store.snapshot import Snapshot


class Pattern(NamedTuple):
    documents: Numbers
    """Ascending. A document counts only if the term is in its own text, not just in repeated text."""
    frequencies: Numbers
    """Capped at 3."""


def pattern(snapshot: Snapshot, keys: Iterable[str]) -> Pattern:
    """The element-wise minimum of the keys' vectors. Empty if any key is unknown."""
    return pattern_of(map(snapshot.postings, keys))


def pattern_of(posting_lists: Iterable[Postings]) -> Pattern:
    result = Pattern(np.empty(0, np.intp), np.empty(0, np.uint16))
    for place, postings in enumerate(posting_lists):
        own = postings.own.nonzero()[0]
        vector = Pattern(postings.documents.take(own), postings.own.take(own))
        if place:
            documents, mine, theirs = intersect(result, vector)
            vector = Pattern(documents, np.minimum(mine, theirs))
        if not len((result := vector).documents):
            break
    return result


def intersect(first: Pattern, second: Pattern) -> tuple[Numbers, Numbers, Numbers]:
    """The documents in both patterns, and each pattern's frequencies in them."""
    places = first.documents.searchsorted(second.documents)
    found = (np.append(first.documents, -1).take(places) == second.documents).nonzero()[0]
    return (
        second.documents.take(found),
        first.frequencies.take(places.take(found)),
        second.frequencies.take(found),
    )
