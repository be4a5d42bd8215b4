"""One query as search sees it."""

from dataclasses import dataclass
from functools import cached_property

from csm_search.relations.query import Query, read
from csm_search.retrieval.bm25 import Bm25
from csm_search.retrieval.matching import Weighted, as_typed
from csm_search.retrieval.scores import Scores, summed
from csm_search.retrieval.settings import SearchSettings
from csm_search.store.snapshot import Snapshot


@dataclass(frozen=True)
class Request:
    snapshot: Snapshot
    settings: SearchSettings
    bm25: Bm25
    query: Query
    typed: Weighted
    """What the query seeks before anything is added."""

    @classmethod
    def of(cls, snapshot: Snapshot, text: str, settings: SearchSettings | str) -> "Request":
        settings, query = SearchSettings.of(settings), read(snapshot, text)
        return cls(snapshot, settings, Bm25(snapshot, settings), query, as_typed(snapshot, query, settings))

    @cached_property
    def scores(self) -> Scores:
        """Of the typed words alone."""
        return summed([self.bm25.of(sought).times(weight) for sought, weight in self.typed.items()])
