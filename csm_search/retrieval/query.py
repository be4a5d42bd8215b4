"""From a query's text to weighted term keys."""

from itertools import islice
from typing import NamedTuple

from csm_search.relations.query import query_words
from csm_search.retrieval.settings import SearchSettings
from csm_search.store.snapshot import Snapshot
from csm_search.text.tokens import locate
from csm_search.text.words import Role, Word, runs

MAX_SPAN_WORDS = 8


Span = tuple[str, int, int]
"""Neighbouring words of a query, taken as one term: its key, and the places of its first and last word."""


class Added(NamedTuple):
    """A term to add to a query. Only a term that has its own spelling is labelled yet."""

    key: str
    weight: float
    origin: str
    term: str = ""
    stands_for: str | None = None


class Query:
    __slots__ = ("_places", "text", "weights", "words")

    def __init__(self, snapshot: Snapshot, text: str, settings: SearchSettings) -> None:
        self.words = query_words(text)
        self.text = text.strip()
        self._places: list[tuple[Word, int, int]] = []
        self.weights: dict[str, float] = {}
        """The query as typed: 1 for each use of a word, and less for its Japanese compounds."""
        weights, japanese = self.weights, False
        for word in self.words:
            if key := word.key:
                if not word.latin:
                    japanese = True
                    # Out of context MeCab may tag a name differently, and then only its spelling matches.
                    if key != word.spelling and snapshot.term(key) is None:
                        key = key if snapshot.term(word.spelling) is None else word.spelling
                weights[key] = weights.get(key, 0.0) + 1.0
        if japanese and settings.compound_weight:
            for key in self.compounds(snapshot):
                if not key.isascii():
                    weights.setdefault(key, settings.compound_weight)

    def spans(self, across_breaks: bool = False) -> list[Span]:
        """Each run of a few words, shortest first at each start. A break is a stop word or punctuation."""
        words, found = self.words, []
        inner, outer = (Role.BREAK, Role.BREAK) if across_breaks else (Role.NO, Role.PREDICATE)
        for first, word in enumerate(words):
            if word.role < outer:
                continue
            found.append((word.stem, first, first))
            end = first + 1
            while end < len(words) and end - first < MAX_SPAN_WORDS and words[end].role >= inner:
                end += 1
            if end > first + 1:
                for last, key, _ in islice(runs(words, first), 1, end - first):
                    if words[last].role >= outer and words[last].stem:
                        found.append((key, first, last))
        return found

    def compounds(self, snapshot: Snapshot) -> list[str]:
        """The keys of the query's compounds and phrases that the index holds."""
        keys = {key: None for key, first, last in self.spans() if last > first}
        return [key for key in keys if snapshot.term(key) is not None]

    def wholes(self) -> list[Span]:
        """Longest first, the noun spans that cut no Japanese compound: 東京大学 is not any 大学."""
        words = self.words

        def joined(right: int) -> bool:
            if not 0 < right < len(words) or words[right].spaced:
                return False
            return min(words[right - 1].role, words[right].role) > Role.PREDICATE

        found = [
            (key, first, last)
            for key, first, last in self.spans()
            if min(words[first].role, words[last].role) > Role.PREDICATE
            and not (joined(first) or joined(last + 1))
        ]
        return longest_first(found)

    def as_typed(self, first: int, last: int) -> str:
        self._places = self._places or locate(self.text)
        return self.text[self._places[first][1] : self._places[last][2]]


def longest_first(spans: list[Span]) -> list[Span]:
    return sorted(spans, key=lambda span: span[1] - span[2])
