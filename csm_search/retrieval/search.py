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
    expand: bool | Sequence[ExpansionTerm],
    snippets: bool,
    settings: SearchSettings | str,
) -> tuple[Hit, ...]:
    """`expand` is whether to expand the query, or the terms to expand it with."""
    if limit < 0:
        raise InputError(f"limit must be 0 or more, not {limit}")
    chosen = SearchSettings.of(settings)
    query = Query(snapshot, text, chosen)
    added: Additions = ()
    if expand:
        added = expand if isinstance(expand, Sequence) else additions(snapshot, query, chosen)
    best = rank(snapshot, query.weights, added, limit, chosen)
    if not snippets:
        return tuple([Hit(head.id, -loss, head.title, head.url) for loss, head, _ in best])
    as_typed = Bm25.of(snapshot, chosen).scores(snapshot, query.weights)
    # Marking every added term would bury the typed ones, so they show only where they are the reason.
    meant = _weights(snapshot, [term for term in added if term.origin != "csm"], chosen) | query.weights
    related = _weights(snapshot, added, chosen)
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
        scores += bm25.scores(snapshot, _weights(snapshot, added, settings))
        if settings.typed_first:
            _sink_others(scores, matches)
    return bm25.ranking(snapshot, scores, limit)


def _weights(snapshot: Snapshot, added: Additions, settings: SearchSettings) -> dict[str, float]:
    """A term that the index does not hold whole, a pinned phrase say, weighs by its words."""
    weights: dict[str, float] = {}
    for term in added:
        parts = {term.key: 1.0}
        if term.term and snapshot.term(term.key) is None:
            parts = Query(snapshot, term.term, settings).weights
        for key, share in parts.items():
            weights[key] = weights.get(key, 0.0) + term.weight * share / sum(parts.values())
    return weights


def _sink_others(scores: Floats, matches: np.ndarray[tuple[int, ...], np.dtype[np.bool_]]) -> None:
    """Scale the scores of the other documents, if need be, to below the lowest of the matches."""
    lowest = scores[matches & (scores > 0)].min(initial=np.inf)
    others = (~matches).nonzero()[0]
    highest = scores.take(others).max(initial=0.0)
    if highest > _JUST_BELOW * lowest:
        scores[others] *= _JUST_BELOW * lowest / highest
