"""A seeded corpus of any size, with a Zipfian, topical vocabulary."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from csm_search import Document

VOCABULARY = 500_000
TOPICS = 2_000
TOPIC_WORDS = 500
TOPICAL_SHARE = 0.4
MEAN_WORDS = 70
_SYLLABLES = [consonant + vowel for consonant in "bdfgkmnprtvz" for vowel in "aiou"]
# A fifth of the words run on into the next, so phrases keep the vocabulary growing, as in real text.
_GAPS = [" ", " ", " the ", " of the ", " in ", " and ", " with a ", ", ", ". The ", " for "]
_BLOCK = 1000


@cache
def vocabulary() -> np.ndarray:
    """By rank. Every word ends in k, which the stemmer leaves alone."""
    numbers = np.arange(VOCABULARY)
    syllables = np.array(_SYLLABLES, object)
    return (
        sum(
            (syllables[numbers // len(syllables) ** place % len(syllables)] for place in range(4)),
            start=np.array("", object),
        )
        + "k"
    )


def _zipf(draw: np.random.Generator, size: int, count: int) -> np.ndarray:
    """Ranks below `size`, with probability about 1/rank."""
    return (size ** draw.random(count)).astype(np.int64) - 1


def corpus(size: int, seed: int = 0) -> Iterator[Document]:
    """A smaller corpus is the beginning of a larger one with the same seed."""
    topics = np.random.default_rng(0).integers(100, VOCABULARY // 5, (TOPICS, TOPIC_WORDS))
    gaps = np.array(_GAPS, object)
    for start in range(0, size, _BLOCK):
        draw = np.random.default_rng([seed, start])
        lengths = np.maximum(draw.lognormal(np.log(MEAN_WORDS) - 0.18, 0.6, _BLOCK), 5).astype(np.int64)
        total = int(lengths.sum())
        topical = topics[draw.integers(TOPICS, size=_BLOCK).repeat(lengths), _zipf(draw, TOPIC_WORDS, total)]
        ranks = np.where(draw.random(total) < TOPICAL_SHARE, topical, _zipf(draw, VOCABULARY, total))
        words = (vocabulary()[ranks] + gaps[draw.integers(len(gaps), size=total)]).tolist()
        for offset, end in enumerate(lengths.cumsum()[: size - start].tolist()):
            yield Document(f"{seed}-{start + offset}", "".join(words[end - lengths[offset] : end]))
