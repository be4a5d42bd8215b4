"""The evidence behind a pair of terms."""

import heapq
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from csm_search.errors import InputError
from csm_search.relations.csm import Weighting, weights_for
from csm_search.relations.curation import Curation
from csm_search.relations.passages import places
from csm_search.relations.query import meet, pattern, term_key, topic_keys
from csm_search.relations.similarity import compare
from csm_search.store.rules import Action
from csm_search.store.snapshot import Snapshot

_CONTEXT = 40
_MAX_GAP = 120
_MAX_SEARCHED_CHARACTERS = 100_000


@dataclass(frozen=True, slots=True)
class Passage:
    id: str
    title: str
    url: str
    text: str
    marks: tuple[tuple[int, int], ...]
    """Where the two terms stand in `text`, in code points."""


@dataclass(frozen=True, slots=True)
class Why:
    first: str
    second: str
    forward: float
    """S(first, second): how far the first includes the second."""
    backward: float
    both: int
    only_first: int
    only_second: int
    neither: int
    rule: Action | None
    passages: tuple[Passage, ...]


def why(snapshot: Snapshot, first: str, second: str, passages: int, weighted: Weighting) -> Why:
    if passages < 0:
        raise InputError(f"passages must be 0 or more, not {passages}")
    keys, other_keys = topic_keys(snapshot, first), topic_keys(snapshot, second)
    one, other = pattern(snapshot, keys), pattern(snapshot, other_keys)
    forward, backward, both = compare(snapshot, one, other, weights_for(snapshot, weighted))
    only_first, only_second = len(one.documents) - both, len(other.documents) - both
    neither = snapshot.totals.documents - both - only_first - only_second

    key, other_key = (term_key(snapshot, text) for text in (first, second))
    curation = Curation(snapshot, [key])
    blocked = curation.blocks(key) or curation.blocks(other_key)
    rule: Action | None = "block" if blocked else "pin" if other_key in curation.pinned else None

    # Short documents that use both terms often are the likeliest to be about them.
    documents, mine, theirs = meet(one, other)
    density = np.minimum(mine, theirs) / np.sqrt(snapshot.lengths(documents) + 50)
    floor = np.sort(density)[::-1][:passages].min(initial=np.inf)
    best = [
        (-density[i], snapshot.head(int(documents[i])).id, int(documents[i]))
        for i in np.flatnonzero(density >= floor)
    ]
    quoted = (_passage(snapshot, number, keys, other_keys) for *_, number in heapq.nsmallest(passages, best))
    return Why(first, second, forward, backward, both, only_first, only_second, neither, rule, tuple(quoted))


def _passage(snapshot: Snapshot, number: int, keys: list[str], other_keys: list[str]) -> Passage:
    """The place where the terms come closest. If that is far apart, what lies between is left out."""
    document = snapshot.document(number)
    text = f"{document.text[:_MAX_SEARCHED_CHARACTERS]}\n\n{document.title}"
    found = places(text, {*keys, *other_keys})
    meetings = [(a, b) for a, b in pairwise(found) if (a[2] in keys) != (b[2] in keys)]
    apart = [(a, b) for a, b in meetings if b[0] >= a[1]] or meetings
    spans = [span[:2] for span in min(apart, key=lambda m: m[1][0] - m[0][1], default=found[:1])]
    if len(spans) == 2 and spans[1][0] < spans[0][1]:
        spans = [(spans[0][0], max(spans[0][1], spans[1][1]))]
    done = max(0, spans[0][0] - _CONTEXT) if spans else 0
    quote = "…" * (done > 0)
    marks = []
    for start, end in spans:
        between = text[done:start]
        quote += between if len(between) <= _MAX_GAP else f"{between[:_CONTEXT]} … {between[-_CONTEXT:]}"
        marks.append((len(quote), len(quote) + end - start))
        quote += text[start:end]
        done = end
    body_end = len(text) - len(document.title) - 2
    tail = text[done : body_end if done <= body_end else None]
    quote += tail[:_CONTEXT] + "…" * (len(tail) > _CONTEXT)
    return Passage(document.id, document.title, document.url, quote.replace("\n", " "), tuple(marks))
