"""The index in figures."""

from dataclasses import dataclass

from csm_search.store import FORMAT_VERSION, descriptions
from csm_search.store.snapshot import Snapshot
from csm_search.store.tables import Table


@dataclass(frozen=True, slots=True)
class Stats:
    documents: int
    terms: int
    """The candidates for related terms, and the words indexed for search only."""
    candidates: int
    postings: int
    descriptions: int
    weights: tuple[float, float]
    """The corpus's weights for a term that a document holds once, and twice."""
    bytes: int
    text_bytes: int
    """The part of `bytes` that is stored text."""
    format: int


def stats(snapshot: Snapshot, file_bytes: int) -> Stats:
    totals = snapshot.totals
    return Stats(
        documents=totals.documents,
        terms=totals.candidates + totals.search_only,
        candidates=totals.candidates,
        postings=totals.postings,
        descriptions=descriptions.count(snapshot.txn),
        weights=totals.weights,
        bytes=file_bytes,
        text_bytes=snapshot.txn.size(Table.DOCUMENT_BODY),
        format=FORMAT_VERSION,
    )
