"""The relation of a pair, with the descriptions behind it."""

from dataclasses import dataclass
from typing import Literal

from csm_search.hierarchy import lexicon, taxonomy
from csm_search.hierarchy.association import association
from csm_search.hierarchy.links import Link
from csm_search.hierarchy.models import Model
from csm_search.hierarchy.paper import mentions
from csm_search.hierarchy.paper.matrix import last_stem, may_name
from csm_search.hierarchy.queries import start, unblocked
from csm_search.relations.curation import Curation
from csm_search.relations.patterns import pattern
from csm_search.relations.query import read
from csm_search.store.descriptions import Place
from csm_search.store.snapshot import Snapshot

Relation = Literal["broader", "narrower", "related", "unrelated"]

_MAX_INTERMEDIATES = 30


@dataclass(frozen=True, slots=True)
class Step:
    """One description in a chain."""

    headword: str
    text: str
    leads_to: str | None
    """The next term up. None where the descriptions of the two terms are only alike."""


@dataclass(frozen=True, slots=True)
class Classification:
    relation: Relation
    """What the first term is to the second."""
    confidence: float
    chain: tuple[Step, ...] = ()
    """From the narrower term up to the broader. Empty unless the pair is hierarchical."""


def classify(snapshot: Snapshot, first: str, second: str, model: str) -> Classification:
    chosen = Model(model)
    one, other = start(snapshot, first), start(snapshot, second)
    if one is None or other is None:
        return Classification("unrelated", 1.0)
    curation, key = Curation(snapshot, [one.name]), other.name
    if curation.blocks(key):
        return Classification("unrelated", 1.0)
    if one.name == other.name:
        return Classification("related", 1.0)
    signs, confidences = chosen.judge(snapshot, [(one.label, other.label)])
    confidence = round(float(confidences[0]), 6)
    if signs[0]:
        broad, narrow = (one, other) if signs[0] > 0 else (other, one)
        if (chain := _chain(snapshot, narrow, broad)) is not None:
            return Classification("broader" if signs[0] > 0 else "narrower", confidence, chain)
    if key in curation.pinned:
        return Classification("related", 1.0)
    patterns = (pattern(snapshot, read(snapshot, end.label).keys) for end in (one, other))
    if strength := association(snapshot, *patterns):
        return Classification("related", round(strength, 6))
    return Classification("unrelated", 1.0 if signs[0] else confidence)


def _chain(snapshot: Snapshot, narrow: Link, broad: Link) -> tuple[Step, ...] | None:
    """Stated links if there are any, else descriptions that name the next term, else one of each term.

    None if the owner has blocked the stated links that lead up.
    """
    is_shown = unblocked(snapshot, narrow)
    path = taxonomy.chain(snapshot, narrow, broad.name, is_shown)
    if path is None and taxonomy.chain(snapshot, narrow, broad.name):
        return None
    found = path.links if path else _naming(snapshot, narrow.name, broad.name, broad.label)
    if found and all(map(is_shown, (narrow, *found), found)):
        return tuple(Step(link.headword, link.text, link.label) for link in found)
    own = [
        entry for end in (narrow, broad) for entry in lexicon.entries(snapshot, Place.HEADWORD, end.name, 1)
    ]
    return tuple(Step(entry.headword, entry.text, None) for entry in own)


def _naming(snapshot: Snapshot, narrow: str, broad: str, label: str) -> tuple[Link, ...]:
    named = mentions.named_by(snapshot, narrow, broad)
    if broad in named:
        return (named[broad]._replace(label=label),)
    stems = {last_stem(label)}
    for link in list(named.values())[:_MAX_INTERMEDIATES]:
        if may_name(snapshot, link.name, stems) and (
            last := mentions.named_by(snapshot, link.name, broad).get(broad)
        ):
            return link._replace(label=lexicon.label(snapshot, link.name)), last._replace(label=label)
    return ()
