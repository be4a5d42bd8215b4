"""The confidence that a term belongs in a query's list.

The odds are a product with a factor for each kind of evidence. docs/formulas.md explains them, and
benchmarks/terms.md says how their exponents were fitted.
"""

import math
from collections.abc import Sequence

import numpy as np

from csm_search.arrays import Floats
from csm_search.relations.cooccurrence import Cooccurrences
from csm_search.relations.csm import Weights, correlation
from csm_search.relations.focus import Focus
from csm_search.relations.sentences import sentence_correlation, sentences_of
from csm_search.store.snapshot import Snapshot
from csm_search.text.repetition import SHORT_COPIES

MIN_CONFIDENCE = 0.5


def odds(
    snapshot: Snapshot, keys: Sequence[str], focus: Focus, found: Cooccurrences, weights: Weights
) -> Floats:
    """The odds of each term, before its `length_factor`. 0 unless it is correlated with the query."""
    if not len(found.terms):
        return np.empty(0)
    by_documents = _document_correlation(focus, found, weights)
    sentences = sentences_of(snapshot, keys, focus.documents)
    shared = sentences.counts_of(found.terms)
    by_sentences = sentence_correlation(snapshot, shared, sentences.size, found.counts.sentences)
    association = (np.maximum(by_documents, 0) + 0.01) ** 1.25 * (np.maximum(by_sentences, 0) + 0.04)
    # In a small corpus, a few articles can make any two terms look related.
    evidence = (1 + _log_likelihood_ratio(focus, found)) ** 0.75 * min(found.corpus_size, 20_000) ** 0.6
    penalties = _frequency_factor(found) * _template_factor(found) / np.maximum(_likeness(found), 1) ** 2
    return np.asarray(1.35 * association * evidence * _subject_factor(found) * penalties * (by_documents > 0))


def length_factor(key: str) -> float:
    """From 0 to 1. A short word is often a fragment, or has many senses."""
    width = (len(key) + len(key.encode())) // 2  # a Japanese character counts twice
    return 0.1 if len(key) == 1 else 1.0 if width >= 12 else math.pow(width / 12, 0.25)


def confidence(odds: float, key: str) -> float:
    odds *= length_factor(key)
    return odds / (odds + 1)


def _document_correlation(focus: Focus, found: Cooccurrences, weights: Weights) -> Floats:
    """The correlation of a term's vector with how far each document is about the query."""
    overlap, aboutness = found.overlap, focus.aboutness
    product = overlap.sums(aboutness.take(overlap.places) * weights.of(overlap.entries.frequency))
    moments = math.fsum(aboutness.tolist()), math.fsum((aboutness * aboutness).tolist())
    return correlation(found.corpus_size, product, *moments, *weights.moments(found.counts))


def _log_likelihood_ratio(focus: Focus, found: Cooccurrences) -> Floats:
    """The log-likelihood ratio of the shared documents against chance (half of Dunning's G²)."""
    trials = math.fsum(focus.worth.tolist())
    observed = np.minimum(found.overlap.sums(focus.worth.take(found.overlap.places)) / trials, 1 - 1e-12)
    # A long document holds more terms by chance.
    length = max(math.fsum((focus.worth * focus.lengths).tolist()) / trials, 1)
    expected = np.minimum(1 - (1 - found.counts.documents / found.corpus_size) ** length, observed)
    ratio = observed * np.log(observed / expected) + (1 - observed) * np.log((1 - observed) / (1 - expected))
    return np.asarray(trials * ratio)


def _subject_factor(found: Cooccurrences) -> Floats:
    """Higher for a term that the query's documents repeat or that titles name, unlike a passing word."""
    totals, entries = found.overlap.totals, found.overlap.entries
    repeated = (totals(entries.frequency > 1) + 0.5) / (found.shared + 2)
    titles = (found.counts.titles > 0) + np.minimum(totals(entries.in_title), 2)
    return np.asarray(np.sqrt(repeated) * 1.5**titles)


def _frequency_factor(found: Cooccurrences) -> Floats:
    """A term of very few documents is often a fragment, and one of over 5% is often generic."""
    documents = found.counts.documents
    # A short repeated line counts in up to `SHORT_COPIES` documents, but is one piece of evidence.
    independent = np.where((documents <= SHORT_COPIES) & (found.counts.aside > documents), 1, documents)
    commonness = np.maximum(documents / (0.05 * (found.corpus_size + 100)), 1)
    return np.asarray(np.exp(-6 / independent) / commonness**0.25)


def _template_factor(found: Cooccurrences) -> Floats:
    """From 1/8 to 1: less for a term that is in repeated text more than most are, such as a byline."""
    own = (found.counts.documents + 1) / (found.counts.holders + 1)
    median = np.sort(own)[len(own) // 2]
    return np.asarray(np.minimum(np.maximum(own / median, 0.5), 1) ** 3)


def _likeness(found: Cooccurrences) -> Floats:
    """The mean cosine of two documents with the term, divided by that of any two of the query's.

    It is high for a term that belongs to one story, and not to the query at large.
    """
    overlap, shared = found.overlap, found.shared
    # Squared idf in whole numbers, so that sums are the same in any order.
    weights = np.rint(100 * np.log(found.corpus_size / found.counts.documents) ** 2).astype(np.int64)
    weights *= found.are_above_cutoff()
    norms = np.rint(np.sqrt(np.bincount(overlap.places, weights.repeat(shared)))).astype(int)
    # Over the pairs of a term's documents: the sum of their dot products, and of their norms' products.
    both = overlap.shared_with(used := weights.nonzero()[0]).astype(np.uint16)
    products = np.vecdot(both * (both - 1), weights.take(used).astype(np.float64))
    each = norms.take(overlap.places)
    lengths = overlap.totals(each) ** 2 - overlap.totals(each * each)
    usual = (weights * shared * (shared - 1)).sum() / max(norms.sum() ** 2 - (norms * norms).sum(), 1)
    return np.asarray((products / np.maximum(lengths, 1) + 0.02) / (usual + 0.02))
