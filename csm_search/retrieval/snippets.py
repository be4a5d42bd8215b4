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
)
from csm_search.retrieval.bm25 import Bm25
from csm_search.retrieval.matching import Added, Sought, Weighted, sought_for
from csm_search.retrieval.request import Request
from csm_search.store.cache import remembered
from csm_search.store.snapshot import Snapshot
from csm_search.text.japanese import HIRAGANA
from csm_search.text.normalize import Normalized
from csm_search.text.words import STEM

_CHARACTERS = 160
_MOST_TERMS = 12
_MOST_PLACES = 8
_MOST_TRIES = 2


def snippets_of(request: Request, added: Sequence[Added], documents: Numbers) -> Iterator[tuple[str, Marks]]:
    """A line of each document. CSM terms would bury the others, so they are marked only in their absence."""
    snapshot, bm25 = request.snapshot, request.bm25
    meant = {sought_for(snapshot, t): t.weight for t in added if t.origin != "csm"} | request.typed
    held = _held(bm25, documents, meant)
    if not all(held):
        related = _held(bm25, documents, {sought_for(snapshot, term): term.weight for term in added})
        held = [own or others for own, others in zip(held, related, strict=True)]
    for number, terms in zip(documents.tolist(), held, strict=True):
        yield _snippet(snapshot, snapshot.document(number).text, terms)


def _held(bm25: Bm25, numbers: Numbers, terms: Weighted) -> list[Weighted]:
    """For each document, the weightiest words and terms that it holds."""
    order = sorted(terms, key=lambda sought: -terms[sought] * bm25.idf(sought))
    holds = np.reshape([bm25.of(sought).holds(numbers) for sought in order], (len(order), len(numbers)))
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
        if marks := marks_in(line, keys, gap=1):
            return line, marks
        likely = [place for place in likely if not first <= place[0] < last]
    line = quote(text, 0, 0, _CHARACTERS)
    return line, marks_in(line, keys, gap=1)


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
    held = [key for key in sought.index_keys if snapshot.term(key) is not None]
    spellings = {text.removeprefix(STEM) for key in held for text in snapshot.spellings(key)}
    forms = [
        rf"{re.escape(text)}(?![a-z])" if text.isascii() else re.escape(text) for text in sorted(spellings)
    ]
    if not sought.key.isascii():
        forms.append(re.escape(sought.key[:-1] if HIRAGANA.fullmatch(sought.key[1:][-1:]) else sought.key))
    elif snapshot.term(sought.part_key) is not None:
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
