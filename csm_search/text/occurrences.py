"""Find every term in a stream of words: single words, compounds and listed terms."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from csm_search.arrays import Numbers, distinct
from csm_search.text.boundaries import Boundaries, Mask, boundaries
from csm_search.text.stream import Stream
from csm_search.text.term_list import MAX_TERM_BYTES, TermList
from csm_search.text.words import Role

# The most words in a compound, Japanese and English: inside a longer run, at one end of it, standing free.
_MAX_WORDS = np.array([[3, 5, 8], [2, 3, 5]])


class Occurrences(NamedTuple):
    """The first and last token of each."""

    first: Numbers
    last: Numbers
    free: Mask
    """Whether it stands free, not as a piece of something longer."""
    model: Numbers
    """A token at which the same words begin. Of one length, most that are alike share it."""


def occurrences(stream: Stream, listed: TermList) -> tuple[Occurrences, Occurrences]:
    """The stream's indexed words, and its other terms."""
    roles = stream.roles.take(stream.tokens)
    initials = np.fromiter(stream.spellings, "U1", len(stream.words)).view(np.uint32)
    katakana = (initials >= ord("ァ")) & (initials < ord("・"))
    flags = boundaries(roles, stream.spaced.take(stream.tokens), katakana.take(stream.tokens))
    at = (roles >= Role.PREDICATE).nonzero()[0]
    words = Occurrences(at, at, flags.alone.take(at), at)
    compounds = _together(*_compounds(stream, flags))
    return _with_listed(stream, listed, words, compounds) if listed.keys else (words, compounds)


def _compounds(stream: Stream, flags: Boundaries) -> Iterator[Occurrences]:
    """Grow all compounds together, one word longer in each round."""
    characters = (np.fromiter(map(len, column), np.intp) for column in (stream.stems, stream.in_phrases))
    sizes = 4 * np.maximum(*characters) + 1
    first = (flags.starts[:-1] & flags.joins[1:]).nonzero()[0]
    model = stream.tokens[first]
    size, whole, linked = sizes[model], flags.opens[first], np.zeros(len(first), np.bool_)
    for length in count(2):
        last = first + (length - 1)
        word, closes = stream.tokens[last], flags.closes[last]
        models, places = distinct(model * len(sizes) + word)
        model = first[models][places]
        size += sizes[word]
        whole &= ~flags.seam[last]
        linked |= flags.doubtful[last]
        language, complete = stream.latin[word].view(np.uint8), whole & closes
        grows = flags.joins[last] & (size <= MAX_TERM_BYTES) & (length <= _MAX_WORDS[language, 1 + whole])
        standing = np.where(complete, 2, flags.opens[first] | closes)
        fits = flags.ends[last] & (length <= _MAX_WORDS[language, standing]) & (complete | ~linked)
        kept = (grows & fits).nonzero()[0]
        yield Occurrences(first[kept], last[kept], (complete & ~linked)[kept], model[kept])
        # A text ends in a break, which nothing joins.
        going_on = (grows & flags.joins[last + grows]).nonzero()[0]
        if not len(going_on):
            return
        first, model, size, whole, linked = (array[going_on] for array in (first, model, size, whole, linked))


def _with_listed(
    stream: Stream, listed: TermList, words: Occurrences, compounds: Occurrences
) -> tuple[Occurrences, Occurrences]:
    """Add the listed terms. What overlaps one without containing it no longer stands free."""
    begins = np.array([stem in listed.prefixes for stem in stream.stems], np.bool_)
    tokens, ends = np.fromiter(stream.words, object)[stream.tokens].tolist(), stream.sizes.cumsum()
    matches = [
        (first, last)
        for first in np.flatnonzero(begins[stream.tokens]).tolist()
        for last, _ in listed.matches(tokens, first)
        if last + 1 < ends[ends.searchsorted(first, "right")]
    ]
    first, last = np.array(matches, np.intp).reshape(-1, 2).T
    size = len(tokens) + 1
    # Whether a listed term joins each token to the one before.
    inside = np.cumsum(np.bincount(first + 1, minlength=size) - np.bincount(last + 1, minlength=size)) > 0
    places = first * size + last
    new = np.ones(len(places), np.bool_)

    def settled(found: Occurrences, are_terms: Mask | bool) -> Occurrences:
        theirs = found.first * size + found.last
        same = np.isin(theirs, places) & are_terms
        new[np.isin(places, theirs[same])] = False
        return found._replace(free=same | (found.free & ~inside[found.first] & ~inside[found.last + 1]))

    words = settled(words, stream.roles[stream.tokens[words.first]] >= Role.NOUN)
    compounds = settled(compounds, True)
    return words, _together(compounds, Occurrences(first[new], last[new], new[new], first[new]))


def _together(*parts: Occurrences) -> Occurrences:
    return Occurrences._make(map(np.concatenate, zip(*parts, strict=True)))
