"""What the descriptions and articles say of one term, in the form that the default model compares."""

import heapq
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from csm_search.hierarchy import lexicon, links
from csm_search.hierarchy.reading.analysis import content_stems, without_brackets
from csm_search.relations.patterns import Pattern, pattern
from csm_search.relations.query import read, term_key
from csm_search.store.cache import remembered
from csm_search.store.descriptions import Entry, Place
from csm_search.store.snapshot import Snapshot
from csm_search.text.identity import term_words
from csm_search.text.words import Word, key_of

Vector = dict[str, float]
"""Weights of stems, of length 1."""

VIEWS = (
    "name",  # its own words
    "definition",  # those of its descriptions
    "expanded",  # those of the descriptions of its definition's words
    "context",  # those of the descriptions that name it
    "members",  # those of the descriptions that give it as a class
    "company",  # the classes of the descriptions that name it
)
CHAIN_DEPTH = 3

_OTHER_NAME = re.compile(r"\(([A-Z]{2,8})[),]|(?:See |Same as |An? |The )?((?:[\w-]+ ){0,3}[\w-]+)\.$")
_SENTENCE_END = re.compile(r"\. (?![a-z])|。")
_OPENING_CHARACTERS = 400
_OTHER_NAMES = 3
_SENSES = 20
_SAMPLE = 100
_WORDS_READ = 100
_VECTOR_SIZE = 300
_GLOSS_SIZE = 40
_FOLLOWED = 12
_LATER_IN_DEFINITION = 0.6
_LATER_IN_CONTEXT = 0.3


@dataclass(frozen=True, slots=True)
class Profile:
    text: str
    words: Sequence[Word]
    name: str
    stems: list[str]
    own: list[Entry]
    """Its descriptions."""
    uses: int
    """How many descriptions give it as a class."""
    views: dict[str, Vector]
    """By the names in `VIEWS`."""
    ancestors: list[dict[str, float]]
    """The classes one, two and three stated links above it, with the strength of the best chain."""
    named_in: lexicon.Ids
    """The glossary descriptions that hold all its words."""
    pattern: Pattern
    """The articles that hold it."""
    commonness: dict[str, float]
    """For each view, how much it shares with any text at all."""

    @property
    def openings(self) -> list[str]:
        """The first sentence of each description, in lower case and without brackets."""
        said = (without_brackets(entry.text[:_OPENING_CHARACTERS]).strip() for entry in self.own)
        return [_SENTENCE_END.split(text, 1)[0].casefold() for text in said]

    @property
    def is_known(self) -> bool:
        return bool(self.own or self.uses or len(self.named_in) or len(self.pattern.documents))


