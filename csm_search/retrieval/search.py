"""The best documents for a query."""

from collections.abc import Sequence
from dataclasses import dataclass

from csm_search.errors import InputError
from csm_search.limits import check_count
from csm_search.relations.query import read
from csm_search.retrieval.bm25 import Bm25
from csm_search.retrieval.expansion import ExpansionTerm, additions
from csm_search.retrieval.matching import Added, Weighted, as_term, as_typed, index_key
from csm_search.retrieval.scores import Scores, best, summed, sunk
from csm_search.retrieval.settings import SearchSettings
from csm_search.retrieval.snippets import Marks, snippet
from csm_search.store.snapshot import Snapshot

Additions = Sequence[Added | ExpansionTerm]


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
    """From `similar`: the terms that the two documents share, weightiest first."""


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
    added: Additions = additions(bm25, query, typed) if expand is True else expand or ()
    top = best(snapshot, scored(bm25, typed, added), limit)
    if not snippets:
        return tuple([Hit(head.id, score, head.title, head.url) for score, head, _ in top])
    # Marking every added term would bury the typed ones, so they show only where they are the reason.
    meant = _marked(bm25, [term for term in added if term.origin != "csm"]) | typed
    related, matches = _marked(bm25, added), set(bm25.scores(typed).documents.tolist())
    return tuple(
        Hit(
            head.id,
            score,
            head.title,
            head.url,
            *snippet(snapshot.document(number).text, meant if number in matches else related),
        )
        for score, head, number in top
    )


def scored(bm25: Bm25, typed: Weighted, added: Additions) -> Scores:
    plain = bm25.scores(typed)
    if not added:
        return plain
    scores = summed([plain, *(_of_term(bm25, term).times(term.weight) for term in added)])
    return sunk(scores, ~plain.holds(scores.documents)) if bm25.settings.typed_first else scores


def _of_term(bm25: Bm25, term: Added | ExpansionTerm) -> Scores:
    """A term of several words matches the documents with all of them, and scores their mean."""
    parts = _parts(bm25, term)
    words = [bm25.of(sought) for sought, weight in parts.items() if weight >= 1]
    if len(parts) == len(words) == 1:
        return words[0]
    scores = bm25.scores(parts).times(1 / max(len(words), 1))
    for word in words:
        scores = scores.select(word.holds(scores.documents))
    return scores


def _parts(bm25: Bm25, term: Added | ExpansionTerm) -> Weighted:
    """A term that the index does not hold whole, a pinned phrase say, is read as if typed."""
    snapshot = bm25.snapshot
    key = index_key(snapshot, term.key)
    if term.term and snapshot.term(key) is None:
        return as_typed(snapshot, read(snapshot, term.term, as_term=True), bm25.settings)
    return {as_term(key): 1.0}


def _marked(bm25: Bm25, terms: Additions) -> Weighted:
    return {sought: term.weight for term in terms for sought in _parts(bm25, term)}
