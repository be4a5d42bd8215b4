"""From a plain ranking to a list fit to show: whole terms, none a piece of the query, no two for one thing."""

import re
from collections.abc import Callable, Iterator

import numpy as np

from csm_search.relations.csm import Floats
from csm_search.relations.ranking import Ranked, ranked
from csm_search.store.codecs import Numbers
from csm_search.store.columns import FREE
from csm_search.store.snapshot import Snapshot

# A whole term stands free in at least this share of its documents.
_FREE_SHARE = 0.3
# A term is a short form of a longer one that is in this share of the documents where it meets the query.
_SAME_THING_SHARE = 0.6
_LATIN = re.compile(r"[a-z0-9]")


def stands_free(counts: Numbers) -> np.ndarray[tuple[int], np.dtype[np.bool_]]:
    """Which rows of `Snapshot.counts` are of whole terms: not fragments, dates, counters or function words."""
    once, twice, more, free = counts.T[: FREE + 1]
    return np.asarray(free >= _FREE_SHARE * (once + twice + more))


def is_piece(short: str, long: str) -> bool:
    """Whether one key is inside another, or equal to it. A Latin word counts only whole."""
    at = long.find(short)
    while at >= 0:
        end = at + len(short)
        if not (at and _LATIN.match(short) and _LATIN.match(long, at - 1)) and not (
            _LATIN.match(short[-1]) and _LATIN.match(long, end)
        ):
            return True
        at = long.find(short, at + 1)
    return False


def _abbreviates(short: str, long: str) -> bool:
    """厚労省 for 厚生労働省, or IMF for International Monetary Fund. Their first characters are equal."""
    if short.isascii():
        return len(short) > 2 and short == "".join(word[0] for word in long.split() if word != "of")
    rest = iter(long)
    return (
        2 <= len(short) < len(long) <= 3 * len(short) and short not in long and all(c in rest for c in short)
    )


def clean(
    snapshot: Snapshot,
    terms: Numbers,
    scores: Floats,
    shared: Numbers,
    counts: Numbers,
    query: list[str],
    wanted: Callable[[str], bool],
    limit: int,
) -> list[Ranked]:
    """The best `limit` terms fit to show beside a query with these keys, of those whose key is `wanted`."""
    whole = stands_free(counts)
    kept: list[Ranked] = []
    seen: list[Ranked] = []
    stretches = ranked(snapshot, terms, scores, 4 * limit)
    asked = "\n".join(query)
    for entry in _with_lookahead(stretches, seen):
        if len(kept) >= limit:
            break
        if entry.key in asked and is_piece(entry.key, asked):
            continue
        entry = _full_form(entry, seen, shared, whole)
        if entry is None or not wanted(entry.key) or (entry.key in asked and is_piece(entry.key, asked)):
            continue
        if not any(_same_thing(entry, other, shared) for other in kept):
            kept.append(entry)
    return sorted(kept)


def _with_lookahead(stretches: Iterator[list[Ranked]], seen: list[Ranked]) -> Iterator[Ranked]:
    done = 0
    for stretch in stretches:
        seen += stretch
        while done < len(seen) - 20:
            yield seen[done]
            done += 1
    yield from seen[done:]


def _full_form(entry: Ranked, seen: list[Ranked], shared: Numbers, whole: Numbers) -> Ranked | None:
    key = entry.key
    least = _SAME_THING_SHARE * shared[entry.place]
    longer = [
        o
        for o in seen
        if key in o.key and o is not entry and shared[o.place] >= least and is_piece(key, o.key)
    ]
    options = [o for o in [entry, *longer] if whole[o.place] or "の" in o.key]
    return max(options, key=lambda o: len(o.key), default=None)


def _same_thing(one: Ranked, other: Ranked, shared: Numbers) -> bool:
    short, long = (one, other) if len(one.key) <= len(other.key) else (other, one)
    if short.key in long.key:
        return shared[long.place] >= _SAME_THING_SHARE * shared[short.place] and is_piece(short.key, long.key)
    return short.key[0] == long.key[0] and _abbreviates(short.key, long.key)
