"""The library's Japanese and English analysis as a Whoosh analyzer.

Whoosh pickles these classes into every schema that uses them, so their names and this module's must stay.
"""

import unicodedata
from collections.abc import Iterator
from typing import Any

from whoosh.analysis import CompositeAnalyzer, Filter, Token, Tokenizer

from csm_search import analyze


def analyzer() -> CompositeAnalyzer:
    """An analyzer for `TEXT` fields that hold Japanese, English or both."""
    return WordTokenizer() | KeyFilter()


class WordTokenizer(Tokenizer):
    """Content words as they are spelt, in lower case. Each token also carries its `key`."""

    def __call__(
        self, value: str, start_pos: int = 0, start_char: int = 0, tokenize: bool = True, **options: Any
    ) -> Iterator[Token]:
        if tokenize:
            words = [(word.key, word.label, word.start, word.end) for word in analyze(value)]
        else:
            # A wildcard pattern, or one end of a range.
            whole = _folded(value)
            words = [(whole, whole, 0, len(value))]
        token = Token(**options)
        for position, (key, label, start, end) in enumerate(words, start_pos):
            token.key, token.text, token.original = key, label.lower(), value[start:end]
            token.pos, token.startchar, token.endchar = position, start_char + start, start_char + end
            token.boost, token.stopped = 1.0, False
            yield token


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
