"""The systems that an experiment compares. Each turns a query's text into weighted term keys."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from numbers import Real

from csm_search.errors import InputError
from csm_search.evaluation.baselines import Bo1, Rewritten, Rm3
from csm_search.index import Index
from csm_search.retrieval.expansion import ExpansionTerm, additions, as_added
from csm_search.retrieval.matching import Added, search_key
from csm_search.retrieval.request import Request
from csm_search.retrieval.settings import SearchSettings, check_ranges, overridden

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
    rewrite: Callable[[Request], Rewritten]
    own_terms: Callable[[Index, str], list[Added]] = lambda index, text: []
    """What a user's `Expander` adds. It runs outside any snapshot, so it may use the index as it likes."""


def systems_for(
    settings: ExperimentSettings, names: Iterable[str] | None, own: Mapping[str, Expander | SearchSettings]
) -> dict[str, System]:
    """BM25 first, then the named built-in systems or all of them, then the user's."""
    search = settings.search
    built_in = {
        BASELINE: System(replace(search, title_weight=0.0, phrase_weight=0.0), _as_typed),
        UNEXPANDED: System(search, _as_typed),
        "rm3": System(replace(search, typed_first=False), settings.rm3.query),
        "bo1": System(replace(search, typed_first=False), settings.bo1.query),
        "csm": System(search, _expanded),
        "csm-binary": System(replace(search, weighted=False), _expanded),
        "csm-word-by-word": System(replace(search, word_by_word=True), _expanded),
        "csm-no-smoothing": System(replace(search, smoothing=0.0), _expanded),
        "csm-no-hierarchy": System(replace(search, narrower=0, broader=0), _expanded),
        "hierarchy-only": System(replace(search, terms=0, synonym_weight=0.0), _expanded),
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
            systems[name] = System(given, _expanded)
        else:
            systems[name] = System(search, _as_typed, partial(_own_terms, name, given))
    return systems


def _as_typed(request: Request) -> Rewritten:
    return request.typed, []


def _expanded(request: Request) -> Rewritten:
    return request.typed, additions(request)


def _own_terms(name: str, expander: Expander, index: Index, text: str) -> list[Added]:
    given = expander(index, text)
    if isinstance(given, Mapping):
        added = [Added(search_key(term), weight, name, term) for term, weight in sorted(given.items())]
    else:
        terms = list(given) if isinstance(given, Iterable) else [given]
        if not all(isinstance(term, ExpansionTerm) for term in terms):
            raise InputError(f"{name} must return a dict of terms and weights, or ExpansionTerms")
        added = list(map(as_added, terms))
    for _, weight, _, term, _ in added:
        if not isinstance(weight, Real) or not math.isfinite(weight):
            raise InputError(f"{name} gave {term!r} the weight {weight!r}, which is not a finite number")
    return [term._replace(weight=float(term.weight)) for term in added]
