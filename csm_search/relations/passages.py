"""Find terms in a stored text, to quote the place."""

from collections.abc import Collection

from csm_search.text.term_list import TermList
from csm_search.text.tokens import locate


def places(text: str, keys: Collection[str]) -> list[tuple[int, int, str]]:
    """The start, end and key of each occurrence of these terms, in order."""
    wanted, located = TermList(keys), locate(text)
    words = [word for word, _, _ in located]
    found = []
    for first, (word, start, end) in enumerate(located):
        if word.key in keys and word.key != word.stem:
            found.append((start, end, word.key))
        if word.stem in wanted.prefixes:
            found += [(start, located[last][2], key) for last, key in wanted.matches(words, first)]
    return found
