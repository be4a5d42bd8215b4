"""How many of the first ten related terms does a gold file join to the query?"""

import random
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from csm_search.errors import InputError
from csm_search.evaluation.tables import Table
from csm_search.index import Index
from csm_search.limits import check_count
from csm_search.text.identity import stems_of

PLACES = 10


@dataclass(frozen=True, slots=True)
class TermsSettings:
    queries: int = 300
    seed: int = 0
    min_documents: int = 10
    """A query is in at least so many documents."""
    min_gold: int = 10
    """And has at least so many gold terms that the corpus holds."""

    def __post_init__(self) -> None:
        for name in ("queries", "min_documents", "min_gold"):
            check_count(name, getattr(self, name), least=1)


@dataclass(frozen=True, slots=True)
class TermsReport:
    queries: int
    precision: float
    """The share of the ten places that hold a gold term. An empty place is a miss."""
    precision_of_shown: float
    mean_length: float

    def table(self) -> Table:
        row = self.queries, self.precision, self.precision_of_shown, self.mean_length
        return Table(
            ("queries", "P@10", "precision of shown", "mean length"), (",d", ".3f", ".3f", ".1f"), (row,)
        )


def judged_queries(
    index: Index, gold: Iterable[tuple[str, str]], settings: TermsSettings
) -> dict[str, set[str]]:
    """A seeded sample of the gold's terms, each with the stems of those linked to it either way."""
    linked: dict[str, set[str]] = defaultdict(set)
    for first, second in gold:
        linked[first].add(second)
        linked[second].add(first)
    keys = list(map(index.term_key, linked))
    held = dict(zip(linked, index.read(lambda snapshot: snapshot.holding(keys)), strict=True))
    judged = {
        query: {stems_of(other) for other in others if held[other]} - {stems_of(query)}
        for query, others in sorted(linked.items())
        if held[query] >= settings.min_documents
    }
    usable = [query for query, others in judged.items() if len(others) >= settings.min_gold]
    chosen = random.Random(settings.seed).sample(usable, min(settings.queries, len(usable)))
    return {query: judged[query] for query in chosen}


def evaluate_terms(
    index: Index, gold: Iterable[tuple[str, str]], settings: TermsSettings | None = None
) -> TermsReport:
    """`gold` is pairs of terms that belong together."""
    chosen = settings or TermsSettings()
    if not (judged := judged_queries(index, gold, chosen)):
        raise InputError(
            f"no gold term is in {chosen.min_documents} documents and has {chosen.min_gold} linked terms "
            "that the corpus holds. Lower min_documents or min_gold"
        )
    lists = {query: [stems_of(term.term) for term in index.related(query, PLACES)] for query in judged}
    right = sum(len(judged[query].intersection(terms)) for query, terms in lists.items())
    shown = sum(map(len, lists.values()))
    return TermsReport(len(lists), right / (PLACES * len(lists)), right / max(shown, 1), shown / len(lists))
