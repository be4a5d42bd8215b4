"""Read a query: cut it into words, apply aliases and corrections, and match the words to indexed terms."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from csm_search.errors import InputError
from csm_search.relations.interpreting import Change, commonest_key, is_cut_up, likely_meaning, typed_units
from csm_search.relations.patterns import pattern
from csm_search.relations.rulebook import rulebook
from csm_search.store import vocabulary
from csm_search.store.snapshot import Snapshot
from csm_search.text import identity, japanese
from csm_search.text.analysis import Analysis
from csm_search.text.tags import JAPANESE_NOUNS, MARKS, STOP_WORDS, Tag, tags
from csm_search.text.tokens import words
from csm_search.text.words import STEM, Word, key_of, label_of

MAX_QUERY_CHARACTERS = 10_000
_MAX_TERM_WORDS = 24
_MAX_PIECES = 4
# A longer query is a question or a passage. Its other words carry it, and its unknown words are mostly names.
_MAX_WORDS_INTERPRETED = 6
_CANNOT_START_TERM = (STOP_WORDS | MARKS) - {Tag.SHOUTED}
_SELDOM_NOUNS = tags("VERB PARTICIPLE ADJECTIVE ADVERB QUANTITY")


class Part(NamedTuple):
    """Some of a query's words, read as one key of the index."""

    key: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Interpretation:
    typed: str
    text: str
    """The query as understood."""
    changes: tuple[Change, ...]


@dataclass(frozen=True)
class Query:
    """Valid as long as its snapshot: plain search needs no parts, so they are found on first use."""

    snapshot: Snapshot
    text: str
    """After aliases and corrections, as are `words`, `key` and `parts`."""
    words: Sequence[Word]
    typed: str
    changes: tuple[Change, ...] = ()
    as_term: bool = False

    @cached_property
    def key(self) -> str:
        """The key of the whole text as one term, whether or not the index holds it."""
        return identity.key_as_term(self.words, self.snapshot.listed())

    @cached_property
    def longest_terms(self) -> list[Part]:
        """From left to right, the longest terms that the index holds."""
        return list(_longest_match(self.snapshot, self.words, _MAX_TERM_WORDS))

    @cached_property
    def parts(self) -> list[Part]:
        """The terms that the query is about, from left to right."""
        snapshot, found = self.snapshot, self.words
        if self.as_term and found and snapshot.term(self.key) is not None:
            return [Part(self.key, 0, len(found))]
        parts = self._topic(self.longest_terms)
        # A very rare compound gives too few documents to learn from, so its separate words are tried.
        if not self.as_term and any(part.end - part.start > 1 for part in parts):
            documents = len(pattern(snapshot, [part.key for part in parts]).documents)
            if 0 < documents <= default_minimum(snapshot.sizes.documents):
                apart = self._topic(list(_longest_match(snapshot, found, 1)))
                if len(pattern(snapshot, [part.key for part in apart]).documents) > documents:
                    return apart
        return parts

    def _topic(self, parts: list[Part]) -> list[Part]:
        """Drop stop words, and then Japanese verbs (印刷したい), unless nothing would remain."""
        parts = _rejoin_cut_words(self.snapshot, self.words, parts)
        for dropped in (STOP_WORDS - {Tag.SHOUTED}, {Tag.PREDICATE}):
            kept = [p for p in parts if p.end - p.start > 1 or self.words[p.start].tag not in dropped]
            parts = kept or parts
        return parts

    @cached_property
    def keys(self) -> list[str]:
        return list(dict.fromkeys(part.key for part in self.parts))

    def as_typed(self, part: Part) -> str:
        return label_of(self.words[part.start : part.end])


def checked(text: str) -> str:
    if not isinstance(text, str):
        raise InputError(f"a query must be a string, not {type(text).__name__}")
    if len(text) > MAX_QUERY_CHARACTERS:
        raise InputError(f"a query may have {MAX_QUERY_CHARACTERS:,} characters, and this has {len(text):,}")
    return text.strip()


def term_key(snapshot: Snapshot, text: str) -> str:
    """The key of a text taken as one term, whether or not the index holds it. Empty if it has no word."""
    return identity.term_key(checked(text), snapshot.listed())


def default_minimum(documents: int) -> int:
    """The shared documents below which a pair is taken for an accident."""
    return 1 if documents < 100 else 2 if documents < 2000 else 3


def interpret(snapshot: Snapshot, text: str) -> Interpretation:
    query = read(snapshot, text)
    return Interpretation(query.typed, query.text, query.changes)


def read(snapshot: Snapshot, text: str, *, as_term: bool = False, literal: bool = False) -> Query:
    """`literal` leaves aliases and unknown words as typed. `as_term` also keeps a rare compound whole."""
    typed = checked(text)
    query = Query(snapshot, typed, words(typed), typed, (), as_term)
    if as_term or literal or not (changes := _changes(query)):
        return query
    text = _rewritten(typed, changes)
    return Query(snapshot, text, words(text), typed, tuple(changes.values()))


