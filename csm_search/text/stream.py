"""The words of several texts, end to end, as arrays."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from csm_search.arrays import Numbers
from csm_search.text.normalize import Normalized
from csm_search.text.tokens import segment, word_of
from csm_search.text.words import Word

_END_OF_TEXT = "。"


class Stream(NamedTuple):
    tokens: Numbers
    """For each token, its place in `words`."""
    sizes: Numbers
    """The tokens of each text. The last is a break."""
    words: list[Word]
    """The distinct words. The fields below have an item for each."""
    keys: tuple[str, ...]
    stems: tuple[str, ...]
    spellings: tuple[str, ...]
    in_phrases: list[str]
    roles: NDArray[np.uint8]
    spaced: NDArray[np.bool_]
    latin: NDArray[np.bool_]


def read(texts: Iterable[str]) -> Stream:
    """Cut texts into one stream."""
    numbers: dict[str, int] = defaultdict(count(1).__next__, {_END_OF_TEXT: 0})
    sizes = []

    def numbered(tokens: list[str]) -> Iterator[int]:
        tokens.append(_END_OF_TEXT)
        sizes.append(len(tokens))
        return map(numbers.__getitem__, tokens)

    tokens = np.fromiter(chain.from_iterable(map(numbered, segment(map(Normalized, texts)))), np.intp)
    words = list(map(word_of, numbers))
    _, stems, spellings, roles, spaced, latin, keys = zip(*words, strict=True)
    return Stream(
        tokens,
        np.array(sizes, np.intp),
        words,
        keys,
        stems,
        spellings,
        [word.in_phrase for word in words],
        np.frombuffer(bytes(roles), np.uint8),
        np.frombuffer(bytes(spaced), np.bool_),
        np.frombuffer(bytes(latin), np.bool_),
    )
