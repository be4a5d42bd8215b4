"""One text, read as the index reads it: its tagged words, sentences and terms, with their offsets."""

from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from csm_search.arrays import Numbers
from csm_search.text.normalize import Normalized
from csm_search.text.repetition import digests
from csm_search.text.stream import Stream
from csm_search.text.tags import MARKS, NOUNS, STOP_WORDS, Tag
from csm_search.text.term_list import NO_LIST, TermList
from csm_search.text.words import Word, key_of, label_of


class Occurrence(NamedTuple):
    """A term, as a range of a text's words."""

    start: int
    end: int
    free: bool
    """Whether it stands free, not as a piece of something longer."""
    key: str
    label: str


class Analysis:
    def __init__(self, text: str, listed: TermList = NO_LIST) -> None:
        self.text = text
        self._normalized, self._listed = Normalized(text), listed
        self._stream = Stream([self._normalized])
        self.words: list[Word] = [self._stream.words[token] for token in self._stream.tokens[:-1].tolist()]
        self.tags: bytes = self._stream.tags[:-1].tobytes()
        """Each word's tag here, for `tags.pattern` to match."""

    @cached_property
    def offsets(self) -> list[tuple[int, int]]:
        """The start and end of each word in the text as given."""
        spans = self._normalized.locate(word.surface for word in self.words)
        return list(self._normalized.original(spans))

    @cached_property
    def sentences(self) -> list[range]:
        """The words of each sentence or line, with the mark that ends it."""
        bounds = pairwise([0, *self._stream.sentence_ends.tolist()])
        return [range(start, min(end, len(self.words))) for start, end in bounds if end - start > 1]

    def digests(self, is_title: bool = False) -> Numbers:
        """For each of `sentences`, a number that its repetitions share."""
        ends = self._stream.sentence_ends
        return digests(self._stream, np.full(len(ends), is_title))[np.diff(ends, prepend=0) > 1]

    @cached_property
    def terms(self) -> list[Occurrence]:
        """In order of their start, the shorter first."""
        spans = zip(*(column.tolist() for column in self._stream.terms(self._listed)), strict=True)
        return [
            Occurrence(start, end, free, key_of(self.words[start:end]), label_of(self.words[start:end]))
            for start, end, free in sorted(spans)
        ]

    def place(self, start: int, end: int) -> tuple[int, int]:
        """Where a range of words stands in the text as given."""
        return self.offsets[start][0], self.offsets[end - 1][1]


class Token(NamedTuple):
    """A content word of a text."""

    key: str
    """The normalised form by which search matches it."""
    label: str
    """Its spelling, fit to show."""
    start: int
    end: int
    candidate: bool
    """Whether it can be a related term: a noun."""


def analyze(text: str) -> list[Token]:
    """The content words of a text, in order, with offsets into it."""
    analysis = Analysis(text)
    return [
        Token(word.stem, word.spelling, start, end, tag in NOUNS)
        for word, tag, (start, end) in zip(
            analysis.words, map(Tag, analysis.tags), analysis.offsets, strict=True
        )
        if tag not in MARKS and tag not in STOP_WORDS
    ]
