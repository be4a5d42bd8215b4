"""What search looks for in the index, given a query's reading."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from csm_search.relations.interpreting import is_cut_up, typed_units
from csm_search.relations.query import Query, compounds
from csm_search.retrieval.settings import SearchSettings
from csm_search.store.cache import remembered
from csm_search.store.snapshot import Snapshot
from csm_search.text.identity import term_words
from csm_search.text.tagging import corrected
from csm_search.text.tags import MARKS, STOP_WORDS, Tag
from csm_search.text.words import PART, STEM, Word, key_of

MAX_SPAN_WORDS = 8
PASSAGE_WORDS = 100
"""A query of more content words is a passage. Reading it as terms is slow, and gains nothing."""
# What a word weighs that the query was not taken to mean. A few documents may really spell it so.
_REPLACED_WEIGHT = 0.5
_CACHED_KEYS = 20_000


class Sought(NamedTuple):
    """One summand of a score: a word or a term."""

    key: str
    """The form by which it matches, as users see it."""
    index_keys: tuple[str, ...]
    """A document holds it if it holds any of these."""
    part_key: str = ""
    """Its key as a part of an identifier, where it counts for less."""
    pieces: tuple["Sought", ...] = ()
    """In place of keys, words that a document must all hold. It scores their mean."""


Weighted = dict[Sought, float]


class Added(NamedTuple):
    """A term to add to a query. `term` is empty for a CSM term, whose label is looked up only to show it."""

    key: str
    weight: float
    origin: str
    term: str = ""
    stands_for: str | None = None


def as_word(word: Word) -> Sought:
    """A word is sought by its stem and by its key as a term, which `E-mail` shares with `email`.

    A Japanese word may be indexed under either, by how it was tagged in its sentence.
    """
    if word.latin:
        return Sought(word.stem, (STEM + word.stem, word.key), PART + word.stem)
    return Sought(word.stem, tuple(dict.fromkeys((word.key, STEM + word.stem, STEM + word.key))))


def as_term(key: str) -> Sought:
    return Sought(key, (key,))


def search_key(text: str) -> str:
    """The stem of one word, and the term key of several."""
    found = term_words(text)
    return found[0].stem if len(found) == 1 else key_of(found)


def is_alphabetic(key: str) -> bool:
    """Unicode has the alphabets before the first Japanese block."""
    return key < "\u3000"


@remembered(_CACHED_KEYS)
def index_key(snapshot: Snapshot, key: str) -> str:
    """The key under which the index holds a `search_key`: English as a stem, Japanese as a term."""
    usual, other = (STEM + key, key) if is_alphabetic(key) else (key, STEM + key)
    return other if snapshot.term(usual) is None else usual


def content_words(words: Sequence[Word]) -> dict[int, Word]:
    """By place. Without stop words, unless they are all there is or are meant as words: a will, CAN."""
    found = {at: word for at, word in enumerate(words) if word.tag not in MARKS}
    if any(word.tag in STOP_WORDS for word in words):
        tags = corrected(bytes([*(word.tag for word in words), Tag.END]))
        return {at: word for at, word in found.items() if tags[at] not in STOP_WORDS} or found
    return found


def as_whole(snapshot: Snapshot, words: Sequence[Word]) -> Sought:
    """Some words that mean one thing: as the index's term if it has that, and else all of them."""
    key = key_of(words)
    if len(words) > 1 and snapshot.term(key) is not None:
        return as_term(key)
    pieces = tuple(map(as_word, content_words(words).values()))
    return pieces[0] if len(pieces) == 1 else Sought(key, (), pieces=pieces)


def as_typed(snapshot: Snapshot, query: Query, settings: SearchSettings) -> Weighted:
    """What a query seeks, weighted: 1 for each use of a word, and less for each compound."""
    weights: Weighted = defaultdict(float)
    words = content_words(query.words)
    # The pieces of an unknown word mean other things, so they match only together.
    is_any_cut = len(words) <= PASSAGE_WORDS and any(
        end - start > 1 and is_cut_up(query.words[start:end]) for start, end in typed_units(query.words)
    )
    for key, start, end in query.parts if is_any_cut else ():
        if end - start > 1 and all(at in words for at in range(start, end)) and snapshot.term(key) is None:
            weights[as_whole(snapshot, [words.pop(at) for at in range(start, end)])] += end - start
    for word in words.values():
        weights[as_word(word)] += 1
        if word.tag in STOP_WORDS:  # where it is a noun it says more than where it does grammar
            weights[as_term(word.key)] += 1
    for change in query.changes:
        weights[as_whole(snapshot, term_words(change.typed))] += _REPLACED_WEIGHT
    own = {key for sought in weights for key in sought.index_keys}
    starts = range(len(query.words) - 1)
    held = [part.key for at in starts for part in compounds(snapshot, query.words, at, MAX_SPAN_WORDS)]
    for key in [*held, query.key]:
        weight = settings.phrase_weight if key.isascii() else settings.compound_weight
        if weight and key not in own and snapshot.term(key) is not None:
            weights[as_term(key)] = weight
    return dict(weights)


def words_of(text: str) -> list[Sought]:
    return [as_word(word) for word in content_words(term_words(text)).values()]


def sought_for(snapshot: Snapshot, term: Added) -> Sought:
    if term.term and term.origin != "csm":
        return as_whole(snapshot, term_words(term.term))
    return as_term(index_key(snapshot, term.key))
