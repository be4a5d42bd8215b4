"""The passage of a document that shows best why it was found."""

import re
from collections import Counter
from collections.abc import Mapping

from csm_search.relations.passages import places
from csm_search.retrieval.matching import Weighted

_CHARACTERS = 160
_LEAD = 30
# Analysing is the cost, and a reader looks for the reason near the top.
_SEARCHED_CHARACTERS = 100_000
_STRETCH = re.compile(r".{1,1500}\Z|.{1,1500}(?:\n|。|\. )|.{1,1500} |.{1,1500}", re.DOTALL)
_SPACES = re.compile(r"\s\s+")
_SENTENCE_END = re.compile(r"[。！？\n]\s*|[.!?]\s+")

Marks = tuple[tuple[int, int], ...]
Place = tuple[int, int, str]


def snippet(text: str, sought: Weighted) -> tuple[str, Marks]:
    """One line of the text, and the start and end in it of each of the weighted terms."""
    text = _SPACES.sub(lambda run: "\n" if "\n" in run[0] else " ", text[:_SEARCHED_CHARACTERS])
    query = {
        key: weight for each, weight in sought.items() for key in (*each.index_keys, each.part_key) if key
    }
    found = _occurrences(text, query)
    first, last = _richest(found, query) if found else (0, 0)
    start, end = _window(text, first, last)
    lead = "…" if text[:start].strip() else ""
    marks: list[tuple[int, int]] = []
    for low, high, _ in found:
        if start <= low and high <= end:
            low, high = low - start + len(lead), high - start + len(lead)
            if marks and low <= marks[-1][1]:
                low, before = marks.pop()
                high = max(high, before)
            marks.append((low, high))
    line = re.sub(r"\s", " ", text[start:end]).rstrip()
    return lead + line + ("…" if text[end : end + _CHARACTERS].strip() else ""), tuple(marks)


def _occurrences(text: str, query: Mapping[str, float]) -> list[Place]:
    """Read a stretch at a time, and stop at the first that holds one of the weightiest terms."""
    found: list[Place] = []
    weighty = max(query.values(), default=0) / 2
    for stretch in _STRETCH.finditer(text):
        at = stretch.start()
        here = [(at + start, at + end, key) for start, end, key in places(stretch[0], query)]
        found += here
        if any(query[key] >= weighty for _, _, key in here):
            break
    return found


def _richest(found: list[Place], query: Mapping[str, float]) -> tuple[int, int]:
    """The span of the first run of occurrences that fits a snippet and whose distinct terms weigh most."""
    inside: Counter[str] = Counter()
    best, span, left = -1.0, (0, 0), 0
    for right, (_, end, key) in enumerate(found):
        inside[key] += 1
        while left < right and end - found[left][0] > _CHARACTERS - _LEAD:
            inside -= Counter([found[left][2]])
            left += 1
        if (weight := sum(query[key] for key in sorted(inside))) > best:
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
