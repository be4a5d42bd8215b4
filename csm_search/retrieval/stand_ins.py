"""Terms that mean what a typed term means: pinned, narrower and broader ones, and its closest companions."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from csm_search.hierarchy.queries import broader, narrower
from csm_search.relations.curation import Curation
from csm_search.retrieval.bm25 import Bm25
from csm_search.retrieval.query import Added, Query, Span, longest_first
from csm_search.retrieval.settings import SearchSettings
from csm_search.store.snapshot import Snapshot

_MAX_LOOKED_UP = 64
_MIN_CORRELATION = 0.6
_MIN_SHARED = 5


def pinned_terms(
    snapshot: Snapshot, query: Query, spans: list[Span], curation: Curation, settings: SearchSettings
) -> Iterator[Added]:
    for typed, first, last in longest_first(spans) if curation.pinned else ():
        for key, spelling in Curation(snapshot, [typed]).pinned.items():
            if key in curation.pinned:
                yield Added(key, settings.pinned_weight, "pinned", spelling, query.as_typed(first, last))


def hierarchy_terms(
    snapshot: Snapshot, query: Query, settings: SearchSettings, wanted: Callable[[str], bool]
) -> Iterator[Added]:
    """For each term of the query, the longest first, the linked terms that some document holds."""
    if not (settings.narrower or settings.broader):
        return
    # A long query says what it means by itself, and each word's other senses add noise.
    weight = settings.hierarchy_weight / max(sum(weight >= 1 for weight in query.weights.values()), 1)
    used: set[int] = set()
    for _, first, last in query.wholes()[-_MAX_LOOKED_UP:]:
        places = range(first, last + 1)
        if used.intersection(places):
            continue
        typed = query.as_typed(first, last)
        for origin, linked, limit in (
            ("narrower", narrower, settings.narrower),
            ("broader", broader, settings.broader),
        ):
            found = [
                term
                for term in (linked(snapshot, typed, 2 * limit, "default") if limit else ())
                if term.score >= settings.min_hierarchy_score
                and wanted(term.key)
                and snapshot.term(term.key) is not None
            ]
            for term in found[:limit]:
                used.update(places)
                yield Added(
                    term.key, weight * term.score, origin, term.term, typed if linked is narrower else None
                )


def companions(snapshot: Snapshot, query: Query, keys: list[str], settings: SearchSettings) -> dict[str, str]:
    """For those keys whose documents are nearly those of one typed term, that term as typed."""
    bm25, size = Bm25.of(snapshot, settings), snapshot.totals.documents
    holders = {key: bm25.impacts(snapshot, key)[0] for key in keys}
    found: dict[str, str] = {}
    for typed, first, last in query.wholes()[-_MAX_LOOKED_UP:]:
        mine = bm25.impacts(snapshot, typed)[0]
        for key, theirs in holders.items():
            least, most = sorted((len(mine), len(theirs)))
            if key in found or least < max(_MIN_SHARED, _MIN_CORRELATION**2 * most) or most == size:
                continue
            shared = np.count_nonzero(mine.take(mine.searchsorted(theirs), mode="clip") == theirs)
            spread = math.sqrt(least * (size - least) * most * (size - most))
            if shared >= _MIN_SHARED and size * shared - least * most >= _MIN_CORRELATION * spread:
                found[key] = query.as_typed(first, last)
    return found
