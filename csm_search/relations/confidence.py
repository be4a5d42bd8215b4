"""How sure it is that a term belongs in a query's list.

The odds are a product with a factor for each kind of evidence. docs/formulas.md explains them, and
benchmarks/terms.md says how their exponents were fitted.
"""

import math
from collections.abc import Sequence

import numpy as np

from csm_search.arrays import Floats
from csm_search.relations.csm import Weights, correlation
from csm_search.relations.focus import Focus
from csm_search.relations.meetings import Meetings
from csm_search.relations.sentences import sentence_correlation, sentences_of
from csm_search.store.snapshot import Snapshot
from csm_search.text.repetition import SHORT_COPIES

MIN_CONFIDENCE = 0.5


def odds(snapshot: Snapshot, keys: Sequence[str], about: Focus, met: Meetings, weights: Weights) -> Floats:
    """For each term, before its `length_factor`. 0 if it keeps away from the query."""
    if not len(met.terms):
        return np.empty(0)
    by_documents = _over_documents(about, met, weights)
    by_sentences = _over_sentences(snapshot, keys, about, met)
    tie = (np.maximum(by_documents, 0) + 0.01) ** 1.25 * (np.maximum(by_sentences, 0) + 0.04)
    # In a small corpus, a few articles can make any two terms look related.
    evidence = (1 + _surprise(about, met)) ** 0.75 * min(met.corpus, 20_000) ** 0.6
    doubts = _rare_or_common(met) * _of_templates(met) / np.maximum(_likeness(met), 1) ** 2
    return np.asarray(1.35 * tie * evidence * _as_subject(met) * doubts * (by_documents > 0))


def length_factor(key: str) -> float:
    """From 0 to 1. A short word is often a fragment, or has many senses."""
    width = (len(key) + len(key.encode())) // 2  # a Japanese character counts twice
    return 0.1 if len(key) == 1 else 1.0 if width >= 12 else math.pow(width / 12, 0.25)


def confidence(odds: float, key: str) -> float:
    odds *= length_factor(key)
    return odds / (odds + 1)


def _over_documents(focus: Focus, met: Meetings, weights: Weights) -> Floats:
    """The correlation of a term's vector with how far each document is about the query."""
    overlap, about = met.overlap, focus.about
    product = overlap.sums(about.take(overlap.places) * weights.of(overlap.entries.frequency))
    moments = math.fsum(about.tolist()), math.fsum((about * about).tolist())
    return correlation(met.corpus, product, *moments, *weights.moments(met.counts))


def _over_sentences(snapshot: Snapshot, keys: Sequence[str], focus: Focus, met: Meetings) -> Floats:
    sentences = sentences_of(snapshot, keys, focus.documents)
    return sentence_correlation(snapshot, sentences.holding(met.terms), sentences.size, met.counts.sentences)


def _surprise(focus: Focus, met: Meetings) -> Floats:
    """The log-likelihood ratio of the shared documents against chance (half of Dunning's G²)."""
    trials = math.fsum(focus.worth.tolist())
    seen = np.minimum(met.overlap.sums(focus.worth.take(met.overlap.places)) / trials, 1 - 1e-12)
    # A long document holds more terms by chance.
    length = max(math.fsum((focus.worth * focus.lengths).tolist()) / trials, 1)
    chance = np.minimum(1 - (1 - met.counts.documents / met.corpus) ** length, seen)
    ratio = seen * np.log(seen / chance) + (1 - seen) * np.log((1 - seen) / (1 - chance))
    return np.asarray(trials * ratio)


def _as_subject(met: Meetings) -> Floats:
    """A subject is repeated where it meets the query, and named in titles. A passing word is not."""
    totals, entries = met.overlap.totals, met.overlap.entries
    repeated = (totals(entries.frequency > 1) + 0.5) / (met.shared + 2)
    titles = (met.counts.titles > 0) + np.minimum(totals(entries.in_title), 2)
    return np.asarray(np.sqrt(repeated) * 1.5**titles)


def _rare_or_common(met: Meetings) -> Floats:
    """A term of very few documents is often a fragment, and one of over 5% is often generic."""
    documents = met.counts.documents
    # A short repeated line counts in a few documents, yet it is one witness.
    witnesses = np.where((documents <= SHORT_COPIES) & (met.counts.aside > documents), 1, documents)
    return np.asarray(np.exp(-6 / witnesses) / np.maximum(documents / (0.05 * (met.corpus + 100)), 1) ** 0.25)


def _of_templates(met: Meetings) -> Floats:
    """From 1/8 to 1: less for a term that is in repeated text more than most are, such as a byline."""
    own = (met.counts.documents + 1) / (met.counts.holders + 1)
    median = np.sort(own)[len(own) // 2]
    return np.asarray(np.minimum(np.maximum(own / median, 0.5), 1) ** 3)


def _likeness(met: Meetings) -> Floats:
    """The mean cosine of two documents with the term, over that of any two of the query's.

    It is high for a term that belongs to one story, and not to the query at large.
    """
    overlap, shared = met.overlap, met.shared
    # Squared idf in whole numbers, so that sums are the same in any order.
    weights = np.rint(100 * np.log(met.corpus / met.counts.documents) ** 2).astype(np.int64)
    weights *= met.are_distinctly_close()
    norms = np.rint(np.sqrt(np.bincount(overlap.places, weights.repeat(shared)))).astype(int)
    # Over the pairs of a term's documents: the sum of their dot products, and of their norms' products.
    both = overlap.together(used := weights.nonzero()[0]).astype(np.uint16)
    products = np.vecdot(both * (both - 1), weights.take(used).astype(np.float64))
    each = norms.take(overlap.places)
    lengths = overlap.totals(each) ** 2 - overlap.totals(each * each)
    usual = (weights * shared * (shared - 1)).sum() / max(norms.sum() ** 2 - (norms * norms).sum(), 1)
    return np.asarray((products / np.maximum(lengths, 1) + 0.02) / (usual + 0.02))
