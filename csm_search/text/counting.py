"""Count the terms of each text in a batch. Python handles only the distinct words, and numpy the rest."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from csm_search.arrays import firsts, grouped, run_sizes
from csm_search.text.forms import forms
from csm_search.text.occurrences import occurrences
from csm_search.text.stream import read
from csm_search.text.strings import Strings
from csm_search.text.term_list import term_list
from csm_search.text.words import SEARCH_ONLY

MAX_FREQUENCY = 0xFFFF


@dataclass(frozen=True)
class TermCounts:
    """A posting for each text and term in it, ordered by text."""

    keys: Strings
    """Of each form, ascending."""
    spellings: bytes
    """A line for each form. It is empty if it equals the key, or is never shown."""
    text: NDArray[np.uint32]
    form: NDArray[np.uint32]
    """That of the term's first spelling in the text."""
    frequency: NDArray[np.uint16]
    free: NDArray[np.bool_]
    """Whether the term stands free at least once, not as a piece of something longer."""
    lengths: NDArray[np.uint32]
    """The indexed words in each text."""


def count_terms(texts: Iterable[str], listed: tuple[str, ...] = ()) -> TermCounts:
    """A text's counts depend on that text and the term list alone, never on the rest of the batch."""
    stream = read(texts)
    words, phrases = occurrences(stream, term_list(listed))
    keys, spellings, form = forms(stream, words, phrases)
    text = (
        np.arange(len(stream.sizes)).repeat(stream.sizes).take(np.concatenate((words.first, phrases.first)))
    )

    by_key = keys.order()
    keys, spellings = keys.take(by_key), spellings.take(by_key)
    new_key = firsts(keys.codes)
    place = np.empty(len(by_key), np.intp)
    place[by_key] = np.arange(len(by_key))
    form = place.take(form)
    order, starts = grouped(text * (len(by_key) + 1) + new_key.cumsum().take(form))
    first = order.take(starts)

    # Of neighbouring forms that are equal, one is enough.
    is_first = new_key | firsts(spellings.codes)
    form = (is_first.cumsum() - 1).take(form.take(first))
    is_used = np.bincount(form) > 0
    used = is_first.nonzero()[0].take(is_used.nonzero()[0])
    keys, spellings = keys.take(used), spellings.take(used)
    spellings.codes[(spellings.codes == keys.codes) | keys.start_with(SEARCH_ONLY)] = b""
    return TermCounts(
        keys=keys,
        spellings=b"\n".join([*spellings.objects().tolist(), b""]),
        text=text.take(first).astype(np.uint32),
        form=(is_used.cumsum() - 1).take(form).astype(np.uint32),
        frequency=np.minimum(run_sizes(starts, len(order)), MAX_FREQUENCY).astype(np.uint16),
        free=np.logical_or.reduceat(np.concatenate((words.free, phrases.free)).take(order), starts),
        lengths=np.bincount(text[: len(words.first)], minlength=len(stream.sizes)).astype(np.uint32),
    )
