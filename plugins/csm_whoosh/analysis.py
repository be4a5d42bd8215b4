"""The library's Japanese and English analysis as a Whoosh analyzer.

Whoosh pickles these classes into every schema that uses them, so their names and this module's must stay.
"""

import html
import re
import unicodedata
import warnings
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from whoosh.analysis import CompositeAnalyzer, Filter, Token, Tokenizer

from csm_search import SearchWord, analyzer_version, search_words

# Raise this when the code below would index the same words otherwise.
_TOKENS_VERSION = 2
# So small that a document with the word itself outranks one with many identifiers that hold it.
_OTHER_KEY_BOOST = 0.01
# Each search analyses dozens of added terms, and the same ones come up again and again.
_term_words = lru_cache(maxsize=20_000)(search_words)
_TERM_CHARACTERS = 30
_REFERENCE = re.compile(r"&#?[0-9A-Za-z]{1,32};")


class ReindexWarning(RuntimeWarning):
    """A Whoosh index was made with another version of the analyzer, so searches may miss words."""


def analyzer(*, escaped: bool = False) -> CompositeAnalyzer:
    """An analyzer for Japanese, English or both. With `escaped`, it reads `&amp;` as HTML does."""
    return (EscapedWordTokenizer() if escaped else WordTokenizer()) | KeyFilter()


def current_version() -> str:
    return f"tokens {_TOKENS_VERSION}, {analyzer_version()}"


class WordTokenizer(Tokenizer):
    """Words as they are spelt, in lower case. Each token also carries its `key` and `other_keys`."""

    version = "release 0.1.0"
    """What the index was made with. That release did not record it."""

    def __init__(self) -> None:
        self.version = current_version()

    def __call__(
        self, value: str, start_pos: int = 0, start_char: int = 0, tokenize: bool = True, **options: Any
    ) -> Iterator[Token]:
        self.check_version()
        if tokenize:
            words = self.words(value)
        else:
            # A wildcard pattern, or one end of a range.
            words = [SearchWord(_folded(value), _folded(value), 0, len(value), False, ())]
        # The parser sets `removestops` for free text, and not for a phrase.
        drops = options.get("removestops") and options.get("mode") == "query"
        drops = drops and not all(word.stop for word in words)
        token = Token(**options)
        for position, word in enumerate(words, start_pos):
            if drops and word.stop and not word.label.isupper():  # the IT of IT業界 stays
                continue
            token.text, token.original = word.label.lower(), value[word.start : word.end]
            token.key, token.other_keys = word.key, word.other_keys
            token.startchar, token.endchar = start_char + word.start, start_char + word.end
            token.pos, token.boost, token.stopped = position, 1.0, False
            yield token

    def check_version(self) -> None:
        if self.version != current_version():
            warnings.warn(
                f"Searches may miss words: this Whoosh index was analysed with {self.version}, and is read "
                f"with {current_version()}. To reindex, call create_in with a schema that has a new "
                "csm_whoosh.analyzer(), and add every document again. With Haystack, run rebuild_index",
                ReindexWarning,
                stacklevel=1,
            )

    def words(self, text: str) -> list[SearchWord]:
        return (_term_words if len(text) <= _TERM_CHARACTERS else search_words)(text)


def tokenizer_of(field: Any) -> WordTokenizer | None:
    """None if the field has another analyzer than ours."""
    first = field.analyzer[0] if isinstance(field.analyzer, CompositeAnalyzer) else None
    return first if isinstance(first, WordTokenizer) else None


class EscapedWordTokenizer(WordTokenizer):
    """Reads character references as their characters. Offsets still point into the escaped text."""

    def words(self, text: str) -> list[SearchWord]:
        pieces: list[str] = []
        origins: list[int] = []
        done = 0
        for reference in _REFERENCE.finditer(text):
            character = html.unescape(reference[0])
            pieces += [text[done : reference.start()], character]
            origins += [*range(done, reference.start()), *[reference.start()] * len(character)]
            done = reference.end()
        origins += range(done, len(text) + 1)
        words = super().words("".join(pieces) + text[done:])
        return [word._replace(start=origins[word.start], end=origins[word.end]) for word in words]


class KeyFilter(Filter):
    """Unites spellings and inflections. Whoosh skips it when it collects words for spelling suggestions."""

    is_morph = True

    def __call__(self, tokens: Iterator[Token]) -> Iterator[Token]:
        for token in tokens:
            spelling, token.text = token.text, token.key
            yield token
            if token.mode == "index":
                # The spelling is for wildcards: `batterie*` does not match the stem.
                for key in sorted({_folded(spelling), *token.other_keys} - {token.key}):
                    if getattr(token, "matched", False):  # Whoosh's highlighter would show the word twice.
                        break
                    token.text, token.boost = key, _OTHER_KEY_BOOST
                    yield token


@lru_cache(maxsize=50_000)
def _folded(text: str) -> str:
    """Without case, width or accents, as keys are. The voicing marks of kana stay."""
    letters = unicodedata.normalize("NFKD", text).casefold()
    return unicodedata.normalize("NFC", "".join(c for c in letters if not "\u0300" <= c <= "\u036f"))
