"""The best documents for a query."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from csm_search.errors import InputError
from csm_search.relations.csm import Floats
from csm_search.retrieval.bm25 import Bm25, Ranking
from csm_search.retrieval.expansion import ExpansionTerm, additions
from csm_search.retrieval.query import Added, Query
from csm_search.retrieval.settings import SearchSettings
from csm_search.retrieval.snippets import Marks, snippet
from csm_search.store.snapshot import Snapshot

Additions = Sequence[Added | ExpansionTerm]

# A margin that outlasts the single precision in which evaluation tools compare scores.
_JUST_BELOW = 0.99


@dataclass(frozen=True, slots=True)
class Hit:
    id: str
    score: float
    title: str
    url: str
    snippet: str = ""
    """Plain text on one line. Empty unless asked for."""
    marks: Marks = ()
    """The start and end in `snippet`, in code points, of each match."""


def search(
    snapshot: Snapshot,
    text: str,
    limit: int,
    expand: bool | list[ExpansionTerm],
    snippets: bool,
    settings: SearchSettings | str,
) -> tuple[Hit, ...]:
    """`expand` is whether to expand the query, or the terms to expand it with."""
    if not (isinstance(limit, int | np.integer) and limit >= 0):
        raise InputError(f"limit must be a whole number, 0 or more, not {limit!r}")
    chosen = SearchSettings.of(settings)
    query = Query(snapshot, text, chosen)
    if isinstance(expand, list) and not all(isinstance(term, ExpansionTerm) for term in expand):
        raise InputError("expand must be True, False, or terms that `expand` gave")
    added: Additions = additions(snapshot, query, chosen) if expand is True else expand or ()
    best = rank(snapshot, query.weights, added, limit, chosen)
    if not snippets:
        return tuple([Hit(head.id, -loss, head.title, head.url) for loss, head, _ in best])
    as_typed = Bm25.of(snapshot, chosen).scores(snapshot, query.weights)
    # Marking every added term would bury the typed ones, so they show only where they are the reason.
    keyed = [(key, term) for term in added for key in _keys(snapshot, term, chosen)]
    meant = {key: term.weight for key, term in keyed if term.origin != "csm"} | query.weights
    related = {key: term.weight for key, term in keyed}
    return tuple(
        Hit(
            head.id,
            -loss,
            head.title,
            head.url,
            *snippet(snapshot.document(number).text, meant if as_typed[number] else related),
        )
        for loss, head, number in best
    )


def rank(
    snapshot: Snapshot, typed: Mapping[str, float], added: Additions, limit: int, settings: SearchSettings
) -> Ranking:
    bm25 = Bm25.of(snapshot, settings)
    scores = bm25.scores(snapshot, typed)
    if added:
        matches = scores > 0
        whole: dict[str, float] = {}
        for term in added:
            keys = _keys(snapshot, term, settings)
            if len(keys) == 1:
                whole[keys[0]] = whole.get(keys[0], 0.0) + term.weight
            elif keys:
                each = np.array([bm25.scores(snapshot, {key: 1.0}) for key in keys])
                scores += term.weight * each.mean(axis=0) * each.all(axis=0)
        scores += bm25.scores(snapshot, whole)
        if settings.typed_first:
            _sink_others(scores, matches)
    return bm25.ranking(snapshot, scores, limit)


def _keys(snapshot: Snapshot, term: Added | ExpansionTerm, settings: SearchSettings) -> list[str]:
    """A term that the index does not hold whole, a pinned phrase say, matches by all of its words."""
    if not term.term or snapshot.term(term.key) is not None:
        return [term.key]
    return [key for key, weight in Query(snapshot, term.term, settings).weights.items() if weight >= 1]


def _sink_others(scores: Floats, matches: np.ndarray[tuple[int, ...], np.dtype[np.bool_]]) -> None:
    """Scale the scores of the other documents, if need be, to below the lowest of the matches."""
    lowest = scores[matches & (scores > 0)].min(initial=np.inf)
    others = (~matches).nonzero()[0]
    highest = scores.take(others).max(initial=0.0)
    if highest > _JUST_BELOW * lowest:
        scores[others] *= _JUST_BELOW * lowest / highest
