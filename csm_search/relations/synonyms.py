"""Other names for the same thing: the owner's, and those that the documents show."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import combinations, permutations

from csm_search.relations import synonym_evidence
from csm_search.relations.query import read
from csm_search.relations.rulebook import rulebook
from csm_search.relations.synonym_evidence import MIN_DOCUMENTS, Link, SynonymKind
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
    kind: SynonymKind
    documents: int
    """How many documents give the evidence."""
    evidence: str


@dataclass(frozen=True, slots=True)
class SynonymGroup:
    terms: tuple[str, ...]
    """Every two are synonyms. The commonest comes first."""
    kinds: tuple[SynonymKind, ...]


def _links(snapshot: Snapshot, key: str, others: Collection[str]) -> dict[str, Link]:
    """Those of `others` that are synonyms of a key, once the owner's rules are applied."""
    book = rulebook(snapshot)
    found = synonym_evidence.links(snapshot, key, others)
    found.update((other, _OWNERS) for other in book.paired("synonym", key) if other in others)
    if not found or book.hides(key):
        return {}
    blocked = book.paired("block", key)
    return {other: link for other, link in found.items() if not (book.hides(other) or other in blocked)}


def has_synonym(snapshot: Snapshot, key: str, others: Collection[str]) -> bool:
    return bool(others and _links(snapshot, key, others))


def is_same_word(snapshot: Snapshot, key: str, other: str) -> bool:
    """Whether two terms differ only in script or spelling: グーグル and Google."""
    link = synonym_evidence.links(snapshot, key, [other]).get(other)
    return link is not None and link.kind in ("loanword", "spelling")


@remembered(10_000)
def _all_links(snapshot: Snapshot, key: str) -> dict[str, Link]:
    """All of a key's synonyms: the owner's first, and then those that most documents show."""
    others = synonym_evidence.candidates(snapshot, key).union(rulebook(snapshot).paired("synonym", key))
    found = _links(snapshot, key, others).items()
    return dict(sorted(found, key=lambda pair: (pair[1] is not _OWNERS, -pair[1].documents, pair[0])))


def synonym_keys(snapshot: Snapshot, key: str) -> tuple[str, ...]:
    return tuple(_all_links(snapshot, key)) if key else ()


def _label(snapshot: Snapshot, key: str) -> str:
    """The owner's spelling if a synonym rule names the key, and otherwise the corpus's."""
    book = rulebook(snapshot)
    if partners := book.paired("synonym", key):
        return book.paired("synonym", min(partners))[key]
    return synonym_evidence.spelling(snapshot, key)


def _spellings(snapshot: Snapshot, key: str) -> list[str]:
    """The spellings of one term that a search engine would take for different words: サーバー, サーバ."""
    if snapshot.term(key) is None or len(spellings := snapshot.spellings(key)) == 1:
        return []
    hides = rulebook(snapshot).hides
    if hides(key) or snapshot.holding([key])[0] < MIN_DOCUMENTS:
        return []
    # Out of its sentence a spelling may have another key, and a rule of its own.
    return other_spellings([spelling for spelling in spellings if not hides(term_key(spelling))])


def synonyms(snapshot: Snapshot, text: str) -> tuple[Synonym, ...]:
    query = read(snapshot, text, as_term=True)
    if not (query.key and _all_links(snapshot, query.key)):
        query = read(snapshot, text)
    if not (key := query.key):
        return ()
    found = [Synonym(_label(snapshot, other), *link) for other, link in _all_links(snapshot, key).items()]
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
        candidates = synonym_evidence.one_way_candidates(snapshot, key).union(book.paired("synonym", key))
        for other, link in _links(snapshot, key, candidates & keys).items():
            links[key][other] = links[other][key] = link
    rank = {key: (-held, key) for key, held in zip(keys, snapshot.holding(keys), strict=True)}
    groups = []
    grouped: set[tuple[str, str]] = set()
    for key in sorted(keys, key=rank.__getitem__):
        others = sorted(links[key], key=rank.__getitem__)
        # Synonymy is not transitive, so a group is a clique: an acronym with two meanings is in two.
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


def _group(snapshot: Snapshot, keys: list[str], kinds: set[SynonymKind]) -> SynonymGroup:
    terms = []
    for key in keys:
        label = _label(snapshot, key)
        spellings = _spellings(snapshot, key)
        terms += spellings if label.lower() in map(str.lower, spellings) else [label, *spellings]
    if len(terms) > len(keys):
        kinds = kinds | {"spelling"}
    return SynonymGroup(tuple(terms), tuple(sorted(kinds)))
