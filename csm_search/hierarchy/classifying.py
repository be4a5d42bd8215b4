"""The relation of a pair, with the descriptions behind it."""

from dataclasses import dataclass
from typing import Literal

from csm_search.hierarchy import lexicon, mentions, taxonomy
from csm_search.hierarchy.association import association
from csm_search.hierarchy.links import Link
from csm_search.hierarchy.matrix import last_stem, may_name
from csm_search.hierarchy.models import Model
from csm_search.hierarchy.names import label_of, name_of
from csm_search.relations.curation import Curation
from csm_search.relations.query import pattern, query_words, term_key, topic_keys
from csm_search.store.descriptions import Place
from csm_search.store.snapshot import Snapshot
from csm_search.text.words import trimmed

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
    one, other = (trimmed(query_words(text)) for text in (first, second))
    if not one or not other:
        return Classification("unrelated", 1.0)
    keys = term_key(snapshot, first), term_key(snapshot, second)
    curation = Curation(snapshot, [keys[0]])
    if any(map(curation.blocks, keys)):
        return Classification("unrelated", 1.0)
    if name_of(one) == name_of(other):
        return Classification("related", 1.0)
    signs, confidences = chosen.judge(snapshot, [(label_of(one), label_of(other))])
    confidence = round(float(confidences[0]), 6)
    if signs[0]:
        broad, narrow = (one, other) if signs[0] > 0 else (other, one)
        chain = _chain(snapshot, name_of(narrow), name_of(broad), label_of(broad), curation)
        return Classification("broader" if signs[0] > 0 else "narrower", confidence, chain)
    if keys[1] in curation.pinned:
        return Classification("related", 1.0)
    if strength := association(
        snapshot, *(pattern(snapshot, topic_keys(snapshot, t)) for t in (first, second))
    ):
        return Classification("related", round(strength, 6))
    return Classification("unrelated", confidence)


def _chain(snapshot: Snapshot, narrow: str, broad: str, label: str, curation: Curation) -> tuple[Step, ...]:
    """Stated links if there are any, else descriptions that name the next term, else one of each term."""
    path = taxonomy.chain(snapshot, narrow, broad)
    found = path.links if path else _naming(snapshot, narrow, broad, label)
    if found and not any(curation.blocks(term_key(snapshot, link.label)) for link in found):
        return tuple(Step(link.headword, link.text, link.label) for link in found)
    own = [entry for name in (narrow, broad) for entry in lexicon.entries(snapshot, Place.HEADWORD, name, 1)]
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
