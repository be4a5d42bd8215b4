"""The standard feedback methods to compare with. Each weighs the typed words anew, and adds terms."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import lru_cache

from csm_search.retrieval.query import Added, Query
from csm_search.retrieval.search import rank
from csm_search.retrieval.settings import SearchSettings, check_ranges
from csm_search.store.snapshot import Snapshot
from csm_search.text.tokens import words

Rewritten = tuple[dict[str, float], list[Added]]
"""The typed terms' weights by key, and what is added."""


@dataclass(frozen=True, slots=True)
class Rm3:
    """The relevance model mixed with the query (Abdul-Jaleel and others), with Anserini's defaults."""

    documents: int = 10
    terms: int = 10
    original_weight: float = 0.5
    max_document_share: float = 0.1
    """A term in more of the corpus than this counts as a stop word."""

    def __post_init__(self) -> None:
        check_ranges(self, documents=(1, None), original_weight=(0, 1), max_document_share=(0, 1))

    def query(self, snapshot: Snapshot, text: str, search: SearchSettings) -> Rewritten:
        typed = Query(snapshot, text, search).weights
        most = self.max_document_share * snapshot.totals.documents
        model: dict[str, float] = defaultdict(float)
        for score, counts in _feedback(snapshot, typed, self.documents, search):
            usable = {key: tf for key, tf in counts.items() if _frequencies(snapshot, key)[0] <= most}
            for key, share in _shares(_best(usable, self.terms)).items():
                model[key] += score * share
        mixed = {key: self.original_weight * share for key, share in _shares(typed).items()}
        best = _shares(_best(model, self.terms)).items()
        return mixed, [Added(key, (1 - self.original_weight) * share, "rm3") for key, share in best]


@dataclass(frozen=True, slots=True)
class Bo1:
    """Bose-Einstein divergence from randomness (Amati), with Terrier's default sizes."""

    documents: int = 3
    terms: int = 10
    min_documents: int = 2
    """A term that was not typed must be in this many of the feedback documents."""
    beta: float = 1.0

    def __post_init__(self) -> None:
        check_ranges(self, documents=(1, None))

    def query(self, snapshot: Snapshot, text: str, search: SearchSettings) -> Rewritten:
        typed = Query(snapshot, text, search).weights
        feedback = [counts for _, counts in _feedback(snapshot, typed, self.documents, search)]
        holding = Counter(key for counts in feedback for key in counts)
        informative = {}
        for key, documents in holding.items():
            if key in typed or documents >= min(self.min_documents, len(feedback)):
                mean = max(_frequencies(snapshot, key)[1], 1) / snapshot.totals.documents
                tf = sum(counts[key] for counts in feedback)
                informative[key] = tf * math.log2((1 + mean) / mean) + math.log2(1 + mean)
        mixed = {key: count / max(typed.values()) for key, count in typed.items()}
        best = _best(informative, self.terms)
        return mixed, [Added(key, self.beta * w / max(best.values()), "bo1") for key, w in best.items()]


def _feedback(
    snapshot: Snapshot, typed: dict[str, float], documents: int, search: SearchSettings
) -> list[tuple[float, Counter[str]]]:
    """The score and the word counts of each of the best documents."""
    found = []
    for loss, _, number in rank(snapshot, typed, (), documents, search):
        document = snapshot.document(number)
        found.append((-loss, _word_counts(f"{document.title}\n\n{document.text}")))
    return found


@lru_cache(maxsize=2048)
def _word_counts(text: str) -> Counter[str]:
    """From the text, since a document's row tells frequencies apart only up to 3."""
    return Counter(key for word in words(text) if (key := word.key))


def _frequencies(snapshot: Snapshot, key: str) -> tuple[int, int]:
    """In how many documents the term occurs, and how often in all."""
    known: dict[str, tuple[int, int]] = snapshot.txn.memo.setdefault("frequencies", {})
    if key not in known:
        term = snapshot.term(key)
        counts = None if term is None else snapshot.postings(term)[1]
        known[key] = (0, 0) if counts is None else (len(counts), int(counts.sum()))
    return known[key]


def _best(weights: dict[str, int] | dict[str, float], limit: int) -> dict[str, float]:
    return dict(sorted(weights.items(), key=lambda item: (-item[1], item[0]))[:limit])


def _shares(weights: dict[str, float]) -> dict[str, float]:
    total = sum(weights.values())
    return {key: weight / total for key, weight in weights.items()}
