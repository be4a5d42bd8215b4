"""CSM terms for a query: its best documents are a grey-scale pattern, compared with each term's vector."""

import math
from collections.abc import Callable, Mapping
from itertools import chain, islice
from numbers import Real

import numpy as np

from csm_search.arrays import Floats, Numbers
from csm_search.errors import InputError
from csm_search.relations.cooccurrence import stands_free
from csm_search.relations.csm import csm, weights_for
from csm_search.relations.overlap import TermTally
from csm_search.relations.patterns import pattern
from csm_search.relations.ranking import ranked
from csm_search.relations.request import language_of
from csm_search.retrieval.matching import Weighted, index_key
from csm_search.retrieval.neighbours import cosines
from csm_search.retrieval.request import Request
from csm_search.retrieval.scores import Scores, best
from csm_search.retrieval.settings import SearchSettings
from csm_search.store.counts import Counts
from csm_search.store.snapshot import Snapshot
from csm_search.text.tokens import words
from csm_search.text.words import STEM

# Terms that meet the pattern less than this never reach the list, and are most of the work.
_MIN_PRODUCT = 0.2
_ENOUGH_DOCUMENTS = 5
_TITLES_READ = 3
_CHECKED_FOR_TWINS = 10
_LEAST_VARIETY = 0.02
_TITLE_CHARACTERS = 300

Wanted = Callable[[str], bool]


def csm_terms(request: Request, given: Scores, wanted: Wanted) -> dict[str, float]:
    """The weight to add for each term, by search key. `given` ranks the documents to learn from."""
    snapshot, settings = request.snapshot, request.settings
    typed = {sought: weight for sought, weight in request.typed.items() if weight >= 1}
    if not (typed and settings.terms and settings.strength):
        return {}
    length = sum(typed.values())
    total = settings.strength * length**settings.length_growth * min(length / settings.enough_words, 1.0)
    if settings.word_by_word:
        return _word_by_word(snapshot, typed, total, settings, wanted)
    if not (top := best(snapshot, given, settings.feedback_documents)):
        return {}
    possible = sum(weight * request.bm25.idf(sought) for sought, weight in typed.items())
    total *= evidence(float(request.scores.values.max(initial=0)) / possible, len(top))
    if any(_holds_all(hit.head.title, typed) for hit in top[:_TITLES_READ]):
        total *= settings.title_share
    documents = np.array([hit.number for hit in top])
    total *= variety(snapshot, documents, settings.max_likeness)
    values = grey_scale(np.array([hit.score for hit in top]), settings.sharpness, settings.rank_decay)
    return _shared_out(total, _best_terms(snapshot, documents, values, settings, settings.terms, wanted))


def grey_scale(scores: Floats, sharpness: float, rank_decay: float) -> Floats:
    """The pattern on documents with these descending scores, 1 at the best. Ties share their mean rank."""
    ranks = ((-scores).searchsorted(-scores, "left") + (-scores).searchsorted(-scores, "right") + 1) / 2
    return np.asarray((scores / scores[0]) ** sharpness * (ranks[0] / ranks) ** rank_decay)


def evidence(coverage: float, documents: int) -> float:
    """From 0 to 1: less where even the best document matches little of the query, or few match at all."""
    return math.sqrt(min(coverage, 1.0)) * min(documents / _ENOUGH_DOCUMENTS, 1.0)


def variety(snapshot: Snapshot, documents: Numbers, max_likeness: float) -> float:
    """Up to 1: less where the best documents have near twins, which only the typed words tell apart."""
    if max_likeness >= 1:
        return 1.0
    likeness = float(cosines(snapshot, documents)[:_CHECKED_FOR_TWINS].max(axis=1).mean())
    return float(np.interp(likeness, [max_likeness / 2, max_likeness], [1, _LEAST_VARIETY]))


def _holds_all(title: str, typed: Weighted) -> bool:
    return {word.stem for word in words(title[:_TITLE_CHARACTERS])}.issuperset(sought.key for sought in typed)


def merit(counts: Counts, settings: SearchSettings) -> Floats:
    """Whatever the query, a term is worth more if documents repeat it, and if more than a few hold it."""
    holding = counts.documents
    return np.asarray(counts.burstiness**settings.burstiness * holding / (holding + settings.support))


def _best_terms(
    snapshot: Snapshot,
    documents: Numbers,
    values: Floats,
    settings: SearchSettings,
    limit: int,
    wanted: Wanted,
) -> dict[str, float]:
    weights, size = weights_for(snapshot, settings.weighted), snapshot.sizes.documents
    found = []
    for rows in (snapshot.stems_in(documents), snapshot.terms_in(documents)):
        met = TermTally(rows).overlap()
        product = met.sums(values.take(met.places) * weights.of(met.entries.frequency))
        found.append((met.terms[product >= _MIN_PRODUCT], product[product >= _MIN_PRODUCT]))
    terms, product = map(np.concatenate, zip(*found, strict=True))
    counts = snapshot.counts(terms)
    f_sum, f_squares = math.fsum(values.tolist()), math.fsum((values * values).tolist())
    t_sum, t_squares = weights.moments(counts)
    forward = csm(size, product, f_sum, t_sum, t_squares)
    backward = csm(size, product, t_sum, f_sum, f_squares)
    usable = (np.minimum(forward, backward) > 1e-9) & stands_free(counts) & (counts.documents < size)
    scores = np.sqrt(np.abs(forward * backward)) * merit(counts, settings)
    ranking = chain.from_iterable(ranked(snapshot, terms[usable], scores[usable], 2 * limit))
    # English is added by stem: a phrase would count its words twice, which ranks worse.
    fit = (
        (key.removeprefix(STEM), -negated)
        for negated, key, _ in ranking
        if key.startswith(STEM) or language_of(key) == "ja"
    )
    kept = islice(((key, score) for key, score in fit if wanted(key)), limit)
    return {key: score**settings.flattening for key, score in kept}


def _shared_out(total: float, scores: dict[str, float]) -> dict[str, float]:
    scale = total / (math.fsum(scores.values()) or 1)
    return {key: score * scale for key, score in scores.items()} if total else {}


def _word_by_word(
    snapshot: Snapshot, typed: Weighted, total: float, settings: SearchSettings, wanted: Wanted
) -> dict[str, float]:
    weights = weights_for(snapshot, settings.weighted)
    vectors = {sought: pattern(snapshot, [index_key(snapshot, sought.key)]) for sought in typed}
    known = {sought: vector for sought, vector in vectors.items() if len(vector.documents)}
    added: dict[str, float] = {}
    for sought, (documents, frequencies) in known.items():
        limit = math.ceil(settings.terms / len(known))
        terms = _best_terms(snapshot, documents, weights.of(frequencies), settings, limit, wanted)
        for other, weight in _shared_out(total * typed[sought] / sum(typed.values()), terms).items():
            added[other] = added.get(other, 0.0) + weight
    return added


def given_scores(snapshot: Snapshot, feedback: Mapping[str, float]) -> Scores:
    """Negative scores, as language models give, become positive by way of their exponential."""
    if not isinstance(feedback, Mapping) or not all(
        isinstance(name, str) and isinstance(score, Real) and math.isfinite(score)
        for name, score in feedback.items()
    ):
        raise InputError("feedback must map document ids, as strings, to finite numbers")
    known = sorted(
        (number, score) for name, score in feedback.items() if (number := snapshot.number(name)) is not None
    )
    given = np.array([score for _, score in known], np.float64)
    values = given if given.min(initial=0) >= 0 else np.exp(given - given.max())
    return Scores(np.array([number for number, _ in known], np.intp), values).select(values > 0)
