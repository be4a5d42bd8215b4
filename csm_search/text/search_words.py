"""A text's words as another search engine should index them."""

from functools import cache
from typing import NamedTuple

from csm_search.text import ANALYZER_VERSION
from csm_search.text.analysis import Analysis
from csm_search.text.identity import term_words
from csm_search.text.japanese import HIRAGANA
from csm_search.text.tags import MARKS, STOP_WORDS
from csm_search.text.words import Word


class SearchWord(NamedTuple):
    key: str
    """The normalised form by which search matches it."""
    label: str
    """Its spelling, fit to show."""
    start: int
    end: int
    stop: bool
    """Whether it only does grammar, so that a query with other words can do without it."""
    other_keys: tuple[str, ...]
    """Weaker ways to find it: the parts of an identifier, or what a Japanese word is read as by itself."""


def search_words(text: str) -> list[SearchWord]:
    """Every word of a text, stop words included, in order, with offsets into it."""
    analysis = Analysis(text)
    return [
        SearchWord(word.stem, word.spelling, start, end, word.tag in STOP_WORDS, _other_keys(word))
        for word, (start, end) in zip(analysis.words, analysis.offsets, strict=True)
        if word.tag not in MARKS
    ]


def _other_keys(word: Word) -> tuple[str, ...]:
    if word.latin:
        return word.parts
    # Alone, as in a query, the suffix 向け is read as a verb, and まで as two words.
    alone = term_words(word.surface)
    keys = [each.stem for each in alone] if len(alone) == 1 or HIRAGANA.fullmatch(word.surface) else []
    return tuple(sorted({word.key, *keys} - {word.stem, ""}))


@cache
def analyzer_version() -> str:
    """Names all that decides a key. Keys that were stored under another version may no longer be found."""
    from importlib.metadata import version

    libraries = (f"{name} {version(name)}" for name in ("PyStemmer", "textblob", "unidic-lite"))
    return ", ".join([f"analyzer {ANALYZER_VERSION}", *libraries])
