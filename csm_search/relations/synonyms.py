"""Other names for the same thing: the owner's, and those that the documents show."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, permutations

from csm_search.relations import learning
from csm_search.relations.learning import MIN_DOCUMENTS, Kind, Link
from csm_search.relations.query import read
from csm_search.relations.rulebook import rulebook
from csm_search.store import vocabulary
from csm_search.store.cache import remembered
from csm_search.store.snapshot import Snapshot
from csm_search.store.statements import stated
from csm_search.text.brackets import NAMES
from csm_search.text.identity import term_key
from csm_search.text.spellings import other_spellings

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


def has_synonym(snapshot: Snapshot, key: str, others: Sequence[str]) -> bool:
    owners = rulebook(snapshot).paired("synonym", key)
    likely = [other for other in others if other in owners] + learning.likely(snapshot, key, others)
    return any(_link(snapshot, key, other) for other in likely)


def is_same_word(snapshot: Snapshot, key: str, other: str) -> bool:
    """In another script or spelling: グーグル and Google."""
    found = learning.link(snapshot, key, other) if learning.likely(snapshot, key, [other]) else None
    return found is not None and found.kind in ("loanword", "spelling")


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
    if snapshot.term(key) is None or len(spellings := snapshot.spellings(key)) == 1:
        return []
    hides = rulebook(snapshot).hides
    if hides(key) or snapshot.holding([key])[0] < MIN_DOCUMENTS:
        return []
    # Out of its sentence a spelling may have another key, and a rule of its own.
    return other_spellings([spelling for spelling in spellings if not hides(term_key(spelling))])


def synonyms(snapshot: Snapshot, text: str) -> tuple[Synonym, ...]:
    query = read(snapshot, text, as_term=True)
    if not (query.key and _links(snapshot, query.key)):
        query = read(snapshot, text)
    if not (key := query.key):
        return ()
    found = [Synonym(_label(snapshot, other), *link) for other, link in _links(snapshot, key).items()]
    found += [
        Synonym(spelling, "spelling", snapshot.holding([key])[0], "the index counts them as one term")
        for spelling in _spellings(snapshot, key)
        if spelling.lower() != query.text.lower()
    ]
    return tuple(found)


def synonym_groups(snapshot: Snapshot) -> tuple[SynonymGroup, ...]:
    book = rulebook(snapshot)
    keys = set(filter(vocabulary.is_term, snapshot.keys(snapshot.frequent(MIN_DOCUMENTS)[0])))
    keys.update((statement.first for statement in stated(snapshot, NAMES)), book.keys("synonym"))
    links: dict[str, dict[str, Link]] = {key: {} for key in keys}
    for key in keys:
        for other in learning.one_way_candidates(snapshot, key).union(book.paired("synonym", key)) & keys:
            if link := _link(snapshot, key, other):
                links[key][other] = links[other][key] = link
    rank = {key: (-held, key) for key, held in zip(keys, snapshot.holding(keys), strict=True)}
    groups = []
    grouped: set[tuple[str, str]] = set()
    for key in sorted(keys, key=rank.__getitem__):
        others = sorted(links[key], key=rank.__getitem__)
        # A synonym of a synonym may be none: an acronym with two meanings is in two groups.
        for other in others:
            if (key, other) not in grouped:
                members = [key, other]
                members += (new for new in others if all(new in links[old] for old in members))
                grouped.update(permutations(members, 2))
                kinds = {links[one][two].kind for one, two in combinations(members, 2)}
                groups.append(_group(snapshot, sorted(members, key=rank.__getitem__), kinds))
        if not others and _spellings(snapshot, key):
            groups.append(_group(snapshot, [key], set()))
    return tuple(groups)


def _group(snapshot: Snapshot, keys: list[str], kinds: set[Kind]) -> SynonymGroup:
    terms = []
    for key in keys:
        label = _label(snapshot, key)
        spellings = _spellings(snapshot, key)
        terms += spellings if label.lower() in map(str.lower, spellings) else [label, *spellings]
    if len(terms) > len(keys):
        kinds = kinds | {"spelling"}
    return SynonymGroup(tuple(terms), tuple(sorted(kinds)))
