"""The passage of a document that shows best why it was found."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

import numpy as np

from csm_search.relations.passages import places
from csm_search.retrieval.bm25 import Bm25
from csm_search.retrieval.matching import Sought, Weighted
from csm_search.store.cache import remembered
from csm_search.store.snapshot import Snapshot
from csm_search.text.japanese import HIRAGANA
from csm_search.text.normalize import Normalized
from csm_search.text.words import STEM

_CHARACTERS = 160
_LEAD = 30
_REACH = 1000
# A reader looks for the reason near the top.
_SEARCHED_CHARACTERS = 100_000
_MOST_TERMS = 12
_MOST_PLACES = 8
_MOST_TRIES = 2
_SPACES = re.compile(r"\s\s+")
_SENTENCE_END = re.compile(r"[。！？\n]\s*|[.!?]\s+")

Marks = tuple[tuple[int, int], ...]
Place = tuple[int, int, str]


def snippets_of(
    bm25: Bm25, documents: Sequence[int], meant: Weighted, related: Weighted
) -> Iterator[tuple[str, Marks]]:
    """For each document, a line that marks the meant terms, or the related ones if it holds none of those."""
    snapshot = bm25.snapshot
    held = dict(zip(documents, _held(bm25, documents, meant), strict=True))
    if others := [number for number in documents if not held[number]]:
        held |= zip(others, _held(bm25, others, related), strict=True)
    for number, terms in held.items():
        yield _snippet(snapshot, snapshot.document(number).text, terms)


def _held(bm25: Bm25, documents: Sequence[int], terms: Weighted) -> list[Weighted]:
    """For each document, the weightiest words and terms that it holds."""
    held: list[Weighted] = [{} for _ in documents]
    numbers = np.array(documents, np.intp)
    for sought in sorted(terms, key=lambda sought: -terms[sought] * bm25.idf(sought)):
        for place in bm25.of(sought).holds(numbers).nonzero()[0].tolist():
            if len(held[place]) < _MOST_TERMS:
                held[place] |= dict.fromkeys(sought.pieces or (sought,), terms[sought])
    return held


def _snippet(snapshot: Snapshot, text: str, terms: Weighted) -> tuple[str, Marks]:
    """Analysing is the cost, so a passage is chosen by the terms' spellings, and only that is analysed."""
    text = text[:_SEARCHED_CHARACTERS]
    keys = {key for sought in terms for key in (*sought.index_keys, sought.part_key) if key}
    likely = _likely_places(snapshot, text, list(terms))
    weights = {sought.key: weight for sought, weight in terms.items()}
    for _ in range(_MOST_TRIES):
        if not likely:
            break
        first, last = _richest(likely, weights)
        line = _line(text, first, last)
        if found := places(line, keys):
            return line, _merged(found)
        likely = [place for place in likely if not first <= place[0] < last]
    line = _line(text, 0, 0)
    return line, _merged(places(line, keys))


def _likely_places(snapshot: Snapshot, text: str, terms: Sequence[Sought]) -> list[Place]:
    def found_in(text: str) -> list[Place]:
        matches = ((sought.key, _spelt(snapshot, sought).finditer(text)) for sought in terms)
        return sorted((*match.span(), key) for key, each in matches for match in islice(each, _MOST_PLACES))

    if (found := found_in(text)) or not terms:
        return found
    normalized = Normalized(text)  # slow, and needed only for odd characters
    found = found_in(normalized.text)
    spans = normalized.original([(start, end) for start, end, _ in found])
    return [(*span, key) for span, (_, _, key) in zip(spans, found, strict=True)]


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


def _line(text: str, first: int, last: int) -> str:
    """The passage around a span. Runs of spaces take no room in it."""
    before = _SPACES.sub(_one_space, text[max(first - _REACH, 0) : first])
    around = before + _SPACES.sub(_one_space, text[first : last + _REACH])
    start, end = _window(around, len(before), len(before) + len(_SPACES.sub(" ", text[first:last])))
    line = re.sub(r"\s", " ", around[start:end]).strip()
    return "…" * bool(around[:start].strip()) + line + "…" * bool(around[end:].strip())


def _one_space(run: re.Match[str]) -> str:
    return "\n" if "\n" in run[0] else " "


def _merged(found: list[Place]) -> Marks:
    marks: list[tuple[int, int]] = []
    for start, end, _ in found:
        if marks and start <= marks[-1][1]:
            start, before = marks.pop()
            end = max(end, before)
        marks.append((start, end))
    return tuple(marks)


def _richest(found: list[Place], query: Mapping[str, float]) -> tuple[int, int]:
    """The span of the first run of occurrences that fits a snippet and whose distinct terms weigh most."""
    best, span, left = -1.0, (0, 0), 0
    for right, (_, end, _) in enumerate(found):
        while left < right and end - found[left][0] > _CHARACTERS - _LEAD:
            left += 1
        inside = {key for _, _, key in found[left : right + 1]}
        if (weight := math.fsum(query[key] for key in inside)) > best:
            best, span = weight, (found[left][0], end)
    return span


def _window(text: str, first: int, last: int) -> tuple[int, int]:
    """Begin at the span's sentence if that is near, and cut no Latin word."""
    earliest = max(0, min(first, last - _CHARACTERS))
    starts = [found.end() for found in _SENTENCE_END.finditer(text, earliest, first)]
    if starts or not earliest:
        start = starts[-1] if starts else len(text[:first]) - len(text[:first].lstrip())
    else:
        start = max(earliest, first - _LEAD)
        start = text.find(" ", start, first) + 1 or start
    end = max(start + _CHARACTERS, last)
    if end < len(text) and (space := text.rfind(" ", max(last, end - _LEAD), end + 1)) > 0:
        end = space
    return start, end
