"""The best documents for a query."""

from collections.abc import Mapping
from dataclasses import dataclass

from csm_search.errors import InputError
from csm_search.retrieval.bm25 import Bm25, best_documents
from csm_search.retrieval.expansion import expanded
from csm_search.retrieval.query import typed_query
from csm_search.retrieval.settings import SearchSettings, settings_for
from csm_search.retrieval.snippets import Marks, snippet
from csm_search.store.snapshot import Snapshot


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
    snapshot: Snapshot, query: str, limit: int, expand: bool, snippets: bool, settings: SearchSettings | str
) -> tuple[Hit, ...]:
    chosen = settings_for(settings)
    terms = expanded(snapshot, query, chosen) if expand else typed_query(query)
    return hits(snapshot, terms, limit, snippets, chosen)


def hits(
    snapshot: Snapshot, query: Mapping[str, float], limit: int, snippets: bool, settings: SearchSettings
) -> tuple[Hit, ...]:
    """The best documents for weighted term keys. Ties break by id."""
    if limit < 0:
        raise InputError(f"limit must be 0 or more, not {limit}")
    if not limit:
        return ()
    scores = Bm25.of(snapshot, settings).scores(snapshot, query)
    numbers = best_documents(scores, limit).tolist()
    best = sorted(zip((-scores.take(numbers)).tolist(), map(snapshot.head, numbers), numbers, strict=True))[
        :limit
    ]
    if not snippets:
        return tuple([Hit(head.id, -loss, head.title, head.url) for loss, head, _ in best])
    return tuple(
        Hit(head.id, -loss, head.title, head.url, *snippet(snapshot.document(number).text, query))
        for loss, head, number in best
    )
