"""CSM terms for a query: its best documents are a grey-scale pattern, compared with each term's vector."""

import math
from collections.abc import Callable, Iterable, Mapping
from itertools import chain, islice
from numbers import Real

import numpy as np

from csm_search.arrays import Numbers
from csm_search.errors import InputError
from csm_search.relations.cleaning import stands_free
from csm_search.relations.csm import Floats, csm, weights_for
from csm_search.relations.overlap import overlap
from csm_search.relations.ranking import ranked
from csm_search.relations.related import language_of
from csm_search.retrieval.bm25 import Bm25, idf
from csm_search.retrieval.query import Query
from csm_search.retrieval.settings import SearchSettings
from csm_search.store.snapshot import Snapshot
from csm_search.text.tokens import words

# Terms that meet the pattern less than this never reach the list, and are most of the work.
_MIN_PRODUCT = 0.2
_ENOUGH_DOCUMENTS = 5
_TOP_TITLES = 3
_TITLE_CHARACTERS = 300

Wanted = Callable[[str], bool]


def csm_terms(
    snapshot: Snapshot,
    query: Query,
    settings: SearchSettings,
    wanted: Wanted,
    feedback: Mapping[str, float] | None,
) -> dict[str, float]:
    """The weight to add for each term, by key. `feedback`, scores by id, replaces the first search."""
    typed = {key: weight for key, weight in query.weights.items() if weight >= 1}
    if not (typed and settings.terms and settings.strength):
        return {}
    bm25 = Bm25.of(snapshot, settings)
    length = sum(typed.values())
    total = settings.strength * length**settings.length_growth * min(length / settings.enough_words, 1.0)
    if settings.word_by_word:
        return _word_by_word(snapshot, typed, total, settings, wanted)
    phrases = dict.fromkeys(query.compounds(snapshot), settings.compound_weight)
    scores = bm25.scores(snapshot, phrases | query.weights)
    given = scores if feedback is None else _given_scores(snapshot, feedback)
    if not (best := bm25.ranking(snapshot, given, settings.feedback_documents)):
        return {}
    documents = np.array([number for _, _, number in best])
    size = snapshot.totals.documents
    possible = sum(weight * idf(size, len(bm25.impacts(snapshot, key)[0])) for key, weight in typed.items())
    total *= evidence(float(scores.max()) / possible, len(documents))
    if any(_holds_all(head.title, typed) for _, head, _ in best[:_TOP_TITLES]):
        total *= settings.title_share
    values = grey_scale(given.take(documents), settings.sharpness, settings.rank_decay)
    return _shared_out(total, _best_terms(snapshot, documents, values, settings, settings.terms, wanted))


def grey_scale(scores: Floats, sharpness: float, rank_decay: float) -> Floats:
    """The pattern on documents with these descending scores, 1 at the best. Ties share their mean rank."""
    ranks = ((-scores).searchsorted(-scores, "left") + (-scores).searchsorted(-scores, "right") + 1) / 2
    return np.asarray((scores / scores[0]) ** sharpness * (ranks[0] / ranks) ** rank_decay)


def evidence(coverage: float, documents: int) -> float:
    """From 0 to 1: less where even the best document matches little of the query, or few match at all."""
    return math.sqrt(min(coverage, 1.0)) * min(documents / _ENOUGH_DOCUMENTS, 1.0)


def _holds_all(title: str, keys: Iterable[str]) -> bool:
    return {word.key for word in words(title[:_TITLE_CHARACTERS])}.issuperset(keys)


def merit(counts: Numbers, settings: SearchSettings) -> Floats:
    """Whatever the query, a term is worth more if documents repeat it, and if more than a few hold it."""
    repeating = counts[:, 1] + counts[:, 2]
    holding = repeating + counts[:, 0]
    burst = (repeating + 0.5) / (holding + 2.0)
    return np.asarray(burst**settings.burstiness * holding / (holding + settings.support))


def _best_terms(
    snapshot: Snapshot,
    documents: Numbers,
    values: Floats,
    settings: SearchSettings,
    limit: int,
    wanted: Wanted,
) -> dict[str, float]:
    weights, size = weights_for(snapshot, settings.weighted), snapshot.totals.documents
    terms, product, *_ = overlap(snapshot, documents, values, weights, 1)
    near = (product >= _MIN_PRODUCT).nonzero()[0]
    terms, product = terms.take(near), product.take(near)
    counts = snapshot.counts(terms)
    f_sum, f_squares = math.fsum(values.tolist()), math.fsum((values * values).tolist())
    t_sum, t_squares = weights.moments(counts)
    forward = csm(size, product, f_sum, t_sum, t_squares)
    backward = csm(size, product, t_sum, f_sum, f_squares)
    usable = (np.minimum(forward, backward) > 1e-9).nonzero()[0]
    scores = (np.sqrt(np.abs(forward * backward)) * merit(counts, settings)).take(usable)
    whole = stands_free(counts).take(usable).tolist()
    entries = chain.from_iterable(ranked(snapshot, terms.take(usable), scores, 2 * limit))
    fit = ((key, loss) for loss, key, place in entries if _is_fit(key, whole[place]) and wanted(key))
    return {key: (-loss) ** settings.flattening for key, loss in islice(fit, limit)}


def _is_fit(key: str, whole: bool) -> bool:
    """A Japanese term must be whole. An English phrase would count its words twice, which ranks worse."""
    return whole if language_of(key) == "ja" else " " not in key


def _shared_out(total: float, scores: dict[str, float]) -> dict[str, float]:
    scale = total / (math.fsum(scores.values()) or 1)
    return {key: score * scale for key, score in scores.items()} if total else {}


def _word_by_word(
    snapshot: Snapshot, typed: dict[str, float], total: float, settings: SearchSettings, wanted: Wanted
) -> dict[str, float]:
    weights = weights_for(snapshot, settings.weighted)
    known = {key: term for key in typed if (term := snapshot.term(key)) is not None}
    added: dict[str, float] = {}
    for key, term in known.items():
        documents, frequencies = snapshot.postings(term)
        limit = math.ceil(settings.terms / len(known))
        best = _best_terms(snapshot, documents, weights.of(frequencies), settings, limit, wanted)
        for other, weight in _shared_out(total * typed[key] / sum(typed.values()), best).items():
            added[other] = added.get(other, 0.0) + weight
    return added


def _given_scores(snapshot: Snapshot, feedback: Mapping[str, float]) -> Floats:
    """Negative scores, as language models give, become positive by way of their exponential."""
    if not isinstance(feedback, Mapping) or not all(
        isinstance(name, str) and isinstance(score, Real) and math.isfinite(score)
        for name, score in feedback.items()
    ):
        raise InputError("feedback must map document ids, as strings, to finite numbers")
    known = {
        number: score for name, score in feedback.items() if (number := snapshot.number(name)) is not None
    }
    given = np.array(list(known.values()), np.float64)
    scores = np.zeros(snapshot.totals.next_document)
    if known:
        scores[list(known)] = given if given.min() >= 0 else np.exp(given - given.max())
    return scores
