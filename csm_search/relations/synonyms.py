"""Other names for the same thing: the owner's, and those that the documents show."""

import re
from dataclasses import dataclass

from csm_search.relations import learning
from csm_search.relations.learning import MIN_DOCUMENTS, Kind, Link
from csm_search.relations.query import read
from csm_search.relations.rulebook import rulebook
from csm_search.store import vocabulary
from csm_search.store.cache import remembered
from csm_search.store.snapshot import Snapshot
from csm_search.store.statements import stated
from csm_search.text.brackets import NAMES
from csm_search.text.identity import term_words
from csm_search.text.japanese import HIRAGANA

_OWNERS = Link("owner", 0, "the owner's rule")


@dataclass(frozen=True, slots=True)
class Synonym:
    term: str
    kind: Kind
    documents: int
    """How many show it."""
    evidence: str


@dataclass(frozen=True, slots=True)
class SynonymGroup:
    terms: tuple[str, ...]
    """Every two are synonyms. The commonest comes first."""
    kinds: tuple[Kind, ...]


def _link(snapshot: Snapshot, key: str, other: str) -> Link | None:
    book = rulebook(snapshot)
    found = _OWNERS if other in book.paired("synonym", key) else learning.link(snapshot, key, other)
    return (
        None
        if not found or book.hides(key) or book.hides(other) or other in book.paired("block", key)
        else found
    )


def are_synonyms(snapshot: Snapshot, key: str, other: str) -> bool:
    return _link(snapshot, key, other) is not None


@remembered(10_000)
def _links(snapshot: Snapshot, key: str) -> dict[str, Link]:
    """The owner's first, and then by their evidence."""
    others = learning.candidates(snapshot, key).union(rulebook(snapshot).paired("synonym", key))
    found = [(other, link) for other in others if (link := _link(snapshot, key, other))]
    return dict(sorted(found, key=lambda pair: (pair[1] is not _OWNERS, -pair[1].documents, pair[0])))


def synonym_keys(snapshot: Snapshot, key: str) -> tuple[str, ...]:
    return tuple(_links(snapshot, key)) if key else ()


def _label(snapshot: Snapshot, key: str) -> str:
    book = rulebook(snapshot)
    if partners := book.paired("synonym", key):
        return book.paired("synonym", min(partners))[key]
    return learning.spelling(snapshot, key)


def _spellings(snapshot: Snapshot, key: str) -> list[str]:
    """Those of one term that a search engine would take for different words: サーバー and サーバ."""
    if rulebook(snapshot).hides(key) or snapshot.holding([key])[0] < MIN_DOCUMENTS:
        return []
    distinct: dict[tuple[str, ...], str] = {}
    for spelling in snapshot.spellings(key):
        found = [word for word in term_words(spelling) if word.key]
        # Case and plurals are the engine's to fold. A compound's spellings follow from those of its words.
        shape = tuple(
            re.sub("(?:ies|y|e?s|e)$", "", word.spelling.lower()) if word.latin else word.surface
            for word in found
        )
        if not (HIRAGANA.fullmatch(spelling) and len(spelling) < 3):
            distinct.setdefault(shape, spelling)
    return list(distinct.values()) if any(len(shape) == 1 for shape in distinct) else []


def synonyms(snapshot: Snapshot, text: str) -> tuple[Synonym, ...]:
    query = read(snapshot, text, as_term=True)
    if not (query.key and _links(snapshot, query.key)):
        query = read(snapshot, text)
    if not (key := query.key):
        return ()
    found = [Synonym(_label(snapshot, other), *link) for other, link in _links(snapshot, key).items()]
    spellings = _spellings(snapshot, key)
    found += [
        Synonym(spelling, "spelling", snapshot.holding([key])[0], "the index counts them as one term")
        for spelling in (spellings if len(spellings) > 1 else ())
        if spelling.lower() != query.text.lower()
    ]
    return tuple(found)


def synonym_groups(snapshot: Snapshot) -> tuple[SynonymGroup, ...]:
    terms = filter(vocabulary.is_term, snapshot.keys(snapshot.frequent(MIN_DOCUMENTS)[0]))
    keys = {
        *terms,
        *(statement.first for statement in stated(snapshot, NAMES)),
        *rulebook(snapshot).keys("synonym"),
    }
    held = dict(zip(keys, snapshot.holding(keys), strict=True))
    ordered = sorted(keys, key=lambda key: (-held[key], key))
    links = {key: _links(snapshot, key) for key in ordered}
    groups, grouped = [], set()
    for key in ordered:
        # A synonym of a synonym may be none: an acronym with two meanings is in two groups.
        for other in links[key]:
            if (key, other) not in grouped:
                members = [key, other]
                members += (new for new in links[key] if all(new in links[old] for old in members))
                grouped |= {(one, two) for one in members for two in members}
                groups.append(_group(snapshot, members, {links[key][new].kind for new in members[1:]}))
        if not links[key] and len(_spellings(snapshot, key)) > 1:
            groups.append(_group(snapshot, [key], set()))
    return tuple(groups)


def _group(snapshot: Snapshot, keys: list[str], kinds: set[Kind]) -> SynonymGroup:
    terms = []
    for key in keys:
        spellings = _spellings(snapshot, key)
        terms += spellings if len(spellings) > 1 else [_label(snapshot, key)]
    return SynonymGroup(
        tuple(terms), tuple(sorted(kinds | ({"spelling"} if len(terms) > len(keys) else set())))
    )
