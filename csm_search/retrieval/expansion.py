"""Weighted terms to add to a query."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Literal, cast

from csm_search.relations.curation import Curation
from csm_search.relations.query import term_key
from csm_search.retrieval.feedback import csm_terms
from csm_search.retrieval.query import MAX_SPAN_WORDS, Added, Query
from csm_search.retrieval.settings import SearchSettings
from csm_search.retrieval.stand_ins import companions, hierarchy_terms, pinned_terms
from csm_search.store import rules
from csm_search.store.snapshot import Snapshot

Origin = Literal["csm", "narrower", "broader", "pinned"]

_MAY_STAND_IN = 10
_CACHED_LABELS = 20_000


@dataclass(frozen=True, slots=True)
class ExpansionTerm:
    term: str
    key: str
    weight: float
    """What it adds to the query, where each typed word weighs 1."""
    origin: Origin
    stands_for: str | None = None
    """The typed words that it may replace where all must match. None: it only reranks."""
    typed: bool = False
    """Whether it is in the query already. Its weight then comes on top of the typed word's."""


def expand(
    snapshot: Snapshot, text: str, settings: SearchSettings | str, feedback: Mapping[str, float] | None = None
) -> tuple[ExpansionTerm, ...]:
    """The terms to add, heaviest first."""
    chosen = SearchSettings.of(settings)
    query = Query(snapshot, text, chosen)
    added = additions(snapshot, query, chosen, feedback)
    typed = {key for key, _, _ in query.spans()}.union(query.weights)
    new = [term.key for term in added if term.origin == "csm" and term.key not in typed]
    close = companions(snapshot, query, new[:_MAY_STAND_IN], chosen)
    return tuple(
        ExpansionTerm(
            term or label(snapshot, key),
            key,
            weight,
            cast(Origin, origin),
            stands_for or close.get(key),
            key in typed,
        )
        for key, weight, origin, term, stands_for in added
    )


def label(snapshot: Snapshot, key: str) -> str:
    """`Snapshot.label`, remembered for the commit: naming the terms costs as much as finding them."""
    memo = snapshot.txn.memo
    labels: dict[str, str] = memo.setdefault("expansion labels", {})
    if len(labels) > _CACHED_LABELS:
        labels = memo["expansion labels"] = {}
    return labels.get(key) or labels.setdefault(key, snapshot.label(key))


def additions(
    snapshot: Snapshot, query: Query, settings: SearchSettings, feedback: Mapping[str, float] | None = None
) -> list[Added]:
    """`expand`, but for what only showing needs. A pinned or linked term adds its CSM weight to its own."""
    spans = query.spans(across_breaks=True)
    if len(query.words) > MAX_SPAN_WORDS:
        spans.append((term_key(snapshot, query.text), 0, len(query.words) - 1))
    typed = {key for key, _, _ in spans}
    curation = Curation(snapshot, [key for key in typed if key])
    phrases = _blocked_phrases(snapshot)

    def wanted(key: str) -> bool:
        return not (curation.blocks(key) or any(map(curation.blocks, phrases.get(key, ()))))

    weights = csm_terms(snapshot, query, settings, wanted, feedback)
    for key in query.compounds(snapshot) if settings.compound_weight and settings.terms else ():
        if key not in query.weights and wanted(key):
            weights[key] = weights.get(key, 0.0) + settings.compound_weight
    added: dict[str, Added] = {}
    for term in chain(
        pinned_terms(snapshot, query, spans, curation, settings),
        hierarchy_terms(snapshot, query, settings, lambda key: key not in typed and wanted(key)),
    ):
        if term.weight and term.key not in added:
            added[term.key] = term._replace(weight=term.weight + weights.pop(term.key, 0.0))
    rest = (Added(key, weight, "csm") for key, weight in weights.items())
    return sorted(chain(added.values(), rest), key=lambda term: (-term.weight, term.key))


def _blocked_phrases(snapshot: Snapshot) -> dict[str, list[str]]:
    """By word, the blocked phrases that are most of its use: English is added word by word."""
    phrases: dict[str, list[str]] | None = snapshot.txn.memo.get("blocked phrases")
    if phrases is None:
        phrases = {}
        for rule in rules.every(snapshot.txn):
            if rule.action == "block" and " " in rule.key:
                words = rule.key.split()
                together, *apart = snapshot.holding([rule.key, *words])
                for word, alone in zip(words, apart, strict=True):
                    if 2 * together > alone:
                        phrases.setdefault(word, []).append(rule.key)
        snapshot.txn.memo["blocked phrases"] = phrases
    return phrases