@remembered(200)
def profile(snapshot: Snapshot, text: str) -> Profile:
    """The profile of a text that holds a word."""
    term = term_words(text)
    name = term_key(snapshot, text)
    stems = content_stems(term) or [word.key for word in term]
    own = lexicon.entries(snapshot, Place.HEADWORD, name, _SENSES)
    named_in = lexicon.holding(snapshot, stems)
    members = lexicon.entries(snapshot, Place.CLASS, name, _SAMPLE)
    for other in _other_names(own):
        own = own + lexicon.entries(snapshot, Place.HEADWORD, key_of(other), _SENSES // 4)
        members += lexicon.entries(snapshot, Place.CLASS, key_of(other), _SAMPLE // 4)
        if len(other) == 1 and other[0].spelling.isupper():
            named_in = np.union1d(named_in, lexicon.holding(snapshot, [other[0].key]))
    naming = lexicon.with_ids(snapshot, named_in[:_SAMPLE])
    definition = _pooled(snapshot, own, _LATER_IN_DEFINITION)
    classes = Counter(given[0] for entry in naming for given in entry.classes)
    views = {
        "name": _unit({stem: rarity(snapshot, stem) for stem in stems}),
        "definition": definition,
        "expanded": _expanded(snapshot, definition),
        "context": _pooled(snapshot, naming, _LATER_IN_CONTEXT),
        "members": _pooled(snapshot, members, 0),
        "company": _unit({stem: math.sqrt(count) for stem, count in classes.items()}),
    }
    commonness = {view: _commonness(snapshot, vector) for view, vector in views.items()}
    articles = pattern(snapshot, read(snapshot, text).keys)
    uses, ancestors = links.uses(snapshot, name), _ancestors(snapshot, name)
    return Profile(text, term, name, stems, own, uses, views, ancestors, named_in, articles, commonness)


def _other_names(own: list[Entry]) -> Sequence[Sequence[Word]]:
    """The terms that descriptions only refer to, and the acronyms that they open with."""
    found = (match for entry in own if (match := _OTHER_NAME.match(entry.text)))
    return [term for match in found if (term := term_words(match[1] or match[2]))][:_OTHER_NAMES]


def texts(snapshot: Snapshot) -> int:
    """How many descriptions and articles there are."""
    return lexicon.size(snapshot) + snapshot.sizes.documents


@remembered(200_000)
def rarity(snapshot: Snapshot, stem: str) -> float:
    """The inverse document frequency, over descriptions and articles together."""
    held = lexicon.count(snapshot, Place.WORD, stem) + lexicon.documents(snapshot, [stem])[0]
    return math.log(1 + (texts(snapshot) + 1) / (held + 1))


def cosine(first: Vector, second: Vector) -> float:
    return math.fsum([first[stem] * second[stem] for stem in first.keys() & second.keys()])


def _strongest(weights: Mapping[str, float], size: int) -> dict[str, float]:
    if len(weights) <= size:
        return dict(weights)
    return {key: -weight for weight, key in heapq.nsmallest(size, [(-w, key) for key, w in weights.items()])}


def _unit(weights: Mapping[str, float], size: int = _VECTOR_SIZE) -> Vector:
    kept = _strongest(weights, size)
    length = math.sqrt(math.fsum([weight * weight for weight in kept.values()]))
    return {stem: weight / length for stem, weight in kept.items()}


def _pooled(snapshot: Snapshot, entries: Iterable[Entry], later: float, size: int = _VECTOR_SIZE) -> Vector:
    """The words of several descriptions and their headwords. Those after a first sentence count `later`."""
    opening: Counter[str] = Counter()
    rest: Counter[str] = Counter()
    for entry in entries:
        first, _, more = lexicon.stems(entry).partition("\n")
        opening.update(set(first.split(maxsplit=_WORDS_READ)[:_WORDS_READ]))
        opening.update([name for name, _ in entry.names])
        if later:
            rest.update(set(more.split(maxsplit=_WORDS_READ)[:_WORDS_READ]))
    weights = {
        stem: math.sqrt(opening.get(stem, 0) + later * rest.get(stem, 0)) * rarity(snapshot, stem) ** 1.5
        for stem in opening.keys() | rest.keys()
    }
    return _unit(weights, size)


@remembered(8_000)
def _gloss(snapshot: Snapshot, stem: str) -> Vector:
    """The first sentences that describe any headword with this stem."""
    return _pooled(snapshot, lexicon.entries(snapshot, Place.HEADWORD, stem, _SENSES), 0, _GLOSS_SIZE)


def _expanded(snapshot: Snapshot, definition: Vector) -> Vector:
    weights: dict[str, float] = defaultdict(float)
    for stem, weight in sorted(_strongest(definition, _FOLLOWED).items()):
        for other, share in _gloss(snapshot, stem).items():
            weights[other] += weight * share
    return _unit(weights)


def _commonness(snapshot: Snapshot, vector: Vector) -> float:
    rarities = [rarity(snapshot, stem) for stem in vector]
    return math.sqrt(
        math.fsum([w * r * math.exp(-r) for w, r in zip(vector.values(), rarities, strict=True)])
    )


def _ancestors(snapshot: Snapshot, name: str) -> list[dict[str, float]]:
    levels = []
    front = {name: 1.0}
    for depth in range(CHAIN_DEPTH):
        level: dict[str, float] = {}
        for term, strength in front.items():
            passed = strength * (links.certainty(snapshot, term) if depth else 1)
            for other, link in links.above(snapshot, term).items():
                level[other] = max(level.get(other, 0), passed * link.score)
        levels.append(level)
        front = _strongest(level, _FOLLOWED)
    return levels