def _changes(query: Query) -> dict[tuple[int, int], Change]:
    """The words to replace, by their ranges, from left to right. An alias takes priority over a guess."""
    snapshot, found = query.snapshot, query.words
    changes = dict(_aliased(snapshot, found, query.longest_terms)) if rulebook(snapshot).aliases else {}
    if sum(word.tag not in MARKS and word.tag not in STOP_WORDS for word in found) <= _MAX_WORDS_INTERPRETED:
        least = default_minimum(snapshot.sizes.documents)
        for start, end in typed_units(found):
            is_settled = any(start < last and first < end for first, last in changes)
            change = None if is_settled else likely_meaning(snapshot, found[start:end], least)
            if change and not _is_within_longer_part(query.longest_terms, start, end):
                changes[start, end] = change
    return dict(sorted(changes.items()))


def _is_within_longer_part(parts: list[Part], start: int, end: int) -> bool:
    """Whether some words are only a piece of a longer term that the corpus has."""
    return any(part.start <= start and end <= part.end and part[1:] != (start, end) for part in parts)


def _aliased(
    snapshot: Snapshot, found: Sequence[Word], parts: list[Part]
) -> Iterator[tuple[tuple[int, int], Change]]:
    aliases, done = rulebook(snapshot).aliases, 0
    bounds = [at for at, word in enumerate(found) if word.key]
    for place, start in enumerate(bounds):
        for last in reversed(bounds[place : place + _MAX_TERM_WORDS]) if start >= done else ():
            span = found[start : last + 1]
            if (meant := aliases.get(key := key_of(span))) is None:
                continue
            # With 携帯 read as 携帯電話, both 携帯電話 and 携帯ストラップ stay as they are.
            is_already_full = key in (whole := term_key(snapshot, meant)) and whole in key_of(found)
            if not (is_already_full or _is_within_longer_part(parts, start, last + 1)):
                yield (start, done := last + 1), Change(label_of(span), meant, "alias")
                break


def _rewritten(text: str, changes: dict[tuple[int, int], Change]) -> str:
    place = Analysis(text).place
    for span, change in reversed(changes.items()):
        start, end = place(*span)
        text = text[:start] + change.term + text[end:]
    return text


def _rejoin_cut_words(snapshot: Snapshot, found: Sequence[Word], parts: list[Part]) -> list[Part]:
    """Merge the parts of an unknown word that MeCab has cut up, since its pieces mean something else."""
    for start, end in typed_units(found) if len(parts) > 1 else ():
        inside = [part for part in parts if start <= part.start and part.end <= end]
        if (
            len(inside) > 1
            and (inside[0].start, inside[-1].end) == (start, end)
            and is_cut_up(found[start:end])
        ):
            whole = Part(commonest_key(snapshot, found[start:end])[0], start, end)
            parts = sorted([*(part for part in parts if part not in inside), whole], key=lambda p: p.start)
    return parts


def _longest_match(snapshot: Snapshot, found: Sequence[Word], most_words: int) -> Iterator[Part]:
    """From left to right, the longest term that the index holds, or else one word."""
    start = 0
    while start < len(found):
        part = max(compounds(snapshot, found, start, most_words), key=lambda part: part.end, default=None)
        if part is None and (key := _word_key(snapshot, found[start])):
            part = Part(key, start, start + 1)
        if part:
            yield part
        start = part.end if part else start + 1


def compounds(snapshot: Snapshot, found: Sequence[Word], start: int, most_words: int) -> Iterator[Part]:
    """The terms of two words or more that begin at a word, and that the index holds."""
    first, listed = found[start], snapshot.listed().keys
    key, surface, is_plain = first.key, first.surface, first.tag not in _CANNOT_START_TERM
    if first.latin and not (is_plain or listed):
        return
    for end in range(start + 2, min(start + most_words, len(found)) + 1 if key else 0):
        word = found[end - 1]
        # Stop once no key starts so. A few Japanese words get a chance, as they may be one word cut up.
        if (first.latin or end - start > _MAX_PIECES) and not vocabulary.begins_a_key(snapshot.txn, key):
            return
        key, surface = key + word.key, surface + word.surface
        is_plain = is_plain and word.tag is not Tag.SPACE
        # Spaces leave no trace in a key, but "set up" is no setup.
        ends_well = word.key and not (word.spaced and word.tag in STOP_WORDS and len(word.key) > 1)
        if ((is_plain and ends_well) or (word.key and key in listed)) and snapshot.term(key) is not None:
            yield Part(key, start, end)
            continue
        # MeCab may cut a word in a query that it leaves whole in a sentence, so try it as one noun.
        is_whole_run = end == len(found) or found[end].tag in (Tag.SPACE, Tag.END)
        if (
            is_whole_run
            and not word.surface.isascii()
            and not word.latin
            and snapshot.term(whole := japanese.noun_key(surface)) is not None
        ):
            yield Part(whole, start, end)


def _word_key(snapshot: Snapshot, word: Word) -> str:
    """The word as a term if the corpus uses it as one, and else its stem."""
    if word.tag in MARKS:
        return ""
    stem = STEM + word.stem
    if word.tag in JAPANESE_NOUNS:
        return stem if snapshot.term(word.key) is None and snapshot.term(stem) is not None else word.key
    if snapshot.term(word.key) is None:
        return stem
    if word.tag in _SELDOM_NOUNS or not word.latin:
        as_noun, in_all = snapshot.holding([word.key, stem])
        return word.key if 3 * as_noun >= in_all else stem
    return word.key
