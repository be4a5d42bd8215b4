"""Find every term in a batch of texts: words, compounds and listed terms.

The work for each token is done in numpy. Python handles only the distinct words and compounds.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from csm_search.text.boundaries import Boundaries, Mask, boundaries
from csm_search.text.normalize import Normalized
from csm_search.text.term_list import MAX_TERM_BYTES, TermList
from csm_search.text.tokens import segment, word_of
from csm_search.text.words import Role, Word

Positions = NDArray[np.int64]

# The most words in a compound, Japanese and English: inside a longer run, at one end of it, standing free.
_MAX_WORDS = np.array([[3, 5, 8], [2, 3, 5]])
_END_OF_TEXT = "。"


@dataclass(frozen=True)
class Stream:
    """The words of several texts, end to end."""

    words: list[Word]
    """The distinct words."""
    tokens: Positions
    """For each token, its place in `words`."""
    ends: Positions
    """For each text, where its tokens end."""


@dataclass(frozen=True)
class Occurrences:
    """Some of a stream's terms. A form is a key with one of its spellings."""

    keys: list[str]
    spellings: list[str]
    form: Positions
    """For each occurrence, its place in `keys` and `spellings`."""
    first: Positions
    last: Positions
    free: Mask
    """Whether it stands free, not as a piece of something longer."""


def read(texts: Iterable[str]) -> Stream:
    """Cut texts into one stream."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    sizes = []

    def numbered(text: str) -> Iterator[int]:
        tokens = [*segment(Normalized(text).text), _END_OF_TEXT]
        sizes.append(len(tokens))
        return map(numbers.__getitem__, tokens)

    tokens = np.fromiter(chain.from_iterable(map(numbered, texts)), np.int64)
    return Stream(list(map(word_of, numbers)), tokens, np.cumsum(sizes, dtype=np.int64))


def occurrences(stream: Stream, listed: TermList) -> list[Occurrences]:
    """The stream's terms: first its single words, then the rest."""
    roles = np.frombuffer(bytes([word.role for word in stream.words]), np.uint8)
    spaced = np.frombuffer(bytes([word.spaced for word in stream.words]), np.bool_)
    token_roles = roles.take(stream.tokens)
    katakana = np.frombuffer(bytes(["ァ" <= word.spelling < "・" for word in stream.words]), np.bool_)
    flags = boundaries(token_roles, spaced.take(stream.tokens), katakana.take(stream.tokens))
    at = np.flatnonzero(token_roles >= Role.PREDICATE)
    keys, spellings = [word.key for word in stream.words], [word.spelling for word in stream.words]
    found = [Occurrences(keys, spellings, stream.tokens[at], at, at, flags.alone[at])]
    found += _compounds(stream, flags, roles == Role.HYPHEN, spaced)
    return _with_listed(stream, listed, found) if listed.keys else found


def _compounds(stream: Stream, flags: Boundaries, hyphen: Mask, spaced: Mask) -> Iterator[Occurrences]:
    """Grow all compounds together, one word longer in each round."""
    stems = np.array([word.stem for word in stream.words], object)
    # A phrase keeps its possessives: People's Daily.
    spellings = np.array([word.surface if word.latin else word.spelling for word in stream.words], object)
    characters = (np.fromiter(map(len, column), np.int64) for column in (stems, spellings))
    sizes = 4 * np.maximum(*characters) + 1
    latin = np.frombuffer(bytes([word.latin for word in stream.words]), np.uint8)

    first = np.flatnonzero(flags.starts[:-1] & flags.joins[1:])
    form = stream.tokens[first]
    form_keys, form_spellings, form_sizes = stems, spellings, sizes
    whole = flags.opens[first]
    doubts = np.cumsum(flags.doubtful, dtype=np.int32)
    for length in count(2):
        last = first + (length - 1)
        word = stream.tokens[last]
        whole &= ~flags.seam[last]
        grows = flags.joins[last] & (form_sizes[form] + sizes[word] <= MAX_TERM_BYTES)
        grows &= length <= _MAX_WORDS[latin[word], 1 + whole]
        if not grows.any():
            return
        first, last, word, whole = first[grows], last[grows], word[grows], whole[grows]
        gap = spaced[word] | hyphen[stream.tokens[last - 1]]
        codes, form = np.unique((form[grows] * len(stems) + word) * 2 + gap, return_inverse=True)
        left, right = np.divmod(codes >> 1, len(stems))
        form_keys = _joined(form_keys[left], codes & 1, stems[right])
        form_spellings = _joined(form_spellings[left], spaced[right], spellings[right])
        form_sizes = form_sizes[left] + sizes[right]
        complete, linked = whole & flags.closes[last], doubts[last] > doubts[first]
        standing = np.where(complete, 2, flags.opens[first] | flags.closes[last])
        kept = flags.ends[last] & (length <= _MAX_WORDS[latin[word], standing]) & (complete | ~linked)
        free = complete & ~linked
        yield Occurrences(
            form_keys.tolist(), form_spellings.tolist(), form[kept], first[kept], last[kept], free[kept]
        )


def _joined(
    left: NDArray[np.object_], gap: Positions | Mask, right: NDArray[np.object_]
) -> NDArray[np.object_]:
    np.add(left, " ", out=left, where=gap.astype(np.bool_))
    left += right
    return left


def _with_listed(stream: Stream, listed: TermList, found: list[Occurrences]) -> list[Occurrences]:
    """Add the listed terms. What overlaps one without containing it no longer stands free."""
    begins = np.array([word.stem in listed.prefixes for word in stream.words], np.bool_)
    words = np.fromiter(stream.words, object)[stream.tokens].tolist()
    matches = [
        (first, last, key, spelling)
        for first in np.flatnonzero(begins[stream.tokens]).tolist()
        for last, key, spelling in listed.matches(words, first)
        if last + 1 < stream.ends[stream.ends.searchsorted(first, "right")]
    ]
    if not matches:
        return found
    firsts, lasts, keys, spellings = zip(*matches, strict=True)
    first, last = np.array(firsts), np.array(lasts)
    size = len(words) + 1
    # Whether a listed term joins each token to the one before.
    inside = np.cumsum(np.bincount(first + 1, minlength=size) - np.bincount(last + 1, minlength=size)) > 0
    places = first * size + last
    new = np.ones(len(places), np.bool_)
    result = []
    for part in found:
        part_places = part.first * size + part.last
        same = np.isin(part_places, places)
        same &= np.array([key in listed.keys for key in part.keys], np.bool_)[part.form]
        free = same | (part.free & ~inside[part.first] & ~inside[part.last + 1])
        result.append(replace(part, free=free))
        new &= ~np.isin(places, part_places[same])
    form = np.flatnonzero(new)
    return [*result, Occurrences(list(keys), list(spellings), form, first[new], last[new], new[new])]
