"""The is-a links that descriptions, running text and compounds state. `taxonomy` removes their cycles."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from csm_search.hierarchy import compounds, lexicon
from csm_search.hierarchy.reading.analysis import COMMANDS
from csm_search.store.cache import remembered
from csm_search.store.descriptions import Entry, Place
from csm_search.store.snapshot import Snapshot
from csm_search.store.statements import stated
from csm_search.text.examples import CLASS_OF, MEMBER_OF

_EXAMPLE_WEIGHT = 0.55
HEAD_WEIGHT = 0.5
# など also means "and so on", and needs more proof than "such as".
_MIN_DOCUMENTS, _MIN_JAPANESE_DOCUMENTS = 2, 3
# A common word turns up in any pattern now and then.
_MIN_SHARE_OF_MEMBER = 1 / 150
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


def _class_weight(snapshot: Snapshot, name: str, weight: float, is_term: bool) -> float:
    """A phrase that only one description uses may be an accident of wording."""
    is_confirmed = uses(snapshot, name) > 1 or lexicon.is_headword(snapshot, name)
    return weight if is_confirmed else weight * _UNCONFIRMED * is_term


def _given_as_examples(snapshot: Snapshot, kind: str, name: str) -> Iterator[Link]:
    """What running text says. One sentence is wrong too often, and each further document makes it surer."""
    for said in stated(snapshot, kind, name):
        narrow, broad = (name, said.second) if kind == CLASS_OF else (said.second, name)
        if _are_examples_enough(snapshot, narrow, broad, said.documents):
            score = round(0.9 * said.documents / (said.documents + 1), 3)
            label = snapshot.label
            yield Link(said.second, label(said.second), score, label(narrow), label(said.key))


def _are_examples_enough(snapshot: Snapshot, narrow: str, broad: str, documents: int) -> bool:
    return (
        documents >= (_MIN_DOCUMENTS if broad.isascii() else _MIN_JAPANESE_DOCUMENTS)
        and documents >= _MIN_SHARE_OF_MEMBER * lexicon.documents(snapshot, [narrow])[0]
        and broad not in COMMANDS
        and snapshot.term(broad) is not None
        and not compounds.is_described(snapshot.label(broad))
        and compounds.has_examples(snapshot, broad)
    )


@remembered(30_000)
def above(snapshot: Snapshot, name: str) -> dict[str, Link]:
    """The term's classes, strongest first."""
    found = []
    for entry in lexicon.entries(snapshot, Place.HEADWORD, name):
        for other, label, weight, is_term in entry.classes:
            found.append(_link(other, label, _class_weight(snapshot, other, weight, is_term), entry))
    found += _given_as_examples(snapshot, CLASS_OF, name)
    found += [
        Link(head, label, HEAD_WEIGHT, own, own) for head, label, own in compounds.heads(snapshot, name)
    ]
    for entry in lexicon.entries(snapshot, Place.EXAMPLE, name):
        found += [_link(other, label, _EXAMPLE_WEIGHT, entry) for other, label in entry.names]
    merged = _strongest(found, name)
    times = Counter(link.name for link in found)
    merged.sort(key=lambda link: (-link.score, -times[link.name], -uses(snapshot, link.name), link.name))
    return {link.name: link for link in merged}


@remembered(2_000)
def below(snapshot: Snapshot, name: str, with_compounds: bool) -> dict[str, Link]:
    """The class's members, strongest first, and of equals the most often named. It mirrors `above`."""
    found = []
    for entry in lexicon.entries(snapshot, Place.CLASS, name):
        weight = max(_class_weight(snapshot, name, *given[2:]) for given in entry.classes if given[0] == name)
        found += [_link(other, label, weight, entry) for other, label in entry.names]
    found += _given_as_examples(snapshot, MEMBER_OF, name)
    if with_compounds:
        kinds = compounds.kinds(snapshot, name)
        found += [Link(other, label, HEAD_WEIGHT, label, label) for other, label in kinds]
    for entry in lexicon.entries(snapshot, Place.HEADWORD, name):
        found += [_link(other, label, _EXAMPLE_WEIGHT, entry) for other, label in entry.examples]
    merged = _strongest(found, name)
    held = lexicon.documents(snapshot, [link.name for link in merged])
    named = {
        link.name: documents + lexicon.count(snapshot, Place.WORD, link.name)
        for link, documents in zip(merged, held, strict=True)
    }
    merged.sort(key=lambda link: (-link.score, -named[link.name], link.name))
    return {link.name: link for link in merged}


@remembered(30_000)
def certainty(snapshot: Snapshot, name: str) -> float:
    """How safely a chain passes through a term. Descriptions with different classes are different senses."""
    senses = {
        entry.classes[-1][0] for entry in lexicon.entries(snapshot, Place.HEADWORD, name) if entry.classes
    }
    return float(max(len(senses), 1) ** -0.5)


def _link(name: str, label: str, weight: float, entry: Entry) -> Link:
    return Link(name, label, weight, entry.headword, entry.text)


def _strongest(found: Iterable[Link], own: str) -> list[Link]:
    """The strongest link to each term."""
    merged: dict[str, Link] = {}
    for link in sorted(found, key=lambda link: -link.score):
        if link.score and link.name != own:
            merged.setdefault(link.name, link)
    return list(merged.values())
