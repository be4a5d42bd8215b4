"""Digests that find repeated sentences: equal words in order, whatever the numbers, dates and punctuation."""

from zlib import crc32

import numpy as np

from csm_search.arrays import Mask, Numbers, mixed
from csm_search.text.stream import Stream
from csm_search.text.tags import MARKS, STOP_WORDS, Tag

_VARYING = MARKS | {Tag.DIGITS, Tag.QUANTITY, Tag.CALENDAR}
_SHORT_WORDS = 3
SHORT_COPIES = 5


def digests(stream: Stream, is_title: Mask) -> Numbers:
    """A digest for each sentence, or 0 for one that never counts as a repeat.

    The lowest bit marks a short sentence, and the next a title, which so differs from the same words in a
    text.
    """
    ends = stream.sentence_ends
    starts = ends - np.diff(ends, prepend=0)
    counted = ~stream.has(_VARYING)
    hashes = mixed(np.array([crc32(word.key.encode()) for word in stream.words], np.uint64))
    before = counted.cumsum() - counted
    place = before - before.take(starts).repeat(ends - starts)
    sums = np.add.reduceat(mixed(hashes.take(stream.tokens) + place.view(np.uint64)) * counted, starts)
    words = np.add.reduceat(counted & ~stream.has(STOP_WORDS), starts, dtype=np.intp)
    is_short, text = words <= _SHORT_WORDS, stream.sizes.cumsum().searchsorted(ends)
    digest = (sums >> np.uint64(3)).astype(np.int64) << 2 | is_title << 1 | is_short
    # A short sentence that is a document's whole text is content, not boilerplate.
    is_alone = np.bincount(text, words > 0).take(text) == 1
    return np.where((words > 0) & ~(is_short & is_alone & ~is_title), digest, 0)


def copies_counted(digest: int) -> int:
    """In how many documents a repeated sentence counts: more if it is short, and so may recur by chance."""
    return SHORT_COPIES if digest & 1 else 1
