"""The best documents for a query."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from csm_search.errors import InputError
from csm_search.limits import check_count
from csm_search.relations.passages import Marks
from csm_search.relations.query import read
from csm_search.retrieval.bm25 import Bm25
from csm_search.retrieval.expansion import ExpansionTerm, additions, as_added, label
from csm_search.retrieval.matching import Added, Weighted, as_typed, sought_for
from csm_search.retrieval.ranking import added_scores, scored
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
    bm25, query = Bm25(snapshot, SearchSettings.of(settings)), read(snapshot, text)
    typed = as_typed(snapshot, query, bm25.settings)
    added = additions(bm25, query, typed) if expand is True else list(map(as_added, expand or ()))
    top = best(snapshot, scored(bm25, typed, added), limit)
    if not snippets:
        return tuple([Hit(head.id, score, head.title, head.url) for score, head, _ in top])
    # Marking every added term would bury the typed ones, so they show only where they are the reason.
    related = {sought_for(snapshot, term): term.weight for term in added}
    meant = {sought_for(snapshot, term): term.weight for term in added if term.origin != "csm"} | typed
    numbers = [hit.number for hit in top]
    quoted, reasons = snippets_of(bm25, numbers, meant, related), _reasons(bm25, numbers, typed, added)
    return tuple(
        Hit(head.id, score, head.title, head.url, *snippet, shared)
        for (score, head, _), snippet, shared in zip(top, quoted, reasons, strict=True)
    )


def _reasons(
    bm25: Bm25, numbers: list[int], typed: Weighted, added: Sequence[Added]
) -> Iterator[tuple[str, ...]]:
    """For each hit, the added terms that raise its score most."""
    snapshot, own, documents = bm25.snapshot, {sought.key for sought in typed}, np.array(numbers, np.intp)
    new = [term for term in added if term.key not in own]
    gains = [scores.at(documents) for scores in added_scores(bm25, new)]
    for gain in np.reshape(gains, (len(new), len(numbers))).T:
        most = [new[at] for at in (-gain).argsort(kind="stable")[:SHOWN_TERMS].tolist() if gain[at] > 0]
        yield tuple(term.term or label(snapshot, term.key) for term in most)
