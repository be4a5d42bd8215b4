"""Count what the index holds of each document: its terms, the keys that search uses, and its sentences.

A form is a key in one of its spellings. Each kind of key yields its occurrences as arrays over a `Stream`,
and one sort groups those into mentions (a key in a sentence) and postings (a key in a document).
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, compress, count
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from csm_search.arrays import Mask, Numbers, distinct, firsts, grouped, ranges, renumbered, run_sizes
from csm_search.text import brackets, examples
from csm_search.text.japanese import HIRAGANA
from csm_search.text.normalize import Normalized
from csm_search.text.repetition import digests
from csm_search.text.statements import statement_key
from csm_search.text.stream import Spans, Stream
from csm_search.text.tags import JAPANESE_NOUNS, MARKS, STOP_WORDS, Tag, among, tags
from csm_search.text.term_list import TermList
from csm_search.text.words import MAX_TERM_BYTES, PART, STEM, Word


class KeysByDocument(NamedTuple):
    """The postings: an item for each document and each key in it."""

    document: Numbers
    form: Numbers
    """An index into `Counted.forms`: the key with its first spelling in the document."""
    frequency: Numbers
    in_title: Mask


class Mentions(NamedTuple):
    """An item for each sentence and each term or content word in it."""

    posting: Numbers
    sentence: Numbers
    frequency: Numbers
    free: Mask
    is_nested: Mask
    """True for a stem, or a compound inside a longer one. Those are not counted by sentence."""


class SentenceDigests(NamedTuple):
    document: Numbers
    digest: Numbers


class Counted(NamedTuple):
    forms: list[str]
    """Each is a key in one of its spellings, as `form_of` writes it. There may be duplicates."""
    postings: KeysByDocument
    mentions: Mentions
    sentences: SentenceDigests
    lengths: Numbers
    """A row for each document: the content words of its text, those of its title, and its stop words."""


class _Occurrences(NamedTuple):
    """`keys` and `spellings` have an item for each form, and the arrays one for each occurrence.

    A form whose key is empty is not indexed.
    """

    keys: list[str]
    spellings: list[str]
    """Empty for a key that is never shown."""
    token: Numbers
    form: Numbers
    role: Numbers


# An occurrence's role. Of several in one sentence, the highest counts. From the lowest: a key that only
# search uses; a piece of a compound; the stem of an English content word; a term that does not stand free;
# and one that does.
_FOR_SEARCH, _NESTED, _FREE_STEM, _BOUND, _FREE = range(5)
_NEVER_FREE = tags("QUANTITY LETTER ABBREVIATION")
_ONLY_FOR_SEARCH = STOP_WORDS | {Tag.DIGITS}


def form_of(key: str, spelling: str) -> str:
    """The key, NUL, and the spelling unless that is the key."""
    return f"{key}\0{spelling}" if spelling != key else key + "\0"


def count_terms(documents: Sequence[tuple[str, str]], listed: TermList) -> Counted:
    """Each document is a text and a title. Its counts never depend on the other documents."""
    stream = Stream(Normalized(text) for document in documents for text in document)
    terms = stream.terms(listed)
    is_word = terms.end - terms.start == 1
    found = _concatenated(
        _single_words(stream, terms.select(is_word)),
        _compounds(stream, terms.select(~is_word)),
        _statements(stream, terms),
        _stems(stream),
        _other_keys(stream),
    )
    ends = stream.sentence_ends
    document, is_title = np.divmod(stream.sizes.cumsum().searchsorted(ends), 2)
    sentence = np.arange(len(ends)).repeat(np.diff(ends, prepend=0)).take(found.token)
    numbers: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
    key = np.fromiter(map(numbers.__getitem__, found.keys), np.intp, len(found.keys)).take(found.form)

    # In order of key and then of sentence, a run is a mention. One document's mentions are a posting.
    order, starts = grouped(key * len(ends) + sentence)
    starts = starts[starts.searchsorted(np.count_nonzero(key == 0)) :]
    first, role = order.take(starts), np.maximum.reduceat(found.role.take(order), starts)
    sentence, frequency = sentence.take(first), run_sizes(starts, len(order))
    is_new = firsts(key.take(first)) | firsts(document.take(sentence))
    starts = is_new.nonzero()[0]
    used, form = renumbered(found.form.take(first.take(starts)))
    kept = (role != _FOR_SEARCH).nonzero()[0]
    role = role.take(kept)
    return Counted(
        list(map(form_of, compress(found.keys, used), compress(found.spellings, used))),
        KeysByDocument(
            document.take(sentence.take(starts)).astype(np.uint32),
            form.astype(np.uint32),
            np.add.reduceat(frequency, starts).astype(np.uint32),
            np.maximum.reduceat(is_title.take(sentence), starts) > 0,
        ),
        Mentions(
            (is_new.cumsum() - 1).take(kept).astype(np.uint32),
            sentence.take(kept).astype(np.uint32),
            np.minimum(frequency.take(kept), 3).astype(np.uint8),
            (role == _FREE) | (role == _FREE_STEM),
            role < _BOUND,
        ),
        SentenceDigests(document.astype(np.uint32), digests(stream, is_title > 0)),
        _lengths(stream),
    )


def _concatenated(*parts: _Occurrences) -> _Occurrences:
    keys, spellings, token, form, role = zip(*parts, strict=True)
    before = np.cumsum([0, *map(len, keys[:-1])])
    return _Occurrences(
        list(chain(*keys)),
        list(chain(*spellings)),
        np.concatenate(token),
        np.concatenate(list(map(np.add, form, before))),
        np.concatenate(role, dtype=np.uint8, casting="unsafe"),
    )


def _lengths(stream: Stream) -> Numbers:
    starts = stream.sizes.cumsum() - stream.sizes
    content = np.add.reduceat(~stream.has(MARKS | STOP_WORDS), starts, dtype=np.intp).reshape(-1, 2)
    return np.column_stack((content, np.add.reduceat(stream.has(STOP_WORDS), starts[::2], dtype=np.intp)))


def _single_words(stream: Stream, terms: Spans) -> _Occurrences:
    """The terms of one word."""
    words, form = stream.words_at(terms.start)
    keys, spellings = [word.key for word in words], [word.spelling for word in words]
    return _Occurrences(keys, spellings, terms.start, form, np.where(terms.free, _FREE, _BOUND))


def _compounds(stream: Stream, terms: Spans) -> _Occurrences:
    """The terms of several words. It gives what `key_of` and `label_of` would, for all of them at once."""
    start, end, free = terms
    samples, form = distinct(stream.range_ids(start, end))
    sizes = (end - start).take(samples)
    words, places = stream.words_at(ranges(start.take(samples), sizes))
    last = sizes.cumsum() - 1

    def joined(inner: list[str], final: list[str]) -> list[str]:
        """Each compound's text, given each word's text inside a compound and at its end."""
        pieces = np.array(inner, object).take(places)
        pieces[last] = np.array([text + "\n" for text in final], object).take(places.take(last))
        return ("\n" + "".join(pieces.tolist())).replace("\n ", "\n").split("\n")[1:-1]

    word_keys = [word.key for word in words]
    keys = joined(word_keys, word_keys)
    spellings = joined(
        [" " * word.spaced + word.surface for word in words],
        [" " * word.spaced + word.spelling for word in words],
    )
    for texts in (keys, spellings):
        for at in np.flatnonzero(np.fromiter(map(len, texts), np.intp) > MAX_TERM_BYTES // 4).tolist():
            if not _fits(texts[at]):
                keys[at] = ""
    is_linked = stream.has([Tag.NO, Tag.AND]).cumsum()
    is_piece = is_linked.take(end - 1) == is_linked.take(start)
    role = np.where(free, _FREE, np.where(is_piece, _NESTED, _BOUND))
    return _Occurrences(keys, spellings, start, form, role)


def _fits(text: str) -> bool:
    return len(text.encode()) <= MAX_TERM_BYTES


def _statements(stream: Stream, terms: Spans) -> _Occurrences:
    found = [*brackets.statements(stream), *examples.statements(stream, terms)]
    forms = [(statement_key(each.kind, each.first, each.second), each.spelling) for each in found]
    return _Occurrences(
        [key if _fits(key) and _fits(spelling) else "" for key, spelling in forms],
        [spelling for _, spelling in forms],
        np.array([each.token for each in found], np.intp),
        np.arange(len(found)),
        np.full(len(found), _NESTED),
    )


def _stems(stream: Stream) -> _Occurrences:
    """What search matches. A Japanese noun needs nothing more than its term's key."""
    token = np.flatnonzero(~among(stream.word_tags, MARKS | JAPANESE_NOUNS).take(stream.tokens))
    words, form = stream.words_at(token)
    tag, latin = (np.frombuffer(bytes(map(attrgetter(name), words)), np.uint8) for name in ("tag", "latin"))
    role = np.where((latin > 0) & ~among(tag, _NEVER_FREE), _FREE_STEM, _NESTED).astype(np.uint8)
    role[among(tag, _ONLY_FOR_SEARCH)] = _FOR_SEARCH
    keys = [STEM + word.stem for word in words]
    spellings = [word.spelling if word.latin and word.tag not in _ONLY_FOR_SEARCH else "" for word in words]
    return _Occurrences(keys, spellings, token, form, role.take(form))


def _other_keys(stream: Stream) -> _Occurrences:
    """Search keys for the parts of identifiers, and for verbs in hiragana that may be nouns: なす."""
    is_candidate = (stream.word_tags == Tag.PREDICATE) | (stream.word_tags >= Tag.DETERMINER)
    token = is_candidate.take(stream.tokens).nonzero()[0]
    words, word = stream.words_at(token)
    of_words = list(map(_other_keys_of, words))
    sizes = np.fromiter(map(len, of_words), np.intp, len(words))
    token, word = (column.compress(sizes.take(word)) for column in (token, word))
    form = ranges((sizes.cumsum() - sizes).take(word), sizes.take(word))
    keys = list(chain.from_iterable(of_words))
    role = np.full(len(form), _FOR_SEARCH)
    return _Occurrences(keys, [""] * len(keys), token.repeat(sizes.take(word)), form, role)


def _other_keys_of(word: Word) -> list[str]:
    if word.latin:
        return [PART + part for part in word.parts] if word.parts else []
    return [STEM + word.key] if len(word.surface) > 1 and HIRAGANA.fullmatch(word.surface) else []
