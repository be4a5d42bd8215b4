"""The systems that an experiment compares. Each turns a query's text into weighted term keys."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from numbers import Real

from csm_search.errors import InputError
from csm_search.evaluation.baselines import Bo1, Rewritten, Rm3
from csm_search.index import Index
from csm_search.relations.query import Query, read
from csm_search.retrieval.bm25 import Bm25
from csm_search.retrieval.expansion import ExpansionTerm, additions, as_added
from csm_search.retrieval.matching import Added, Weighted, as_typed, search_key
from csm_search.retrieval.settings import SearchSettings, check_ranges, overridden
from csm_search.store.snapshot import Snapshot

BASELINE = "bm25"
UNEXPANDED = "unexpanded"

Expander = Callable[[Index, str], Mapping[str, float] | Iterable[ExpansionTerm]]
"""Gives the terms to add to a query, with weights where a typed word has 1."""


@dataclass(frozen=True, slots=True)
class ExperimentSettings:
    search: SearchSettings = field(default_factory=SearchSettings)
    rm3: Rm3 = field(default_factory=Rm3)
    bo1: Bo1 = field(default_factory=Bo1)
    depth: int = 1000
    """How many documents a run holds for each query."""
    margin: float = 0.1
    """A query is helped or hurt when its average precision changes by more than this share."""

    def __post_init__(self) -> None:
        check_ranges(self, depth=(1, None), margin=(0, 1))

    def changed(self, changes: Mapping[str, object]) -> "ExperimentSettings":
        """With other values by name: `depth`, `rm3.terms`, or a search setting such as `k1`."""
        result = self
        for name, value in changes.items():
            part, dot, setting = name.rpartition(".")
            if name in ("depth", "margin"):
                result = overridden(result, {name: value})
            elif not dot or part in ("search", "rm3", "bo1"):
                part = part or "search"
                result = overridden(result, {part: overridden(getattr(result, part), {setting: value})})
            else:
                raise InputError(f"no setting is named {name!r}. The groups are search, rm3 and bo1")
        return result


@dataclass(frozen=True, slots=True)
class System:
    settings: SearchSettings
    query: Callable[[Index, str], Rewritten]


def systems_for(
    settings: ExperimentSettings, names: Iterable[str] | None, own: Mapping[str, Expander | SearchSettings]
) -> dict[str, System]:
    """BM25 first, then the named built-in systems or all of them, then the user's."""
    search = settings.search
    built_in = {
        BASELINE: _reading(_as_typed, replace(search, title_weight=0.0, phrase_weight=0.0)),
        UNEXPANDED: _reading(_as_typed, search),
        "rm3": _reading(settings.rm3.query, replace(search, typed_first=False)),
        "bo1": _reading(settings.bo1.query, replace(search, typed_first=False)),
        "csm": _reading(_expanded, search),
        "csm-binary": _reading(_expanded, replace(search, weighted=False)),
        "csm-word-by-word": _reading(_expanded, replace(search, word_by_word=True)),
        "csm-no-smoothing": _reading(_expanded, replace(search, smoothing=0.0)),
        "csm-no-hierarchy": _reading(_expanded, replace(search, narrower=0, broader=0)),
        "hierarchy-only": _reading(_expanded, replace(search, terms=0, synonym_weight=0.0)),
    }
    systems = {}
    for name in built_in if names is None else (BASELINE, *names):
        if name not in built_in:
            raise InputError(f"no system is named {name!r}. There are: {', '.join(built_in)}")
        systems[name] = built_in[name]
    for name, given in own.items():
        if name in built_in or not name.strip():
            raise InputError(f"{name!r} cannot name a system: it is empty or taken")
        if isinstance(given, SearchSettings):
            systems[name] = _reading(_expanded, given)
        else:
            systems[name] = System(search, partial(_own_query, name, given, search))
    return systems


def _reading(method: Callable[[Bm25, Query, Weighted], Rewritten], search: SearchSettings) -> System:
    def rewrite(text: str, snapshot: Snapshot) -> Rewritten:
        query = read(snapshot, text)
        return method(Bm25(snapshot, search), query, as_typed(snapshot, query, search))

    return System(search, lambda index, text: index.read(partial(rewrite, text)))


def _as_typed(bm25: Bm25, query: Query, typed: Weighted) -> Rewritten:
    return typed, []


def _expanded(bm25: Bm25, query: Query, typed: Weighted) -> Rewritten:
    return typed, additions(bm25, query, typed)


def _own_query(name: str, expander: Expander, search: SearchSettings, index: Index, text: str) -> Rewritten:
    given = expander(index, text)
    added = []
    if isinstance(given, Mapping):
        added = [Added(search_key(term), weight, name, term) for term, weight in sorted(given.items())]
    else:
        for item in given if isinstance(given, Iterable) else [given]:
            if not isinstance(item, ExpansionTerm):
                raise InputError(f"{name} must return a dict of terms and weights, or ExpansionTerms")
            added.append(as_added(item))
    for term in added:
        if not isinstance(term.weight, Real) or not math.isfinite(term.weight):
            raise InputError(
                f"{name} gave {term.term!r} the weight {term.weight!r}, which is not a finite number"
            )
    typed, _ = _reading(_as_typed, search).query(index, text)
    return typed, [term._replace(weight=float(term.weight)) for term in added]
