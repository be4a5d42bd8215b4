"""One system's answers to a collection's queries, and how good they are."""

from array import array
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from sys import intern

from csm_search.errors import InputError
from csm_search.evaluation.systems import System
from csm_search.formats.lists.collection import Judgments
from csm_search.index import Index
from csm_search.retrieval.expansion import label
from csm_search.retrieval.matching import Added, index_key
from csm_search.retrieval.ranking import scored
from csm_search.retrieval.request import Request
from csm_search.retrieval.scores import best
from csm_search.store.snapshot import Snapshot


@dataclass(frozen=True, slots=True)
class Answer:
    """What a system did with one query."""

    typed: dict[str, float]
    """The weights of the query's own terms, by key."""
    added: tuple[Added, ...]
    ids: tuple[str, ...]
    scores: "array[float]"
    figures: dict[str, float]
    """By measure, as ir_measures names them."""


def measure_names(depth: int) -> tuple[str, ...]:
    return ("AP", "nDCG@10", "P@10", f"R@{depth}")


def run(
    index: Index,
    system: System,
    topics: Mapping[str, str],
    judgments: Judgments,
    depth: int,
    step: Callable[[], None],
) -> dict[str, Answer]:
    """The system's answer to each topic, by its id."""
    answers = {}
    for topic, text in topics.items():
        try:
            own = system.own_terms(index, text)
            answers[topic] = index.read(partial(_answer, system, text, own, judgments[topic], depth))
        except InputError as error:
            raise InputError(f"query {topic!r}: {error}") from error
        step()
    return answers


def _answer(
    system: System, text: str, own: list[Added], grades: dict[str, int], depth: int, snapshot: Snapshot
) -> Answer:
    request = Request.of(snapshot, text, system.settings)
    typed, added = system.rewrite(request)
    added += own
    top = best(snapshot, scored(replace(request, typed=typed), added), depth)
    ids, scores = tuple([intern(hit.head.id) for hit in top]), array("d", [hit.score for hit in top])
    labelled = tuple(
        term
        if term.term or snapshot.term(index_key(snapshot, term.key)) is None
        else term._replace(term=label(snapshot, term.key))
        for term in added
    )
    weights: dict[str, float] = {}  # a word and a term may share a key
    for sought, weight in typed.items():
        weights[sought.key] = weights.get(sought.key, 0.0) + weight
    return Answer(weights, labelled, ids, scores, _figures(grades, ids, scores, depth))


def _figures(
    grades: dict[str, int], ids: tuple[str, ...], scores: "array[float]", depth: int
) -> dict[str, float]:
    import ir_measures

    figures = dict.fromkeys(measure_names(depth), 0.0)
    if ids and max(grades.values()) > 0:
        measures = [ir_measures.AP, ir_measures.nDCG @ 10, ir_measures.P @ 10, ir_measures.R @ depth]
        ranking = dict(zip(ids, scores, strict=True))
        for metric in ir_measures.pytrec_eval.iter_calc(measures, {"q": grades}, {"q": ranking}):
            figures[str(metric.measure)] = metric.value
    return figures
