"""Cut mixed Japanese and English text into tokens."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from csm_search.text import english, japanese
from csm_search.text.normalize import Normalized
from csm_search.text.words import MAX_WORD_CHARACTERS, Role, Word, make_word

_LATIN_WORD = re.compile(f"({english.WORD})")
# Stands for a Latin word while MeCab reads. MeCab takes it for a letter, and NFKC leaves none in a text.
_PLACEHOLDER = "\u0149"


class Token(NamedTuple):
    """An indexed word of a text."""

    key: str
    """The normalised form by which it matches."""
    label: str
    """Its spelling, fit to show."""
    start: int
    end: int
    candidate: bool
    """Whether it can be a related term: a Japanese noun, or an English word other than a stop word."""


def analyze(text: str) -> list[Token]:
    """The content words of a text, in order, with offsets into it."""
    return [
        Token(key.removeprefix("~"), word.spelling, start, end, word.role >= Role.NOUN)
        for word, start, end in locate(text)
        if (key := word.key)
    ]


def words(text: str) -> list[Word]:
    """Every word of a text, particles and punctuation included."""
    return _words(Normalized(text))


def locate(text: str) -> list[tuple[Word, int, int]]:
    """`words`, each with its start and end in the text."""
    normalized = Normalized(text)
    found = _words(normalized)
    spans = []
    end = 0
    for word in found:
        start = normalized.text.find(word.surface, end)
        end = start + len(word.surface)
        spans.append((start, end))
    return [(word, *span) for word, span in zip(found, normalized.original(spans), strict=True)]


def _words(normalized: Normalized) -> list[Word]:
    return list(map(word_of, next(segment([normalized]))))


def segment(texts: Iterable[Normalized]) -> Iterator[list[str]]:
    """The tokens of each text, as strings for `word_of`. Equal strings are equal words."""
    # MeCab reads all texts before any is cut up, so that the two do not evict each other from the cache.
    for text, lines in [(each.text, each.has_japanese and _tagged(each.text)) for each in texts]:
        yield lines.split("\n")[:-1] if lines else english.TOKEN.findall(text)


def _tagged(text: str) -> str:
    """A line for each token."""
    # MeCab would split C++ and Node.js, and a Latin word must come out the same in any company.
    pieces = _LATIN_WORD.split(text)
    pieces[::2] = japanese.tag(_PLACEHOLDER.join(pieces[::2])).split(_PLACEHOLDER)
    return "".join(pieces)


@lru_cache(maxsize=200_000)
def word_of(token: str) -> Word:
    """The word behind one of `segment`'s strings."""
    written, _, tags = token.partition("\t")
    surface = written.lstrip(" ")
    spaced = surface != written
    if len(surface) > MAX_WORD_CHARACTERS:
        return make_word(surface, "\ufffd", surface, Role.BREAK, spaced, False)
    if english.STARTS_WORD.match(surface):
        return english.word(surface, spaced)
    if surface == "&":
        return make_word(surface, "and", surface, Role.AND, spaced, True)
    if surface == "-" and not spaced:
        return make_word(surface, "", surface, Role.HYPHEN, False, True)
    part_of_speech, _, lemma = tags.partition("\t")
    return japanese.word(surface, part_of_speech, lemma, spaced)
