"""The library's Japanese and English analysis as a Whoosh analyzer.

Whoosh pickles these classes into every schema that uses them, so their names and this module's must stay.
"""

import html
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from whoosh.analysis import CompositeAnalyzer, Filter, Token, Tokenizer

import csm_search
from csm_search import analyze

# Each search analyses dozens of added terms, and the same ones come up again and again.
_analyze_term = lru_cache(maxsize=20_000)(analyze)
_TERM_CHARACTERS = 30
_REFERENCE = re.compile(r"&#?[0-9A-Za-z]{1,32};")


def analyzer(*, escaped: bool = False) -> CompositeAnalyzer:
    """An analyzer for Japanese, English or both. With `escaped`, it reads `&amp;` as HTML does."""
    return (EscapedWordTokenizer() if escaped else WordTokenizer()) | KeyFilter()


class WordTokenizer(Tokenizer):
    """Content words as they are spelt, in lower case. Each token also carries its `key`."""

    def __call__(
        self, value: str, start_pos: int = 0, start_char: int = 0, tokenize: bool = True, **options: Any
    ) -> Iterator[Token]:
        if tokenize:
            words = self._words(value)
        else:
            # A wildcard pattern, or one end of a range.
            whole = _folded(value)
            words = [csm_search.Token(whole, whole, 0, len(value), False)]
        token = Token(**options)
        for position, (key, label, start, end, _) in enumerate(words, start_pos):
            token.key, token.text, token.original = key, label.lower(), value[start:end]
            token.pos, token.startchar, token.endchar = position, start_char + start, start_char + end
            token.boost, token.stopped = 1.0, False
            yield token

    def _words(self, text: str) -> list[csm_search.Token]:
        return (_analyze_term if len(text) <= _TERM_CHARACTERS else analyze)(text)


class EscapedWordTokenizer(WordTokenizer):
    """Reads character references as their characters. Offsets still point into the escaped text."""

    def _words(self, text: str) -> list[csm_search.Token]:
        pieces: list[str] = []
        origins: list[int] = []
        done = 0
        for reference in _REFERENCE.finditer(text):
            character = html.unescape(reference[0])
            pieces += [text[done : reference.start()], character]
            origins += [*range(done, reference.start()), *[reference.start()] * len(character)]
            done = reference.end()
        origins += range(done, len(text) + 1)
        words = super()._words("".join(pieces) + text[done:])
        return [word._replace(start=origins[word.start], end=origins[word.end]) for word in words]


class KeyFilter(Filter):
    """Unites spellings and inflections. Whoosh skips it when it collects words for spelling suggestions."""

    is_morph = True

    def __call__(self, tokens: Iterator[Token]) -> Iterator[Token]:
        for token in tokens:
            token.text = token.key
            yield token


def _folded(text: str) -> str:
    """Without case, width or accents, as keys are. The voicing marks of kana stay."""
    letters = unicodedata.normalize("NFKD", text).casefold()
    return unicodedata.normalize("NFC", "".join(c for c in letters if not "\u0300" <= c <= "\u036f"))
