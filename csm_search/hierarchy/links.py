"""The is-a links that descriptions state outright. They may form cycles: `taxonomy` removes those."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from csm_search.hierarchy import lexicon
from csm_search.store.cache import remembered
from csm_search.store.descriptions import Entry, Place
from csm_search.store.snapshot import Snapshot

_EXAMPLE_WEIGHT = 0.55
_TAIL_WEIGHT = 0.5
_UNCONFIRMED = 0.85


class Link(NamedTuple):
    """One end of a link, seen from the other."""

    name: str
    label: str
    score: float
    headword: str = ""
    text: str = ""
    """With `headword`, the description that states the link most firmly."""


@remembered(50_000)
def uses(snapshot: Snapshot, name: str) -> int:
    """How many descriptions give the term as their headword's class."""
    return lexicon.count(snapshot, Place.CLASS, name)


@remembered(50_000)
def _is_confirmed(snapshot: Snapshot, name: str) -> bool:
    return uses(snapshot, name) > 1 or lexicon.count(snapshot, Place.HEADWORD, name) > 0


def _class_weight(snapshot: Snapshot, name: str, weight: float, is_term: bool) -> float:
    """A phrase that only one description uses may be an accident of wording."""
    return weight if _is_confirmed(snapshot, name) else weight * _UNCONFIRMED * is_term


def _tail_weight(snapshot: Snapshot, name: str) -> float:
    """A headword's last words are its class only if descriptions use them as one."""
    return _TAIL_WEIGHT if uses(snapshot, name) > 1 else 0.0


@remembered(30_000)
def above(snapshot: Snapshot, name: str) -> dict[str, Link]:
    """The term's classes, strongest first."""
    stated = []
    for entry in lexicon.entries(snapshot, Place.HEADWORD, name):
        for other, label, weight, is_term in entry.classes:
            stated.append(_link(other, label, _class_weight(snapshot, other, weight, is_term), entry))
        stated += [_link(other, label, _tail_weight(snapshot, other), entry) for other, label in entry.tails]
    for entry in lexicon.entries(snapshot, Place.EXAMPLE, name):
        stated += [_link(other, label, _EXAMPLE_WEIGHT, entry) for other, label in entry.names]
    merged = _merged(stated, name)
    times = Counter(link.name for link in stated)
    merged.sort(key=lambda link: (-link.score, -times[link.name], -uses(snapshot, link.name), link.name))
    return {link.name: link for link in merged}


@remembered(2_000)
def below(snapshot: Snapshot, name: str) -> dict[str, Link]:
    """The class's members, strongest first, and of equals the most often named. It mirrors `above`."""
    stated = []
    for entry in lexicon.entries(snapshot, Place.CLASS, name):
        weight = max(_class_weight(snapshot, name, *given[2:]) for given in entry.classes if given[0] == name)
        stated += [_link(other, label, weight, entry) for other, label in entry.names]
    if weight := _tail_weight(snapshot, name):
        for entry in lexicon.entries(snapshot, Place.TAIL, name):
            stated += [_link(other, label, weight, entry) for other, label in entry.names]
    for entry in lexicon.entries(snapshot, Place.HEADWORD, name):
        stated += [_link(other, label, _EXAMPLE_WEIGHT, entry) for other, label in entry.examples]
    merged = _merged(stated, name)
    held = lexicon.documents(snapshot, [link.name for link in merged])
    named = {
        link.name: documents + lexicon.count(snapshot, Place.WORD, link.name)
        for link, documents in zip(merged, held, strict=True)
    }
    merged.sort(key=lambda link: (-link.score, -named[link.name], link.name))
    return {link.name: link for link in merged}


def certainty(snapshot: Snapshot, name: str) -> float:
    """How safely a chain passes through a term. Descriptions with different classes are different senses."""
    senses = {(link.headword, link.text) for link in above(snapshot, name).values()}
    return float(max(len(senses), 1) ** -0.5)


def _link(name: str, label: str, weight: float, entry: Entry) -> Link:
    return Link(name, label, weight, entry.headword, entry.text)


def _merged(stated: Iterable[Link], own: str) -> list[Link]:
    """The strongest link to each term."""
    merged: dict[str, Link] = {}
    for link in sorted(stated, key=lambda link: -link.score):
        if link.score and link.name != own:
            merged.setdefault(link.name, link)
    return list(merged.values())
