"""The second paper's matrix A, its powers and its syntax vectors, for given pairs (Ohishi et al.).

A[i, j] is headword i's share of the headwords that occur in j's descriptions. No power is ever formed: single
columns are pushed through the part of A that they reach. A term that is asked about but is no headword gets a
row outside A, with its count over the same total.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress, count
from typing import Any

import numpy as np

from csm_search.arrays import Floats, Mask
from csm_search.hierarchy import lexicon
from csm_search.hierarchy.lexicon import is_headword
from csm_search.hierarchy.reading.analysis import body, content_stems
from csm_search.hierarchy.verdicts import Pair
from csm_search.relations.query import term_key
from csm_search.store.descriptions import Place
from csm_search.store.snapshot import Snapshot
from csm_search.text.identity import term_words
from csm_search.text.japanese import HAS_LETTER
from csm_search.text.tags import MARKS, STOP_WORDS, tags
from csm_search.text.tokens import words
from csm_search.text.words import key_of

_NO_CONTENT = MARKS | STOP_WORDS
_INSIDE = tags("NO DOT HYPHEN OF AND")
_MAX_TERM_WORDS = 5
_COLUMNS_AT_ONCE = 128

Markers = dict[str, Floats]
"""For each morpheme beside a term, its weight at each depth."""


@dataclass(frozen=True)
class Expanded:
    """Each pair (i, j) has a part for i in j's descriptions, then one for j in i's."""

    powers: Floats
    """Aⁿ[i, j], by pair, part and depth."""
    markers: list[tuple[Markers, Markers]]
    """Σₖ A[i, k]·x(i | k)·Aⁿ⁻¹[k, j]."""

    def take(self, rows: Mask) -> "Expanded":
        return Expanded(self.powers[rows], list(compress(self.markers, rows.tolist())))


@lru_cache(maxsize=2_000)
def occurrences(text: str) -> Counter[tuple[str, str]]:
    """Every possible term in a text, with the morpheme after it, or in English the word before it."""
    is_japanese = bool(HAS_LETTER.search(text))
    found: Counter[tuple[str, str]] = Counter()
    tokens = words(body(text))
    beside = [".", *(token.spelling.casefold() for token in tokens), "。"]
    for first, start in enumerate(tokens):
        if start.tag in _NO_CONTENT:
            continue
        for last in range(first, min(first + _MAX_TERM_WORDS, len(tokens))):
            if tokens[last].tag not in _NO_CONTENT:
                found[key_of(tokens[first : last + 1]), beside[last + 2 if is_japanese else first]] += 1
            elif tokens[last].tag not in _INSIDE:
                break
    return found


def column(
    snapshot: Snapshot, name: str, asked: frozenset[str] = frozenset()
) -> Iterator[tuple[str, str, float]]:
    """Each headword or asked term i in a term's descriptions, with a morpheme and A[i, j]·x(i | j) for it."""
    counts: Counter[tuple[str, str]] = Counter()
    for entry in lexicon.entries(snapshot, Place.HEADWORD, name):
        counts.update(occurrences(entry.text))
    kept = {key: times for key, times in counts.items() if key[0] in asked or is_headword(snapshot, key[0])}
    total = sum(times for (term, _), times in kept.items() if is_headword(snapshot, term))
    return ((term, marker, times / max(total, 1)) for (term, marker), times in kept.items())


def expand(snapshot: Snapshot, pairs: Sequence[Pair], depth: int) -> Expanded:
    names = {text: term_key(snapshot, text) for pair in pairs for text in pair}
    last_stems = set(map(last_stem, names))
    matrix, number, rows = _reachable(snapshot, frozenset(names.values()), last_stems, depth)
    wanted = defaultdict(list)
    for place, (first, second) in enumerate(pairs):
        wanted[names[second]].append((place, 0, names[first]))
        wanted[names[first]].append((place, 1, names[second]))
    result = Expanded(np.zeros((len(pairs), 2, depth)), [({}, {}) for _ in pairs])
    seeds = list(wanted)
    for start in range(0, len(seeds), _COLUMNS_AT_ONCE):
        batch = seeds[start : start + _COLUMNS_AT_ONCE]
        # pushed[n][k, place] is Aⁿ[k, j] for the batch's term j in that place.
        pushed = [np.zeros((len(number), len(batch)))]
        pushed[0][[number[seed] for seed in batch], np.arange(len(batch))] = 1
        for _ in range(depth - 1):
            pushed.append(matrix @ pushed[-1])
        for at, seed in enumerate(batch):
            for place, part, term in wanted[seed]:
                markers, marker, through, share = rows[term]
                sums = [np.bincount(marker, share * step[through, at], len(markers)) for step in pushed]
                by_marker = np.array(sums, np.float64).T
                result.powers[place, part] = by_marker.sum(axis=0)
                result.markers[place][part].update(
                    compress(zip(markers, by_marker, strict=True), by_marker.sum(axis=1).tolist())
                )
    return result


def _reachable(
    snapshot: Snapshot, asked: frozenset[str], last_stems: set[str], depth: int
) -> tuple[Any, dict[str, int], dict[str, tuple[Any, ...]]]:
    """The part of A within reach of the asked terms, the terms' places in it, and the asked terms' rows."""
    from scipy.sparse import csr_array

    number: dict[str, int] = defaultdict(count().__next__)
    cells: list[tuple[int, int, float]] = []
    named: dict[str, list[tuple[str, int, float]]] = {name: [] for name in sorted(asked)}
    front, seen = list(named), set(asked)
    for level in range(depth):
        following = []
        for name in front:
            j = number[name]
            # At the last level only a column that names an asked term matters, and its stems show that.
            if level == depth - 1 and not may_name(snapshot, name, last_stems):
                continue
            for term, marker, share in column(snapshot, name, asked):
                if term in asked:
                    named[term].append((marker, j, share))
                if is_headword(snapshot, term):
                    cells.append((number[term], j, share))
                    if term not in seen:
                        seen.add(term)
                        following.append(term)
        front = following
    rows, columns, shares = zip(*cells, strict=True) if cells else ((), (), ())
    matrix = csr_array((shares, (rows, columns)), shape=(len(number), len(number)), dtype=np.float64)
    return matrix, number, {name: _row(found) for name, found in named.items()}


def last_stem(term: str) -> str:
    """Empty if the term has no content word."""
    return (content_stems(term_words(term)) or [""])[-1]


def may_name(snapshot: Snapshot, name: str, stems: set[str]) -> bool:
    """Whether a headword's descriptions can name a term with one of these `last_stem`s."""
    entries = lexicon.entries(snapshot, Place.HEADWORD, name)
    return "" in stems or any(not stems.isdisjoint(lexicon.stems(entry).split()) for entry in entries)


def _row(found: list[tuple[str, int, float]]) -> tuple[Any, ...]:
    """The distinct morphemes, and for each occurrence its morpheme's place, its column and its share."""
    markers, columns, shares = zip(*found, strict=True) if found else ((), (), ())
    distinct: dict[str, int] = defaultdict(count().__next__)
    places = np.array([distinct[marker] for marker in markers], np.intp)
    return list(distinct), places, np.array(columns, np.intp), np.array(shares)
