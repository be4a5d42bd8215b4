"""The standard feedback methods to compare with. Each weighs the typed words anew, and adds terms."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

from csm_search.retrieval.matching import Added, Weighted, index_key
from csm_search.retrieval.request import Request
from csm_search.retrieval.scores import best
from csm_search.retrieval.settings import check_ranges
from csm_search.store.cache import remembered
from csm_search.store.snapshot import Snapshot
from csm_search.text.analysis import analyze

Key = TypeVar("Key")
Rewritten = tuple[Weighted, list[Added]]
"""The typed terms' weights, and what is added."""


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

    def query(self, request: Request) -> Rewritten:
        snapshot, typed = request.snapshot, request.typed
        most = self.max_document_share * snapshot.sizes.documents
        model: dict[str, float] = defaultdict(float)
        for score, counts in _feedback(request, self.documents):
            usable = {key: tf for key, tf in counts.items() if _frequencies(snapshot, key)[0] <= most}
            for key, share in _shares(_best(usable, self.terms)).items():
                model[key] += score * share
        mixed = {key: self.original_weight * share for key, share in _shares(typed).items()}
        chosen = _shares(_best(model, self.terms)).items()
        return mixed, [Added(key, (1 - self.original_weight) * share, "rm3") for key, share in chosen]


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

    def query(self, request: Request) -> Rewritten:
        snapshot, typed = request.snapshot, request.typed
        feedback = [counts for _, counts in _feedback(request, self.documents)]
        holding = Counter(key for counts in feedback for key in counts)
        informative, asked = {}, {sought.key for sought in typed}
        for key, documents in holding.items():
            if key in asked or documents >= min(self.min_documents, len(feedback)):
                mean = max(_frequencies(snapshot, key)[1], 1) / snapshot.sizes.documents
                tf = sum(counts[key] for counts in feedback)
                informative[key] = tf * math.log2((1 + mean) / mean) + math.log2(1 + mean)
        mixed = {key: count / max(typed.values()) for key, count in typed.items()}
        chosen = _best(informative, self.terms)
        return mixed, [Added(key, self.beta * w / max(chosen.values()), "bo1") for key, w in chosen.items()]


def _feedback(request: Request, documents: int) -> list[tuple[float, Counter[str]]]:
    """The score and the word counts of each of the best documents."""
    found = []
    for score, _, number in best(request.snapshot, request.scores, documents):
        document = request.snapshot.document(number)
        found.append((score, _word_counts(f"{document.title}\n\n{document.text}")))
    return found


@lru_cache(maxsize=2048)
def _word_counts(text: str) -> Counter[str]:
    """From the text, since a document's row tells frequencies apart only up to 3."""
    return Counter(token.key for token in analyze(text))


@remembered(200_000)
def _frequencies(snapshot: Snapshot, key: str) -> tuple[int, int]:
    """In how many documents the term occurs, and how often in all."""
    counts = snapshot.postings(index_key(snapshot, key)).frequencies
    return len(counts), int(counts.sum())


def _best(weights: dict[str, int] | dict[str, float], limit: int) -> dict[str, float]:
    return dict(sorted(weights.items(), key=lambda item: (-item[1], item[0]))[:limit])


def _shares(weights: dict[Key, float]) -> dict[Key, float]:
    total = sum(weights.values())
    return {key: weight / total for key, weight in weights.items()}
