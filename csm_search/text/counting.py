"""Count the terms of each text in a batch."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import compress, count

import numpy as np
from numpy.typing import NDArray

from csm_search.text.occurrences import occurrences, read
from csm_search.text.term_list import term_list

MAX_FREQUENCY = 0xFFFF


@dataclass(frozen=True)
class TermCounts:
    """A posting for each text and term in it, ordered by text. A form is a key with one of its spellings."""

    keys: list[str]
    spellings: list[str]
    text: NDArray[np.uint32]
    form: NDArray[np.uint32]
    """The place in `keys` and `spellings` of the term's first spelling in the text."""
    frequency: NDArray[np.uint16]
    free: NDArray[np.bool_]
    """Whether the term stands free at least once, not as a piece of something longer."""
    lengths: NDArray[np.uint32]
    """The indexed words in each text."""


def count_terms(texts: Iterable[str], listed: tuple[str, ...] = ()) -> TermCounts:
    """A text's counts depend on that text and the term list alone, never on the rest of the batch."""
    stream = read(texts)
    parts = occurrences(stream, term_list(listed))
    keys = [key for part in parts for key in part.keys]
    spellings = [spelling for part in parts for spelling in part.spellings]
    offsets = np.cumsum([0] + [len(part.keys) for part in parts])
    form = np.concatenate([part.form + offset for part, offset in zip(parts, offsets, strict=False)])
    text_of_token = np.repeat(np.arange(len(stream.ends)), np.diff(stream.ends, prepend=0))
    text = text_of_token[np.concatenate([part.first for part in parts])]
    free = np.concatenate([part.free for part in parts])

    numbers: dict[str, int] = defaultdict(count().__next__)
    term = np.fromiter(map(numbers.__getitem__, keys), np.int64, len(keys))[form]
    # Sorting with the place in the low bits is a stable argsort, several times faster than numpy's.
    shift = len(form).bit_length()
    ordered = np.sort((text * len(keys) + term) << shift | np.arange(len(form)))
    order = ordered & ((1 << shift) - 1)
    starts = np.flatnonzero(np.diff(ordered >> shift, prepend=-1))
    first = order[starts]

    used = np.zeros(len(keys), np.bool_)
    used[form[first]] = True
    return TermCounts(
        keys=list(compress(keys, used.tolist())),
        spellings=list(compress(spellings, used.tolist())),
        text=text[first].astype(np.uint32),
        form=(np.cumsum(used) - 1)[form[first]].astype(np.uint32),
        frequency=np.minimum(np.diff(starts, append=len(form)), MAX_FREQUENCY).astype(np.uint16),
        free=np.logical_or.reduceat(free[order], starts),
        lengths=np.bincount(text[: len(parts[0].form)], minlength=len(stream.ends)).astype(np.uint32),
    )
