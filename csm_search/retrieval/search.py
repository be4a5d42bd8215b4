"""The best documents for a query."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from csm_search.arrays import Numbers
from csm_search.errors import InputError
from csm_search.limits import check_count
from csm_search.relations.passages import Marks
from csm_search.retrieval.expansion import ExpansionTerm, additions, as_added, label
from csm_search.retrieval.matching import Added, sought_for
from csm_search.retrieval.ranking import scored
from csm_search.retrieval.request import Request
from csm_search.retrieval.scores import best
from csm_search.retrieval.settings import SearchSettings
from csm_search.retrieval.snippets import snippets_of
from csm_search.store.snapshot import Snapshot

SHOWN_TERMS = 5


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
    shared: tuple[str, ...] = ()
    """Weightiest first: the terms in common, from `similar`. With snippets, the added terms that it holds."""


def search(
    snapshot: Snapshot,
    text: str,
    limit: int,
    expand: bool | list[ExpansionTerm],
    snippets: bool,
    settings: SearchSettings | str,
) -> tuple[Hit, ...]:
    """`expand` is whether to expand the query, or the terms to expand it with."""
    check_count("limit", limit)
    if isinstance(expand, list) and not all(isinstance(term, ExpansionTerm) for term in expand):
        raise InputError("expand must be True, False, or terms that `expand` gave")
    request = Request.of(snapshot, text, settings)
    added = additions(request) if expand is True else list(map(as_added, expand or ()))
    top = best(snapshot, scored(request, added), limit)
    if not snippets:
        return tuple([Hit(head.id, score, head.title, head.url) for score, head, _ in top])
    numbers = np.array([hit.number for hit in top], np.intp)
    quoted, reasons = snippets_of(request, added, numbers), _reasons(request, added, numbers)
    return tuple(
        Hit(head.id, score, head.title, head.url, *snippet, shared)
        for (score, head, _), snippet, shared in zip(top, quoted, reasons, strict=True)
    )


def _reasons(request: Request, added: Sequence[Added], documents: Numbers) -> Iterator[tuple[str, ...]]:
    """For each hit, the added terms that raise its score most."""
    snapshot, own = request.snapshot, {sought.key for sought in request.typed}
    new = [term for term in added if term.key not in own]
    gains = [request.bm25.of(sought_for(snapshot, term)).at(documents) * term.weight for term in new]
    for gain in np.reshape(gains, (len(new), len(documents))).T:
        most = [new[at] for at in (-gain).argsort(kind="stable")[:SHOWN_TERMS].tolist() if gain[at] > 0]
        yield tuple(term.term or label(snapshot, term.key) for term in most)
