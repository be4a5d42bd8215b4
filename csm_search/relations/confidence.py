"""How sure it is that a term is related to a query: how strong the tie is, and how unlikely by chance."""

from typing import Any

import numpy as np

from csm_search.arrays import Floats, Mask, Numbers
from csm_search.relations.evidence import InDocuments, QuerySentences, sentence_correlation
from csm_search.store.counts import Counts
from csm_search.store.snapshot import Snapshot
from csm_search.store.totals import Sizes

MIN_CONFIDENCE = 0.3
FREE_SHARE = 0.3
"""A whole term stands free in this share of its documents, and of those that it shares with the query."""

# docs/related.md has the formulas in which these stand.
_SENTENCE_FLOOR = 0.04
_HALF_SUPPORT = 20
_BURSTINESS = 0.3
_TITLE_FACTOR = 2
_COMMON_SHARE = 0.05
_HALF_STRENGTH = 0.016
_EVEN_ODDS = 4.0


def stands_free(counts: Counts) -> Mask:
    """Which are whole terms: not fragments, dates, counters or function words."""
    return (counts.free > 0) & (counts.free >= FREE_SHARE * counts.documents)


def confidence(snapshot: Snapshot, met: InDocuments, sentences: QuerySentences) -> Floats:
    together, meetings = sentences.shared(met.terms)
    near = sentence_correlation(snapshot, together, sentences.size, met.counts.sentences)
    tie = _strength(met, near) * _specificity(snapshot.sizes, met, together, sentences.share)
    evidence = _evidence(snapshot.sizes, met, meetings, sentences)
    return np.asarray(tie / (tie + _HALF_STRENGTH) / (1 + np.exp(_EVEN_ODDS - evidence)))


def _strength(met: InDocuments, near: Floats) -> Floats:
    """From the correlations over documents and over sentences. A subject is repeated, and named in titles."""
    counts = met.counts
    both_scales = np.cbrt(np.maximum(met.about, 0) ** 2 * (np.maximum(near, 0) + _SENTENCE_FLOOR))
    burst = counts.burstiness**_BURSTINESS
    titled = np.where(counts.titles > 0, _TITLE_FACTOR, 1)
    return np.asarray(both_scales * met.support / (met.support + _HALF_SUPPORT) * burst * titled)


def _specificity(sizes: Sizes, met: InDocuments, together: Numbers, share: float) -> Floats:
    """A common term counts for less, unless in the query's documents it keeps to the query's sentences."""
    counts = met.counts
    lift = (together + 1) / (share * met.shared * counts.sentences / counts.documents + 1)
    # In a small corpus every term is in a large share of the documents.
    return np.asarray(1 / (1 + counts.documents / (sizes.documents + 100) / (_COMMON_SHARE * lift**3)))


def _evidence(sizes: Sizes, met: InDocuments, meetings: Numbers, sentences: QuerySentences) -> Floats:
    """The log-odds against chance. A long document or sentence holds more terms by chance."""
    chance = 1 - (1 - met.counts.documents / sizes.documents) ** max(met.length, 1)
    by_documents = surprise(met.support, met.worth, chance)
    company = (len(sentences.terms) - 2 * sentences.size) / max(sizes.mentions, 1)
    by_sentences = surprise(meetings, met.counts.sentences, company)
    # A generic word shares many sentences with the query, and hardly more documents than with anything else.
    return np.minimum((by_documents + by_sentences) / 2, 2 * by_documents)


def surprise(hits: Any, trials: Any, chance: Any) -> Floats:
    """The log-likelihood ratio of so many hits against chance (half of Dunning's G²). 0 if they are fewer."""
    share = np.clip(hits / np.maximum(trials, 1e-12), 1e-12, 1 - 1e-12)
    chance = np.clip(chance, 1e-12, share)
    return np.asarray(
        trials * (share * np.log(share / chance) + (1 - share) * np.log((1 - share) / (1 - chance)))
    )
