"""Find terms in a stored text, to quote the place."""

from collections.abc import Collection

from csm_search.text.tokens import locate
from csm_search.text.words import joint


def places(text: str, keys: Collection[str]) -> list[tuple[int, int, str]]:
    """The start, end and key of each occurrence of these terms, in order."""
    prefixes = {key[:end] for key in keys for end in range(1, len(key) + 1)}
    located = locate(text)
    found = []
    for first, (word, start, end) in enumerate(located):
        if word.key in keys and word.key != word.stem:
            found.append((start, end, word.key))
        key, last = word.stem, first
        while key in prefixes:
            if key in keys and located[last][0].stem:
                found.append((start, located[last][2], key))
            if (last := last + 1) == len(located):
                break
            key += joint(located[last - 1][0], located[last][0]) + located[last][0].stem
    return found
