"""Count what the index holds of each document: its terms, the keys that search uses, and its sentences."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from csm_search.arrays import Mask, Numbers, distinct, firsts, grouped, ranges, run_sizes
from csm_search.text import brackets, examples
from csm_search.text.japanese import HIRAGANA
from csm_search.text.normalize import Normalized
from csm_search.text.repetition import digests
from csm_search.text.statements import statement_key
from csm_search.text.stream import Spans, Stream
from csm_search.text.tags import JAPANESE_NOUNS, MARKS, STOP_WORDS, Tag, tags
from csm_search.text.term_list import TermList
from csm_search.text.words import MAX_TERM_BYTES, PART, STEM, Word


class Postings(NamedTuple):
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


class Sentences(NamedTuple):
    document: Numbers
    digest: Numbers


class Counted(NamedTuple):
    keys: list[str]
    """Of each form, like `spellings`."""
    spellings: list[str]
    postings: Postings
    mentions: Mentions
    sentences: Sentences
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
    parts = _terms(stream, terms, strings), _search_keys(stream, strings), _statements(stream, terms, strings)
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
    models, form = distinct(key * len(strings) + spelling)
    names, kept = np.array(list(strings), object), (role != _FOR_SEARCH).nonzero()[0]
    role = role.take(kept)
    return Counted(
        names.take(key.take(models)).tolist(),
        names.take(spelling.take(models)).tolist(),
        Postings(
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
        Sentences((text // 2).astype(np.uint32), digests(stream, text % 2 > 0)),
        _lengths(stream),
    )


def _lengths(stream: Stream) -> Numbers:
    starts = stream.sizes.cumsum() - stream.sizes
    content = np.add.reduceat(~stream.has(MARKS | STOP_WORDS), starts, dtype=np.intp).reshape(-1, 2)
    return np.column_stack((content, np.add.reduceat(stream.has(STOP_WORDS), starts[::2], dtype=np.intp)))


def _terms(stream: Stream, terms: Spans, strings: dict[str, int]) -> _Found:
    start, end, free = terms
    key = stream.each(strings[word.key] for word in stream.words).take(start)
    spelling = stream.each(strings[word.spelling] for word in stream.words).take(start)
    longer = (end - start > 1).nonzero()[0]
    keys, spellings, places = _compounds(stream, start.take(longer), end.take(longer))
    key[longer] = np.fromiter(map(strings.__getitem__, keys), np.intp, len(keys)).take(places)
    spelling[longer] = np.fromiter(map(strings.__getitem__, spellings), np.intp, len(keys)).take(places)
    is_linked = stream.has([Tag.NO, Tag.AND]).cumsum()
    is_piece = (end - start > 1) & (is_linked.take(end - 1) == is_linked.take(start))
    role = np.where(free, _FREE, np.where(is_piece, _NESTED, _BOUND))
    return _Found._make(column[(key > 0) & (spelling > 0)] for column in (start, key, spelling, role))


def _compounds(stream: Stream, start: Numbers, end: Numbers) -> tuple[list[str], list[str], Numbers]:
    """`key_of` and `label_of` for some distinct ranges of tokens, and the place of each given range in those.

    Both are empty for a compound that is too long.
    """
    models, places = distinct(stream.numbered(start, end))
    start, sizes = start.take(models), (end - start).take(models)
    tokens, ends = stream.tokens.take(ranges(start, sizes)), sizes.cumsum()

    def joined(first: list[str], inner: list[str], last: list[str]) -> list[str]:
        pieces = np.array(inner, object).take(tokens)
        pieces[ends - sizes] = np.array(first, object).take(tokens.take(ends - sizes))
        pieces[ends - 1] = np.array([piece + "\n" for piece in last], object).take(tokens.take(ends - 1))
        lines = "".join(pieces.tolist()).split("\n")[:-1]
        return [line if len(line) < 60 or len(line.encode()) <= MAX_TERM_BYTES else "" for line in lines]

    keys = [word.key for word in stream.words]
    spellings = joined(
        [word.surface for word in stream.words],
        [" " * word.spaced + word.surface for word in stream.words],
        [" " * word.spaced + word.spelling for word in stream.words],
    )
    return joined(keys, keys, keys), spellings, places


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
    rows = [
        (place, strings[key], strings[spelling], role)
        for place, word in enumerate(stream.words)
        for key, spelling, role in _keys_of(word)
    ]
    word, *columns = np.array(rows, np.intp).reshape(-1, 4).T
    sizes = np.bincount(word, minlength=len(stream.words))
    each = sizes.take(stream.tokens)
    row = ranges((sizes.cumsum() - sizes).take(stream.tokens), each)
    return _Found(np.arange(len(each)).repeat(each), *(column.take(row) for column in columns))


def _keys_of(word: Word) -> Iterator[tuple[str, str, int]]:
    """What search finds a word by. A Japanese noun needs nothing more than its term's key."""
    if word.tag in STOP_WORDS or word.tag is Tag.DIGITS:
        yield STEM + word.stem, "", _FOR_SEARCH
    elif word.latin:
        yield STEM + word.stem, word.spelling, _NESTED if word.tag in _NO_NAMES else _FREE_STEM
        yield from ((PART + part, "", _FOR_SEARCH) for part in word.parts)
    elif word.tag not in MARKS and word.tag not in JAPANESE_NOUNS:
        yield STEM + word.stem, "", _NESTED
        if HIRAGANA.fullmatch(word.surface) and len(word.surface) > 1:  # it may be a noun after all
            yield STEM + word.key, "", _FOR_SEARCH
