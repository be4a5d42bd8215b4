"""What a visitor may type for a term. A browser has no analyzer, so the export lists the spellings."""

import re
import unicodedata
from collections.abc import Iterator

from csm_search import Index

_ACCENTS = re.compile("[\u0300-\u036f]")
_SEPARATORS = re.compile(r"[^\w+#]|_")
_KATAKANA_END = re.compile("(?<=[ァ-ヺ])ー?(?![ァ-ヺー])")
_ENDINGS = (("", "s"), ("", "es"), ("y", "ies"))


def fold(text: str) -> str:
    """The text without case, width, accents, spaces or punctuation. csm-related.js does the same."""
    letters = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).lower())
    return _SEPARATORS.sub("", unicodedata.normalize("NFC", letters))


def other_spellings(index: Index, key: str, spelling: str) -> tuple[str, ...]:
    """Other spellings that the analyzer takes for the same term: サーバ, batteries."""
    guesses = {key, *_guesses(spelling)} - {spelling}
    return tuple(sorted(guess for guess in guesses if index.term_key(guess) == key))


def _guesses(spelling: str) -> Iterator[str]:
    yield _KATAKANA_END.sub("", spelling)
    yield _KATAKANA_END.sub("ー", spelling)
    if spelling[-1].isascii():
        lower = spelling.lower()
        for ending in _ENDINGS:
            for old, new in (ending, ending[::-1]):
                if lower.endswith(old):
                    yield lower.removesuffix(old) + new
