"""How sure it is that a visitor would find a term related to a query."""

import numpy as np

from csm_search.arrays import Floats, Mask
from csm_search.relations.evidence import InDocuments, QuerySentences, sentence_correlation
from csm_search.store.counts import Counts
from csm_search.store.snapshot import Snapshot

MIN_CONFIDENCE = 0.3
FREE_SHARE = 0.3
"""A whole term stands free in this share of its documents, and of those that it shares with the query."""


def stands_free(counts: Counts) -> Mask:
    """Which are whole terms: not fragments, dates, counters or function words."""
    return (counts.free > 0) & (counts.free >= FREE_SHARE * counts.documents)


def confidence(snapshot: Snapshot, documents: int, met: InDocuments, sentences: QuerySentences) -> Floats:
    together = sentences.shared(met.terms)
    near = np.maximum(sentence_correlation(snapshot, together, sentences.size, met.counts.sentences), 0)
    merit = (near + 0.001) ** (1 / 3) * np.maximum(met.forward, 0) ** (2 / 3) * met.shared**0.25
    return np.asarray(merit / (1 + merit))
