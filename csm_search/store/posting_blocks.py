"""The bytes of a few terms' posting lists.

A block holds words of 32 bits: the number of its terms, the terms, the end of each term's list, then the
postings. A posting has its document's offset in its upper half. So that a block compresses well, terms, ends
and offsets are stored as steps from the one before, and the words' first bytes go together, then their
second, and so on.
"""

from typing import NamedTuple

import numpy as np

from csm_search.arrays import Numbers
from csm_search.store.codecs import Bytes, compress, decompress


class Block(NamedTuple):
    terms: Numbers
    """Ascending."""
    ends: Numbers
    postings: Numbers


def encode(block: Block) -> bytes:
    words = np.concatenate(([len(block.terms)], *block), dtype=np.uint32, casting="unsafe")
    for rising in _stepped(words):
        rising[1:] -= rising[:-1].copy()
    return compress(words.view(np.uint8).reshape(-1, 4).T.tobytes())


def decode(stored: Bytes) -> Block:
    planes = np.frombuffer(decompress(stored), np.uint8).reshape(4, -1)
    joined = np.empty(planes.size, np.uint8)
    joined[::4], joined[1::4], joined[2::4], joined[3::4] = planes[0], planes[1], planes[2], planes[3]
    words = joined.view(np.uint32)
    terms, ends, offsets = _stepped(words)
    for steps in (terms, ends, offsets):
        np.add.accumulate(steps, out=steps, dtype=steps.dtype)
    return Block(terms, ends, words[1 + 2 * len(terms) :])


def _stepped(words: Numbers) -> tuple[Numbers, Numbers, Numbers]:
    """Views of the terms, ends and offsets. Where a list begins, an offset's step wraps around."""
    count = words.item(0)
    return (
        words[1 : 1 + count],
        words[1 + count : 1 + 2 * count],
        words[1 + 2 * count :].view(np.uint16)[1::2],
    )
