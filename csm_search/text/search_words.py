"""A text's words as another search engine should index them."""

from functools import cache
from typing import NamedTuple

from csm_search.text import ANALYZER_VERSION
from csm_search.text.analysis import Analysis
from csm_search.text.tags import MARKS, STOP_WORDS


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
    """Weaker ways to find it: the parts of an identifier, or the noun that a Japanese word may also be."""


def search_words(text: str) -> list[SearchWord]:
    """Every word of a text, stop words included, in order, with offsets into it."""
    analysis = Analysis(text)
    found = []
    for word, (start, end) in zip(analysis.words, analysis.offsets, strict=True):
        if word.tag not in MARKS:
            others = word.parts if word.latin or word.key == word.stem else (word.key,)
            found.append(SearchWord(word.stem, word.spelling, start, end, word.tag in STOP_WORDS, others))
    return found


@cache
def analyzer_version() -> str:
    """Names all that decides a key. Keys that were stored under another version may no longer be found."""
    from importlib.metadata import version

    libraries = (f"{name} {version(name)}" for name in ("PyStemmer", "textblob", "unidic-lite"))
    return ", ".join([f"analyzer {ANALYZER_VERSION}", *libraries])
