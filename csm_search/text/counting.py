"""Count what the index holds of each document: its terms, the keys that search uses, and its sentences."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, compress, count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from csm_search.arrays import Mask, Numbers, distinct, firsts, grouped, ranges, run_sizes
from csm_search.text import brackets, examples
from csm_search.text.japanese import HIRAGANA
from csm_search.text.normalize import Normalized
from csm_search.text.repetition import digests
from csm_search.text.statements import statement_key
from csm_search.text.stream import Spans, Stream
from csm_search.text.tags import JAPANESE_NOUNS, MARKS, STOP_WORDS, Tag, tags
from csm_search.text.term_list import TermList
from csm_search.text.words import MAX_TERM_BYTES, PART, STEM


class KeysByDocument(NamedTuple):
    """One for each document and key in it."""

    document: Numbers
    form: Numbers
    """The key with its first spelling in the document."""
    frequency: Numbers
    in_title: Mask


class Mentions(NamedTuple):
    """One for each sentence and each term or content word in it."""

    posting: Numbers
    sentence: Numbers
    frequency: Numbers
    free: Mask
    is_nested: Mask
    """Whether it is no term of the sentence: a stem, or a compound inside a longer one."""


class SentenceDigests(NamedTuple):
    document: Numbers
    digest: Numbers


class Counted(NamedTuple):
    keys: list[str]
    """Of each form, like `spellings`."""
    spellings: list[str]
    postings: KeysByDocument
    mentions: Mentions
    sentences: SentenceDigests
    lengths: Numbers
    """A row for each document: the content words of its text, those of its title, and its stop words."""


class _Found(NamedTuple):
    """Occurrences of keys."""

    token: Numbers
    key: Numbers
    spelling: Numbers
    role: Numbers


# An occurrence's role. Of several in one sentence, the highest counts.
_FOR_SEARCH, _NESTED, _FREE_STEM, _BOUND, _FREE = range(5)
_NO_NAMES = tags("QUANTITY LETTER ABBREVIATION")


def count_terms(documents: Sequence[tuple[str, str]], listed: TermList) -> Counted:
    """Each document is a text and a title. Its counts never depend on the other documents."""
    stream = Stream(Normalized(text) for document in documents for text in document)
    strings: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
    terms = stream.terms(listed)
    parts = [_terms(stream, terms, strings), _statements(stream, terms, strings)]
    parts += _search_keys(stream, strings), _other_keys(stream, strings)
    found = _Found._make(map(np.concatenate, zip(*parts, strict=True)))
    ends = stream.sentence_ends
    text = stream.sizes.cumsum().searchsorted(ends)
    sentence = np.arange(len(ends)).repeat(np.diff(ends, prepend=0)).take(found.token)

    # In order of key and then of sentence, a run is a mention. One document's mentions are a posting.
    order, starts = grouped(found.key * len(ends) + sentence)
    first, role = order.take(starts), np.maximum.reduceat(found.role.take(order), starts)
    key, sentence, frequency = found.key.take(first), sentence.take(first), run_sizes(starts, len(order))
    document, is_title = np.divmod(text.take(sentence), 2)
    is_new = firsts(key) | firsts(document)
    starts = is_new.nonzero()[0]
    key, spelling = key.take(starts), found.spelling.take(first.take(starts))
    samples, form = distinct(key * len(strings) + spelling)
    names, kept = np.array(list(strings), object), (role != _FOR_SEARCH).nonzero()[0]
    role = role.take(kept)
    return Counted(
        names.take(key.take(samples)).tolist(),
        names.take(spelling.take(samples)).tolist(),
        KeysByDocument(
            document.take(starts).astype(np.uint32),
            form.astype(np.uint32),
            np.add.reduceat(frequency, starts).astype(np.uint32),
            np.maximum.reduceat(is_title, starts) > 0,
        ),
        Mentions(
            (is_new.cumsum() - 1).take(kept).astype(np.uint32),
            sentence.take(kept).astype(np.uint32),
            np.minimum(frequency.take(kept), 3).astype(np.uint8),
            (role == _FREE) | (role == _FREE_STEM),
            role < _BOUND,
        ),
        SentenceDigests((text // 2).astype(np.uint32), digests(stream, text % 2 > 0)),
        _lengths(stream),
    )


def _lengths(stream: Stream) -> Numbers:
    starts = stream.sizes.cumsum() - stream.sizes
    content = np.add.reduceat(~stream.has(MARKS | STOP_WORDS), starts, dtype=np.intp).reshape(-1, 2)
    return np.column_stack((content, np.add.reduceat(stream.has(STOP_WORDS), starts[::2], dtype=np.intp)))


def _terms(stream: Stream, terms: Spans, strings: dict[str, int]) -> _Found:
    start, end, free = terms
    key = stream.each(map(strings.__getitem__, stream.columns.key)).take(start)
    spelling = stream.each(map(strings.__getitem__, stream.columns.spelling)).take(start)
    longer = (end - start > 1).nonzero()[0]
    keys, spellings, places = _compounds(stream, start.take(longer), end.take(longer))
    key[longer] = np.fromiter(map(strings.__getitem__, keys), np.intp, len(keys)).take(places)
    spelling[longer] = np.fromiter(map(strings.__getitem__, spellings), np.intp, len(keys)).take(places)
    is_linked = stream.has([Tag.NO, Tag.AND]).cumsum()
    is_piece = (end - start > 1) & (is_linked.take(end - 1) == is_linked.take(start))
    role = np.where(free, _FREE, np.where(is_piece, _NESTED, _BOUND))
    fits = ((key > 0) & (spelling > 0)).nonzero()[0]
    return _Found._make(column.take(fits) for column in (start, key, spelling, role))


def _compounds(stream: Stream, start: Numbers, end: Numbers) -> tuple[list[str], list[str], Numbers]:
    """`key_of` and `label_of` for some distinct ranges of tokens, and the place of each given range in those.

    Both are empty for a compound that is too long.
    """
    samples, places = distinct(stream.numbered(start, end))
    start, sizes = start.take(samples), (end - start).take(samples)
    tokens, ends = stream.tokens.take(ranges(start, sizes)), sizes.cumsum()

    words, first, last = stream.columns, ends - sizes, ends - 1

    def joined(gaps: NDArray[np.object_], pieces: NDArray[np.object_]) -> list[str]:
        """Each compound's pieces as one string, with the gap that stands before each piece."""
        gaps[first] = "\n"
        lines = "".join(np.column_stack((gaps, pieces)).ravel().tolist()).split("\n")[1:]
        for at in np.flatnonzero(np.fromiter(map(len, lines), np.intp) > MAX_TERM_BYTES // 4).tolist():
            if len(lines[at].encode()) > MAX_TERM_BYTES:
                lines[at] = ""
        return lines

    written = np.array(words.surface, object).take(tokens)
    written[last] = np.array(words.spelling, object).take(tokens.take(last))
    spaces = np.array(["", " "], object).take(np.frombuffer(bytes(words.spaced), np.uint8).take(tokens))
    keys = joined(np.full(len(tokens), "", object), np.array(words.key, object).take(tokens))
    return keys, joined(spaces, written), places


def _statements(stream: Stream, terms: Spans, strings: dict[str, int]) -> _Found:
    found = chain(brackets.statements(stream, terms), examples.statements(stream, terms))
    keyed = ((s.token, statement_key(s.kind, s.first, s.second), s.spelling) for s in found)
    rows = [
        (token, strings[key], strings[spelling], _NESTED)
        for token, key, spelling in keyed
        if max(len(key.encode()), len(spelling.encode())) <= MAX_TERM_BYTES
    ]
    return _Found._make(np.array(rows, np.intp).reshape(-1, 4).T)


def _search_keys(stream: Stream, strings: dict[str, int]) -> _Found:
    """Every word's stem. A Japanese noun needs nothing more than its term's key."""
    words, number = stream.columns, strings.__getitem__
    tag, latin = np.frombuffer(bytes(words.tag), np.uint8), np.frombuffer(bytes(words.latin), np.bool_)
    role = np.where(latin & ~np.isin(tag, list(_NO_NAMES)), _FREE_STEM, _NESTED)
    role[np.isin(tag, [*STOP_WORDS, Tag.DIGITS])] = _FOR_SEARCH
    has_stem = ~np.isin(tag, list(MARKS | JAPANESE_NOUNS))
    is_shown = latin & (role != _FOR_SEARCH)
    key, spelling = np.zeros((2, len(tag)), np.intp)
    key[has_stem] = list(map(number, map(STEM.__add__, compress(words.stem, has_stem.tolist()))))
    spelling[is_shown] = list(map(number, compress(words.spelling, is_shown.tolist())))
    token = has_stem.take(stream.tokens).nonzero()[0]
    word = stream.tokens.take(token)
    return _Found(token, key.take(word), spelling.take(word), role.take(word))


def _other_keys(stream: Stream, strings: dict[str, int]) -> _Found:
    """The parts of names, and the key of a verb in hiragana, which may be a noun after all: なす."""
    rows = [
        (place, strings[key])
        for place, word in enumerate(stream.words)
        if word.parts
        or (word.tag is Tag.PREDICATE and HIRAGANA.fullmatch(word.surface) and len(word.surface) > 1)
        for key in [PART + part for part in word.parts] or [STEM + word.key]
    ]
    word, key = np.array(rows, np.intp).reshape(-1, 2).T
    sizes = np.bincount(word, minlength=len(stream.words))
    token = sizes.take(stream.tokens).nonzero()[0]
    word = stream.tokens.take(token)
    key = key.take(ranges((sizes.cumsum() - sizes).take(word), sizes.take(word)))
    return _Found(token.repeat(sizes.take(word)), key, 0 * key, np.full(len(key), _FOR_SEARCH))
