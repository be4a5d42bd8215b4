"""The tagged words, sentences and terms of a batch of texts, as arrays with an item for each token.

Python code runs once for each distinct word or phrase, and numpy repeats the result wherever that occurs.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import chain, compress, count
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from csm_search.arrays import Mask, Numbers, distinct, ranges, renumbered
from csm_search.text import grammar
from csm_search.text.normalize import Normalized
from csm_search.text.tagging import corrected
from csm_search.text.tags import JAPANESE_NOUNS, MARKS, NOUNS, Tag, among
from csm_search.text.term_list import TermList
from csm_search.text.tokens import segment, word_of
from csm_search.text.words import Word

_OPENING, _CLOSING, _END_OF_TEXT = 1, 2, 3
_QUOTES = dict.fromkeys("「『【", _OPENING) | dict.fromkeys("」』】", _CLOSING)
_LONGEST_TITLE = 10  # words


class Spans(NamedTuple):
    """Occurrences of terms, as ranges of a stream's tokens."""

    start: Numbers
    end: Numbers
    free: Mask
    """Whether it stands free, with nothing that belongs to it cut off at either end."""

    def select(self, wanted: Mask) -> "Spans":
        return Spans._make(column.compress(wanted) for column in self)


class Stream:
    """Each text ends in a token of its own, so what is found in one never depends on the others."""

    def __init__(self, texts: Iterable[Normalized]) -> None:
        numbers: dict[str, int] = defaultdict(count(1).__next__, {"。": 0})
        sizes = []

        def numbered(tokens: list[str]) -> Iterator[int]:
            tokens.append("。")
            sizes.append(len(tokens))
            return map(numbers.__getitem__, tokens)

        self.tokens = np.fromiter(chain.from_iterable(map(numbered, segment(texts))), np.intp)
        """For each token, its place in `words`."""
        self.sizes = np.array(sizes, np.intp)
        """The number of tokens in each text."""
        self.words = list(map(word_of, numbers))
        """The distinct words."""
        self.word_tags = np.frombuffer(bytes([word.tag for word in self.words]), np.uint8)
        """The likeliest tag of each of those."""
        self.tags = np.frombuffer(corrected(self._likeliest_tags()), np.uint8).copy()
        """For each token, its tag in context."""
        self.tags[self.sizes.cumsum() - 1] = Tag.END
        self._end_sentences_at_spaces()

    def words_at(self, places: Numbers) -> tuple[list[Word], Numbers]:
        """The distinct words of the tokens at some places, and which of those each token is."""
        used, which = renumbered(self.tokens.take(places))
        return list(compress(self.words, used)), which

    def map_words(self, function: Callable[[Word], int], places: Numbers) -> Numbers:
        """A function of the word at each place, called once for each distinct word."""
        words, which = self.words_at(places)
        return np.fromiter(map(function, words), np.intp, len(words)).take(which)

    def where(self, wanted: Iterable[Tag], test: Callable[[Word], bool]) -> Numbers:
        """The places of the tokens that have one of the tags, and whose words pass a test."""
        places = self.has(wanted).nonzero()[0]
        return places.compress(self.map_words(test, places))

    def has(self, wanted: Iterable[Tag]) -> Mask:
        """Which tokens have one of the tags."""
        return among(self.tags, wanted)

    @cached_property
    def sentence_ends(self) -> Numbers:
        return np.flatnonzero(self.tags == Tag.END) + 1

    def contexts(self, places: Numbers, before: int, after: int) -> Iterator[tuple[int, int, list[Word]]]:
        """Each place, with the start and the words of a window around it that stays within its sentence."""
        bounds = np.append(0, self.sentence_ends)
        sentence = bounds.searchsorted(places, "right")
        starts = np.maximum(bounds.take(sentence - 1), places - before)
        ends = np.minimum(bounds.take(sentence), places + after)
        for place, start, end in zip(places.tolist(), starts.tolist(), ends.tolist(), strict=True):
            yield place, start, [self.words[token] for token in self.tokens[start:end].tolist()]

    def range_ids(self, start: Numbers, end: Numbers) -> Numbers:
        """For each range of tokens, a number that only equal ranges share."""
        codes, active = self.tokens.take(start), np.arange(len(start))
        for step in count(1):
            if not len(active := active[(end - start).take(active) > step]):
                break
            longer = codes.take(active) * len(self.words) + self.tokens.take(start.take(active) + step)
            codes[active] = distinct(longer)[1] + codes.max() + 1
        return codes

    def _end_sentences_at_spaces(self) -> None:
        """In Japanese prose a space separates table cells or headlines. In a list of nouns it does not."""
        if len(spaces := (self.tags == Tag.SPACE).nonzero()[0]):
            line = (self.tags == Tag.END).cumsum()
            is_prose = self.has([Tag.PARTICLE, Tag.NO]) & np.roll(self.has(JAPANESE_NOUNS), 1)
            self.tags[spaces[np.isin(line.take(spaces), line[is_prose])]] = Tag.END

    def _likeliest_tags(self) -> bytes:
        """Each token's tag before `tagging` corrects it. A sentence's first capital is not taken for a
        name.
        """
        tags = self.word_tags.take(self.tokens)
        ends, marks = tags == Tag.END, (tags == Tag.PUNCTUATION).nonzero()[0]
        ends[marks] = self.map_words(lambda word: word.surface == ":", marks)  # docs: Add a guide
        opening = np.roll(ends, 1).nonzero()[0]
        likeliest = self.map_words(attrgetter("opening_tag"), opening)
        # Before a name, a noun or an adjective is part of it: New York.
        is_name = (likeliest >= Tag.ADJECTIVE) & (tags.take(opening + 1, mode="clip") == Tag.NAME)
        tags[opening[~is_name]] = likeliest[~is_name]
        return tags.tobytes()

    def terms(self, listed: TermList) -> Spans:
        """Every noun, every compound, and every term of the user's list."""
        tags = self.tags.tobytes()
        start, end, free = _in_phrases(self._with_dotted_names())
        free &= ~self._inside_quoted_title(start, end)
        is_free_word = np.zeros(len(tags), np.bool_)
        is_free_word[start[free & (end - start == 1)]] = True
        nouns, longer = self.has(NOUNS).nonzero()[0], end - start > 1
        linked = np.array([name.span() for name in grammar.LINKED_NAME.finditer(tags)], np.intp)
        found = _concatenated(
            Spans(nouns, nouns + 1, is_free_word.take(nouns)),
            Spans(start[longer], end[longer], free[longer]),
            Spans(linked.ravel()[::2], linked.ravel()[1::2], np.zeros(len(linked), np.bool_)),
        )
        return self._with_listed(found, listed) if listed.keys else found

    def _with_dotted_names(self) -> bytes:
        """The tags, with one for all of a name such as ボストン・レッド|ソックス, wherever MeCab cuts it."""
        tags, is_dot = self.tags.copy(), self.tags == Tag.DOT
        if is_dot.any():
            sentence = (tags == Tag.END).cumsum()
            near, is_katakana = np.isin(sentence, sentence[is_dot]).nonzero()[0], np.zeros_like(is_dot)
            is_katakana[near] = self.map_words(lambda word: "ァ" <= word.surface[:1] <= "ヶ", near)
            run = np.cumsum(~(is_katakana | is_dot))
            tags[is_katakana & np.isin(run, run[is_dot])] = Tag.DOTTED
        return tags.tobytes()

    def _inside_quoted_title(self, start: Numbers, end: Numbers) -> Mask:
        """Which ranges are only part of a quoted title or label: 『家政婦のミタ』."""
        sides, punctuation = np.zeros(len(self.tags), np.int8), self.has(MARKS).nonzero()[0]
        sides[punctuation] = self.map_words(lambda word: _QUOTES.get(word.surface, 0), punctuation)
        sides[self.sizes.cumsum() - 1] = _END_OF_TEXT
        marks = sides.nonzero()[0]
        sizes, kinds = np.diff(marks) - 1, sides.take(marks)
        is_title = (kinds[:-1] == _OPENING) & (kinds[1:] == _CLOSING) & (sizes <= _LONGEST_TITLE)
        sizes, around = sizes[is_title], np.zeros(len(sides), np.int8)
        around[ranges(marks[:-1][is_title] + 1, sizes)] = sizes.repeat(sizes)
        return np.asarray(end - start < around.take(start))

    def _with_listed(self, found: Spans, listed: TermList) -> Spans:
        """Add the terms of the user's list. A term that starts or ends inside one no longer stands free."""
        words, text_ends = np.fromiter(self.words, object).take(self.tokens).tolist(), self.sizes.cumsum()
        matches = [
            (start, end)
            for start in self.where(Tag, lambda word: word.key in listed.prefixes).tolist()
            for end in listed.ends(words, start)
            if end < text_ends[text_ends.searchsorted(start, "right")]
        ]
        start, end = np.array(matches, np.intp).reshape(-1, 2).T
        size = len(words) + 1
        # Whether a listed term joins each token to the one before.
        inside = np.cumsum(np.bincount(start + 1, minlength=size) - np.bincount(end, minlength=size)) > 0
        others = ~np.isin(found.start * size + found.end, start * size + end)
        free = found.free & ~inside[found.start] & ~inside[found.end]
        return _concatenated(
            Spans(found.start[others], found.end[others], free[others]),
            Spans(start, end, np.ones(len(start), np.bool_)),
        )


def _in_phrases(tags: bytes) -> Spans:
    """Apply `grammar.terms_in` once to each distinct phrase, and repeat its answer wherever that stands."""
    pieces = grammar.PHRASE.split(tags)
    starts = np.fromiter(map(len, pieces), np.intp, len(pieces)).cumsum()[:-1:2]
    numbers: dict[bytes, int] = defaultdict(count().__next__)
    phrases = np.fromiter(map(numbers.__getitem__, pieces[1::2]), np.intp, len(starts))
    terms = list(map(grammar.terms_in, numbers))
    sizes = np.array(list(map(len, terms)), np.intp)
    rows = np.array(list(chain.from_iterable(terms)), np.intp).reshape(-1, 3)
    start, end, free = rows.take(ranges((sizes.cumsum() - sizes)[phrases], sizes[phrases]), axis=0).T
    starts = starts.repeat(sizes[phrases])
    return Spans(start + starts, end + starts, free > 0)


def _concatenated(*parts: Spans) -> Spans:
    return Spans._make(map(np.concatenate, zip(*parts, strict=True)))
