"""The passage of a document that shows best why it was found."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

import numpy as np

from csm_search.arrays import Numbers
from csm_search.relations.passages import (
    LEAD,
    SEARCHED_CHARACTERS,
    Marks,
    Place,
    in_original,
    marks_in,
    quote,
    written_forms,
)
from csm_search.retrieval.bm25 import Bm25
from csm_search.retrieval.matching import PASSAGE_WORDS, Added, Sought, Weighted, sought_for
from csm_search.retrieval.request import Request
from csm_search.store.cache import remembered
from csm_search.store.snapshot import Snapshot
from csm_search.text.normalize import Normalized

_CHARACTERS = 160
_MOST_OF_A_PASSAGE = 16
_MOST_TERMS = 12  # in one document
_MOST_PLACES = 8  # of one term
_MOST_TRIES = 2


def snippets_of(request: Request, added: Sequence[Added], documents: Numbers) -> Iterator[tuple[str, Marks]]:
    """A line of each document, which marks the first of these that the document holds any of:

    the query's weightiest words and their stand-ins; its other words; CSM terms, which would bury the rest.
    """
    snapshot, bm25, typed = request.snapshot, request.bm25, request.typed
    most = _MOST_OF_A_PASSAGE if len(typed) > PASSAGE_WORDS else len(typed)
    weightiest = {sought: typed[sought] for sought in _by_weight(bm25, typed)[:most]}
    stand_ins = {sought_for(snapshot, term): term.weight for term in added if term.origin != "csm"}
    related = {sought_for(snapshot, term): term.weight for term in added}
    held: list[Weighted] = [{} for _ in documents]
    for terms in (stand_ins | weightiest, typed, related):
        if not all(held):
            held = [first or later for first, later in zip(held, _held(bm25, documents, terms), strict=True)]
    for number, terms in zip(documents.tolist(), held, strict=True):
        yield _snippet(snapshot, snapshot.document(number).text, terms)


def _by_weight(bm25: Bm25, terms: Weighted) -> list[Sought]:
    """Those that some document holds, the most telling first."""
    known = (sought for sought in terms if len(bm25.of(sought).documents))
    return sorted(known, key=lambda sought: -terms[sought] * bm25.idf(sought))


def _held(bm25: Bm25, documents: Numbers, terms: Weighted) -> list[Weighted]:
    """For each document, the weightiest words and terms that it holds."""
    order = _by_weight(bm25, terms)
    holds = np.reshape([bm25.of(sought).holds(documents) for sought in order], (len(order), len(documents)))
    each = ([order[at] for at in column.nonzero()[0][:_MOST_TERMS].tolist()] for column in holds.T)
    return [{word: terms[sought] for sought in held for word in sought.pieces or (sought,)} for held in each]


def _snippet(snapshot: Snapshot, text: str, terms: Weighted) -> tuple[str, Marks]:
    """Analysing is the cost, so a passage is chosen by the terms' spellings, and only that is analysed."""
    text = text[:SEARCHED_CHARACTERS]
    keys = {key for sought in terms for key in (*sought.index_keys, sought.part_key) if key}
    likely = _likely_places(snapshot, text, list(terms))
    weights = {sought.key: weight for sought, weight in terms.items()}
    for _ in range(_MOST_TRIES):
        if not likely:
            break
        first, last = _richest(likely, weights)
        line = quote(text, first, last, _CHARACTERS)
        if marks := marks_in(snapshot, line, keys, gap=1):
            return line, marks
        likely = [place for place in likely if not first <= place[0] < last]
    line = quote(text, 0, 0, _CHARACTERS)
    return line, marks_in(snapshot, line, keys, gap=1)


def _likely_places(snapshot: Snapshot, text: str, terms: Sequence[Sought]) -> list[Place]:
    def found_in(text: str) -> list[Place]:
        matches = ((sought.key, _spelt(snapshot, sought).finditer(text)) for sought in terms)
        return sorted((*match.span(), key) for key, each in matches for match in islice(each, _MOST_PLACES))

    if (found := found_in(text)) or not terms:
        return found
    normalized = Normalized(text)  # slow, and needed only for odd characters
    return in_original(normalized, found_in(normalized.text))


@remembered(1000)
def _spelt(snapshot: Snapshot, sought: Sought) -> re.Pattern[str]:
    """Matches most of its occurrences and little else. The index has no spellings of verbs and parts."""
    written = sorted({form for key in sought.index_keys for form in written_forms(snapshot, key)})
    forms = [rf"{re.escape(form)}(?![a-z])" if form.isascii() else re.escape(form) for form in written]
    if sought.part_key and snapshot.term(sought.part_key) is not None:
        forms.append(re.escape(sought.key.rstrip("i") or sought.key))
    return re.compile("|".join(forms), re.IGNORECASE)


def _richest(found: list[Place], query: Mapping[str, float]) -> tuple[int, int]:
    """The span of the first run of occurrences that fits a snippet and whose distinct terms weigh most."""
    best, span, left = -1.0, (0, 0), 0
    keys = [key for _, _, key in found]
    for right, (_, end, _) in enumerate(found):
        while left < right and end - found[left][0] > _CHARACTERS - LEAD:
            left += 1
        if (weight := math.fsum(map(query.__getitem__, set(keys[left : right + 1])))) > best:
            best, span = weight, (found[left][0], end)
    return span
