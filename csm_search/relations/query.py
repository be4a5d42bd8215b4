"""From a query's text to its terms, and to its vector over the documents."""

from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from csm_search.errors import InputError
from csm_search.store.snapshot import Snapshot
from csm_search.text.tokens import words
from csm_search.text.words import Role, Word, key_of, runs, trimmed

MAX_QUERY_CHARACTERS = 10_000
_MAX_TERM_WORDS = 24


class Pattern(NamedTuple):
    """The documents that hold all of a query's terms, and the least of their frequencies in each."""

    documents: NDArray[np.intp]
    frequencies: NDArray[np.uint16]


def query_words(text: str) -> list[Word]:
    return words(_checked(text))


def _checked(text: str) -> str:
    if not isinstance(text, str):
        raise InputError(f"a query must be a string, not {type(text).__name__}")
    if len(text) > MAX_QUERY_CHARACTERS:
        raise InputError(f"a query may have {MAX_QUERY_CHARACTERS:,} characters, and this has {len(text):,}")
    return text.strip()


def term_key(snapshot: Snapshot, text: str) -> str:
    """The key of a text taken as one term, whether or not the index holds it. Empty if it has no word.

    Punctuation at its ends counts only if the term list has it so: Yahoo!
    """
    whole, bare = _keys(_checked(text))
    return whole if whole != bare and whole in snapshot.listed_keys() else bare


@lru_cache(maxsize=20_000)
def _keys(text: str) -> tuple[str, str]:
    found = words(text)
    return key_of(found), key_of(trimmed(found))


def query_keys(snapshot: Snapshot, text: str, *, compounds: bool = True) -> list[str]:
    """The keys of a query's terms: from left to right, the longest that the index holds, or one word."""
    found = query_words(text)
    keys = []
    start = 0
    while start < len(found):
        word = found[start]
        best, end = word.key, start + 1
        for last, key, surface in islice(runs(found, start), _MAX_TERM_WORDS if compounds else 1):
            if last == start and len(found) > 1 and word.key != key:
                continue
            # Out of context MeCab may cut or tag a name differently, and then only its surface matches.
            for option in (key,) if key == surface or word.latin else (key, surface):
                if found[last].stem and snapshot.term(option) is not None:
                    best, end = option, last + 1
                    break
        if best:
            keys.append(best)
        start = end
    return list(dict.fromkeys(keys))


def topic_keys(snapshot: Snapshot, text: str) -> list[str]:
    """`query_keys`, without the verbs and adjectives that only wrap a query's nouns: 印刷したい."""
    keys = query_keys(snapshot, text)
    if len(keys) == 1:
        return keys
    wrapping = {word.key for word in query_words(text) if word.role is Role.PREDICATE}
    return [key for key in keys if key not in wrapping] or keys


def pattern(snapshot: Snapshot, keys: list[str]) -> Pattern:
    """The element-wise minimum of the terms' vectors. Empty if any is unknown."""
    terms = [term for key in keys if (term := snapshot.term(key)) is not None]
    if not terms or len(terms) < len(keys):
        return Pattern(np.empty(0, np.intp), np.empty(0, np.uint16))
    result = Pattern(*snapshot.postings(terms[0]))
    for term in terms[1:]:
        documents, mine, theirs = meet(result, Pattern(*snapshot.postings(term)))
        result = Pattern(documents, np.minimum(mine, theirs))
    return result


def meet(first: Pattern, second: Pattern) -> tuple[NDArray[np.intp], NDArray[np.uint16], NDArray[np.uint16]]:
    """The documents in both patterns, and the frequencies of each there."""
    documents, i, j = np.intersect1d(
        first.documents, second.documents, assume_unique=True, return_indices=True
    )
    return documents, first.frequencies[i], second.frequencies[j]
