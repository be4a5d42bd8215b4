"""A word, and the part that it can play in a term."""

from collections import deque
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

# Starts the key of a word that is indexed for search but is no candidate for related terms.
SEARCH_ONLY = "~"
MAX_WORD_CHARACTERS = 50


class Role(IntEnum):
    """A coarse part of speech, shared by both languages."""

    BREAK = 0  # punctuation, particles, stop words
    BEFORE_VERB = 1  # an English stop word that a verb or an adjective follows: to, they, is
    NO = 2  # の, which some names contain: 応仁の乱
    DOT = 3  # ・ between the parts of a foreign name
    HYPHEN = 4
    OF = 5
    AND = 6  # which some names contain too: Food and Drug Administration
    PREDICATE = 7  # a Japanese verb, adjective or adverb
    DIGITS = 8
    NUMERAL = 9  # a number in kanji, which names contain: 三十三間堂
    PREFIX = 10
    NOUN = 11
    PROPER = 12
    PERSON = 13
    MODIFIER = 14  # the stem of a na-adjective: クリーン
    ADVERBIAL = 15  # a noun of time or circumstance: 今日, 場合
    MEASURE = 16  # a noun that is a counter after a number: ページ
    COUNTER = 17
    SUFFIX = 18
    LOOSE_SUFFIX = 19  # one that leaves the term before it complete: ら, 後, 的
    FORMAL = 20  # a noun that only does grammar: こと
    LOWER = 21
    CAPITAL = 22
    PARTICIPLE = 23
    VERBAL = 24  # an English verb, adverb or other word that is no part of a term


class Word(NamedTuple):
    """One kind of token. The same surface with another tag, or after a space, is another `Word`."""

    surface: str
    """As the normalised text has it."""
    stem: str
    """What its spellings and inflections share. A compound's key joins the stems of its words."""
    spelling: str
    role: Role
    spaced: bool
    latin: bool
    key: str
    """What it is indexed under; empty if it is not indexed."""

    @property
    def in_phrase(self) -> str:
        """Its spelling in a phrase, which keeps its possessives: People's Daily."""
        return self.surface if self.latin else self.spelling


def make_word(surface: str, stem: str, spelling: str, role: Role, spaced: bool, latin: bool) -> Word:
    key = stem if role >= Role.NOUN else SEARCH_ONLY + stem if role >= Role.PREDICATE else ""
    return Word(surface, stem, spelling, role, spaced, latin, key)


def runs(words: Sequence[Word], first: int) -> Iterator[tuple[int, str, str]]:
    """Ever more words from `first` on, as one term: the place of its last word, its key and its spelling."""
    left = words[first]
    key, spelling = left.stem, left.in_phrase
    yield first, key, spelling
    for last in range(first + 1, len(words)):
        word = words[last]
        if word.role is not Role.HYPHEN and (word.spaced or left.role is Role.HYPHEN):
            key += " "
        key += word.stem
        spelling += " " * word.spaced + word.in_phrase
        yield last, key, spelling
        left = word


def key_of(term: Sequence[Word]) -> str:
    """The key of these words as one term."""
    return deque(runs(term, 0), 1)[0][1] if term else ""


def trimmed(found: Sequence[Word]) -> Sequence[Word]:
    """The words without the punctuation around them."""
    places = [place for place, word in enumerate(found) if word.stem[:1].isalnum()]
    return found[places[0] : places[-1] + 1] if places else ()


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())
