"""What search looks for in the index, given a query's reading."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from csm_search.relations.query import Part, Query, compounds
from csm_search.retrieval.settings import SearchSettings
from csm_search.store.snapshot import Snapshot
from csm_search.text.identity import term_words
from csm_search.text.tagging import corrected
from csm_search.text.tags import MARKS, STOP_WORDS, Tag
from csm_search.text.words import PART, STEM, Word, key_of

MAX_SPAN_WORDS = 8


class Sought(NamedTuple):
    """One summand of a score: a word or a term."""

    key: str
    """The form by which it matches, as users see it."""
    index_keys: tuple[str, ...]
    """A document holds it if it holds any of these."""
    part_key: str = ""
    """Its key as a part of an identifier, where it counts for less."""
    own_text: bool = False
    """Whether to pass over the documents that hold it only in repeated text."""


Weighted = dict[Sought, float]


class Added(NamedTuple):
    """A term to add to a query. Only a term that has its own spelling is labelled yet."""

    key: str
    weight: float
    origin: str
    term: str = ""
    stands_for: str | None = None


def as_word(word: Word) -> Sought:
    """By its term's key too, which `E-mail` shares with `email`. A Japanese word's key depends on its tag."""
    if word.latin:
        return Sought(word.stem, (STEM + word.stem, word.key), PART + word.stem)
    return Sought(word.stem, tuple(dict.fromkeys((word.key, STEM + word.stem, STEM + word.key))))


def as_term(key: str) -> Sought:
    return Sought(key, (key,))


def search_key(text: str) -> str:
    """The stem of one word, and the term key of several."""
    found = term_words(text)
    return found[0].stem if len(found) == 1 else key_of(found)


def index_key(snapshot: Snapshot, key: str) -> str:
    """Where the index has a `search_key`."""
    usual, other = (STEM + key, key) if key < "\u3000" else (key, STEM + key)
    return other if snapshot.term(usual) is None else usual


def content_words(query: Query) -> list[Word]:
    """Without stop words, unless they are all there is or are meant as words: a will, CAN."""
    found = [word for word in query.words if word.tag not in MARKS]
    if any(word.tag in STOP_WORDS for word in found):
        tags = corrected(bytes([*(word.tag for word in query.words), Tag.END]))
        kept = [
            word
            for word, tag in zip(query.words, tags, strict=False)
            if word.tag not in MARKS and tag not in STOP_WORDS
        ]
        found = kept or found
    return found


def held_compounds(snapshot: Snapshot, query: Query) -> Iterator[Part]:
    """The query's terms of several words that the index holds, those inside longer ones included."""
    for start in range(len(query.words) - 1):
        yield from compounds(snapshot, query.words, start, MAX_SPAN_WORDS)


def as_typed(snapshot: Snapshot, query: Query, settings: SearchSettings) -> Weighted:
    """1 for each use of a word, and less for each compound."""
    weights: Weighted = defaultdict(float)
    for word in content_words(query):
        weights[as_word(word)] += 1
        if word.tag in STOP_WORDS:  # where it is a noun it says more than where it does grammar
            weights[as_term(word.key)] += 1
    own = {key for sought in weights for key in sought.index_keys}
    for key in [*(part.key for part in held_compounds(snapshot, query)), query.key]:
        weight = settings.phrase_weight if key.isascii() else settings.compound_weight
        if weight and key not in own and snapshot.term(key) is not None:
            weights[as_term(key)] = weight
    return dict(weights)
