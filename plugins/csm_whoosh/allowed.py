"""The documents that one search may show, and so the only ones that its expansion may learn from."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from whoosh import collectors
from whoosh.query import And, AndMaybe, AndNot, DisjunctionMax, Not, Or, Query

from csm_search import Index, InputError
from csm_whoosh.clauses import FreeTerm
from csm_whoosh.mirroring import usual_id_field
from csm_whoosh.postings import Mask
from csm_whoosh.query import ExpandedQuery
from csm_whoosh.scoring import Segment


class Allowed:
    """What the search would find if its free-text words were in every document."""

    def __init__(self, searcher: Any, query: Query, collector: Any) -> None:
        self._searcher = searcher
        self._query = query
        self._collector = collector

    def has_hit(self, query: Query) -> bool:
        """Whether some allowed document matches."""
        return bool((self._allowed & self._mask(query)).any())

    def part_of(self, index: Index, id_field: str | None) -> Index:
        if not self._restrictions:
            return index
        live, allowed = self._live, self._allowed
        # Haystack filters every search by model. Counting the whole index anew would gain nothing.
        if allowed.sum() == live.sum() == len(index):
            return index
        name, schema = id_field or usual_id_field(self._searcher.schema), self._searcher.schema
        if name not in schema or not schema[name].stored:
            raise InputError(f"a filtered search needs a stored id, and {name!r} is none. Give id_field")
        ids = np.concatenate([segment.postings.ids(name) for segment in self._segments])
        # Whoosh lets documents share an id.
        return index.within(ids=set(ids[allowed].tolist()).difference(ids[live & ~allowed].tolist()))

    @cached_property
    def _segments(self) -> list[Segment]:
        return [Segment(leaf, leaf.weighting) for leaf, _ in self._searcher.leaf_searchers()]

    @cached_property
    def _live(self) -> Mask:
        return np.concatenate([segment.live for segment in self._segments])

    @cached_property
    def _allowed(self) -> Mask:
        return np.asarray(np.logical_and.reduce([self._live, *self._restrictions]))

    @cached_property
    def _restrictions(self) -> list[Mask]:
        constraints = _constraints(self._query)
        masks = [] if constraints is None else [self._mask(constraints)]
        for collector in chain_of(self._collector):
            if type(collector).__module__ != collectors.__name__:  # The site's own may drop any hit.
                masks.append(self._mask(set()))
            elif isinstance(collector, collectors.FilterCollector):
                if collector.allow:
                    masks.append(self._mask(collector.allow))
                if collector.restrict:
                    masks.append(~self._mask(collector.restrict))
        return masks

    def _mask(self, documents: Any) -> Mask:
        """Of whatever Whoosh takes as a filter."""
        if isinstance(documents, Query):
            return np.concatenate([segment.evaluate(documents).hits for segment in self._segments])
        numbers = np.fromiter(self._searcher._filter_to_comb(documents), np.intp)
        return np.isin(np.arange(self._searcher.doc_count_all()), numbers)


def chain_of(collector: Any) -> Iterator[Any]:
    """A collector and those that it wraps, from the outside in."""
    yield collector
    if isinstance(collector, collectors.WrappingCollector):
        yield from chain_of(collector.child)


def _constraints(query: Query) -> Query | None:
    """What is left of a query without its free text. None if that allows everything."""
    kind = type(query)
    if kind is FreeTerm:
        return None
    if kind is ExpandedQuery:
        return _constraints(query.free.query)
    if kind is AndMaybe:
        return _constraints(query.a)
    if kind is AndNot:
        return _constraints(And([query.a, Not(query.b)]))
    if kind not in (And, DisjunctionMax, Or):
        return query
    parts = [_constraints(child) for child in query.children()]
    left = [part for part in parts if part is not None]
    if kind is And:
        return And(left) if left else None
    return Or(left) if len(left) == len(parts) else None
