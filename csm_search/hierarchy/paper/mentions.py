"""Links by the paper's models: between a headword and a term that its descriptions merely name."""

from collections.abc import Iterator

from csm_search.hierarchy import lexicon, links
from csm_search.hierarchy.links import Link
from csm_search.hierarchy.models import Model
from csm_search.hierarchy.paper.matrix import occurrences
from csm_search.hierarchy.reading.analysis import content_stems
from csm_search.store.descriptions import Place
from csm_search.store.snapshot import Snapshot
from csm_search.text.identity import term_words

_MAX_CANDIDATES = 200


def named_by(snapshot: Snapshot, name: str, asked: str = "") -> dict[str, Link]:
    """The headwords that a term's descriptions name, and the asked term if they name it."""
    found: dict[str, Link] = {}
    for entry in lexicon.entries(snapshot, Place.HEADWORD, name, _MAX_CANDIDATES):
        for other, _ in occurrences(entry.text):
            if other != name and (other == asked or lexicon.is_headword(snapshot, other)):
                found.setdefault(other, Link(other, "", 0.0, entry.headword, entry.text))
    return found


def neighbours(snapshot: Snapshot, model: Model, name: str, label: str, upward: bool) -> Iterator[Link]:
    """The headwords that the model puts directly above or below a term, surest first.

    A link must lead up to a term that is named more often, which rules out cycles.
    """
    candidates = _above(snapshot, name) if upward else _below(snapshot, name, label)
    own = _rank(snapshot, name)
    rising = [link for link in candidates if (_rank(snapshot, link.name) > own) == upward]
    if not rising:
        return iter(())
    signs, confidence = model.judge(snapshot, [(link.label, label) for link in rising])
    kept = [
        link._replace(score=score)
        for link, sign, score in zip(rising, signs.tolist(), confidence.tolist(), strict=True)
        if sign == (1 if upward else -1)
    ]
    return iter(sorted(kept, key=lambda link: (-link.score, link.name)))


def _above(snapshot: Snapshot, name: str) -> list[Link]:
    named = list(named_by(snapshot, name).values())[:_MAX_CANDIDATES]
    return [link._replace(label=lexicon.label(snapshot, link.name)) for link in named]


def _below(snapshot: Snapshot, name: str, label: str) -> list[Link]:
    naming = lexicon.entries(snapshot, Place.CLASS, name, _MAX_CANDIDATES)
    stems = content_stems(term_words(label))
    if rarest := min(stems, key=lambda stem: lexicon.count(snapshot, Place.WORD, stem), default=None):
        naming += lexicon.entries(snapshot, Place.WORD, rarest, _MAX_CANDIDATES)
    found = {
        other: Link(other, spelling, 0.0, entry.headword, entry.text)
        for entry in naming
        if any(term == name for term, _ in occurrences(entry.text))
        for other, spelling in entry.names
        if other != name
    }
    return list(found.values())


def _rank(snapshot: Snapshot, name: str) -> tuple[int, str]:
    named = lexicon.count(snapshot, Place.WORD, name)
    return max(named, links.uses(snapshot, name)) + lexicon.documents(snapshot, [name])[0], name
