"""Weighted terms to add to a query."""

from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Literal

import numpy as np

from csm_search.relations.cleaning import stands_free
from csm_search.relations.csm import csm, weights_for
from csm_search.relations.curation import Curation
from csm_search.relations.overlap import overlap
from csm_search.relations.query import query_keys
from csm_search.relations.ranking import ranked
from csm_search.retrieval.bm25 import Bm25, best_documents
from csm_search.retrieval.query import typed_query
from csm_search.retrieval.settings import SearchSettings, settings_for
from csm_search.store.snapshot import Snapshot

Origin = Literal["csm", "narrower", "broader", "pinned"]


@dataclass(frozen=True, slots=True)
class ExpansionTerm:
    term: str
    key: str
    weight: float
    """What it adds to the query, where each typed word weighs 1."""
    origin: Origin
    stands_for: str | None = None
    """The words of the query, as typed, that it may replace where all must match. Otherwise it only reranks."""
    typed: bool = False
    """Whether it is in the query already. Its weight then comes on top of the typed word's."""


def expand(snapshot: Snapshot, query: str, settings: SearchSettings | str) -> tuple[ExpansionTerm, ...]:
    terms = _terms(snapshot, query, settings_for(settings))
    return tuple(replace(term, term=term.term or snapshot.label(term.key)) for term in terms)


def expanded(snapshot: Snapshot, query: str, settings: SearchSettings) -> dict[str, float]:
    weights = typed_query(query)
    for term in _terms(snapshot, query, settings):
        weights[term.key] = weights.get(term.key, 0.0) + term.weight
    return weights


def _terms(snapshot: Snapshot, text: str, settings: SearchSettings) -> list[ExpansionTerm]:
    query = typed_query(text)
    keys = query_keys(snapshot, text)
    curation = Curation(snapshot, keys)
    found = [
        ExpansionTerm(
            label, other, 0.8, "pinned", snapshot.label(key) if snapshot.term(key) is not None else key
        )
        for key in keys
        for other, label in Curation(snapshot, [key]).pinned.items()
        if other in curation.pinned
    ]
    scores = Bm25.of(snapshot, settings).scores(snapshot, query)
    documents = best_documents(scores, settings.feedback_documents)
    if not len(documents):
        return found
    values = (scores[documents] / scores.max()) ** settings.sharpness
    weights, size = weights_for(snapshot, settings.weighted), snapshot.totals.documents
    terms, product, _ = overlap(snapshot, documents, values, weights, 1)
    counts = snapshot.counts(terms)
    t_sum, t_squares = weights.moments(counts)
    values.sort()
    forward = csm(size, product, values.sum(), t_sum, t_squares)
    backward = csm(size, product, t_sum, values.sum(), (values * values).sum())
    usable = (forward > 1e-9) & (backward > 1e-9) & stands_free(counts)
    entries = chain.from_iterable(
        ranked(snapshot, terms[usable], np.sqrt(forward * backward)[usable], settings.terms)
    )
    best = list(
        islice(
            (e for e in entries if not curation.blocks(e.key) and e.key not in curation.pinned),
            settings.terms,
        )
    )
    scale = settings.strength * sum(query.values()) / (sum(e.loss for e in best) or 1)
    return found + [
        ExpansionTerm("", e.key, e.loss * scale, "csm", None, e.key in query or e.key in keys) for e in best
    ]
