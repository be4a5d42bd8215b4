"""Broader and narrower terms, the tree around a term, and the relation of a pair."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from csm_search.hierarchy import taxonomy
from csm_search.hierarchy.names import name_of, trimmed
from csm_search.hierarchy.taxonomy import Path
from csm_search.relations.curation import Curation
from csm_search.relations.query import query_words, term_key
from csm_search.store.snapshot import Snapshot

Relation = Literal["broader", "narrower", "related", "unrelated"]


@dataclass(frozen=True, slots=True)
class HierarchyTerm:
    term: str
    key: str
    score: float
    steps: int
    """1 for a direct link, more for one through other terms."""


@dataclass(frozen=True, slots=True)
class Tree:
    term: str
    score: float
    broader: tuple["Tree", ...]
    narrower: tuple["Tree", ...]


@dataclass(frozen=True, slots=True)
class Classification:
    relation: Relation
    confidence: float
    chain: tuple[str, ...]


def _paths(snapshot: Snapshot, term: str, upward: bool) -> Iterator[Path]:
    found = trimmed(query_words(term))
    curation = Curation(snapshot, [term_key(term)])
    return (
        taxonomy.walk(
            snapshot, name_of(found), upward, lambda _, link: not curation.blocks(term_key(link.label))
        )
        if found
        else iter(())
    )


def _terms(snapshot: Snapshot, term: str, limit: int, upward: bool) -> tuple[HierarchyTerm, ...]:
    return tuple(
        HierarchyTerm(p.links[-1].label, term_key(p.links[-1].label), p.score, len(p.links))
        for p in islice(_paths(snapshot, term, upward), limit)
    )


def broader(snapshot: Snapshot, term: str, limit: int, model: str) -> tuple[HierarchyTerm, ...]:
    return _terms(snapshot, term, limit, True)


def narrower(snapshot: Snapshot, term: str, limit: int, model: str) -> tuple[HierarchyTerm, ...]:
    return _terms(snapshot, term, limit, False)


def tree(snapshot: Snapshot, term: str, depth: int, limit: int, model: str) -> Tree:
    up, down = (
        tuple(Tree(t.term, t.score, (), ()) for t in _terms(snapshot, term, limit, u) if t.steps == 1)
        for u in (True, False)
    )
    return Tree(term, 1.0, up, down)


def classify(snapshot: Snapshot, first: str, second: str, model: str) -> Classification:
    for relation, upward in (("broader", False), ("narrower", True)):
        for path in _paths(snapshot, first if upward else second, True):
            if term_key(path.links[-1].label) == term_key(second if upward else first):
                return Classification(relation, path.score, tuple(link.text for link in path.links))
    return Classification("unrelated", 0.5, ())
