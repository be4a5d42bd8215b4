"""Broader and narrower terms, and the tree around a term."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from csm_search.errors import InputError
from csm_search.hierarchy import lexicon, mentions, taxonomy
from csm_search.hierarchy.links import Link
from csm_search.hierarchy.models import Model
from csm_search.hierarchy.names import spellings_in
from csm_search.relations.curation import Curation
from csm_search.relations.query import term_key
from csm_search.store import descriptions
from csm_search.store.descriptions import ID_BYTES, Place
from csm_search.store.snapshot import Snapshot
from csm_search.text.identity import term_words
from csm_search.text.words import key_of

MAX_TREE_DEPTH = 20


@dataclass(frozen=True, slots=True)
class HierarchyTerm:
    term: str
    key: str
    score: float
    """From 0 to 1."""
    steps: int
    """1 for a direct link, more for one through other terms."""


@dataclass(frozen=True, slots=True)
class Tree:
    """The root has both sides. A node above it has only `broader`, and one below only `narrower`."""

    term: str
    score: float
    broader: tuple["Tree", ...] = ()
    narrower: tuple["Tree", ...] = ()


def broader(snapshot: Snapshot, term: str, limit: int, model: str) -> tuple[HierarchyTerm, ...]:
    """Best first. Over all terms, the answers form no cycle."""
    return _linked(snapshot, term, limit, Model(model), upward=True)


def narrower(snapshot: Snapshot, term: str, limit: int, model: str) -> tuple[HierarchyTerm, ...]:
    return _linked(snapshot, term, limit, Model(model), upward=False)


def tree(snapshot: Snapshot, term: str, depth: int, limit: int, model: str) -> Tree:
    """At most `limit` branches a node. A term appears once, as near the root as it can."""
    chosen = Model(model)
    _check(limit)
    if not isinstance(depth, int) or not 0 <= depth <= MAX_TREE_DEPTH:
        raise InputError(f"the depth must be a whole number from 0 to {MAX_TREE_DEPTH}, not {depth!r}")
    if (root := start(snapshot, term)) is None:
        return Tree(term, 1.0)
    is_shown, seen = unblocked(snapshot, root), {root.name}

    def side(upward: bool) -> tuple[Tree, ...]:
        branches: dict[str, list[Link]] = {}
        level = [root]
        for _ in range(depth):
            for node in level:
                new = (
                    link
                    for link in _neighbours(snapshot, chosen, node, upward)
                    if link.name not in seen and is_shown(node, link)
                )
                branches[node.name] = list(islice(new, limit))
                seen.update(link.name for link in branches[node.name])
            level = [link for node in level for link in branches[node.name]]
        return _grown(branches, root.name, upward)

    return Tree(root.label, 1.0, side(True), side(False))


def headwords(snapshot: Snapshot) -> tuple[str, ...]:
    """One spelling of each headword that is not blocked, sorted."""
    rows = descriptions.rows_from(snapshot.txn, Place.HEADWORD, "")
    spellings: dict[str, str] = {}
    for entry in descriptions.entries(
        snapshot.txn, b"".join(sorted({bytes(ids[:ID_BYTES]) for _, ids in rows}))
    ):
        for name, spelling in entry.names:
            spellings.setdefault(name, spelling)
    curation = Curation(snapshot, [])
    return tuple(
        sorted(
            spelling for spelling in spellings.values() if not curation.blocks(term_key(snapshot, spelling))
        )
    )


def start(snapshot: Snapshot, term: str) -> Link | None:
    """The asked term as a link's end. None if it is blocked or holds no word."""
    curation = Curation(snapshot, [])
    if curation.blocks(term_key(snapshot, term)) or not (found := term_words(term)):
        return None
    # A heading typed as the glossary has it, such as 確定申告（かくていしんこく）, stands for its first name.
    if (label := spellings_in(term)[0]) == term.strip():
        return Link(key_of(found), label, 1.0)
    if not (first := term_words(label)) or lexicon.count(snapshot, Place.HEADWORD, key_of(found)):
        label, first = term.strip(), found
    return None if curation.blocks(term_key(snapshot, label)) else Link(key_of(first), label, 1.0)


def unblocked(snapshot: Snapshot, root: Link) -> taxonomy.Passable:
    """A link is hidden by a block of its far end: everywhere, with its near end, or with the asked term."""
    asked = Curation(snapshot, [term_key(snapshot, root.label)])

    def is_shown(node: Link, link: Link) -> bool:
        key = term_key(snapshot, link.label)
        return not asked.blocks(key) and not Curation(snapshot, [term_key(snapshot, node.label)]).blocks(key)

    return is_shown


def _linked(
    snapshot: Snapshot, term: str, limit: int, model: Model, upward: bool
) -> tuple[HierarchyTerm, ...]:
    _check(limit)
    if (root := start(snapshot, term)) is None:
        return ()
    is_shown = unblocked(snapshot, root)
    if model.name == "default":
        paths = taxonomy.walk(snapshot, root, upward, is_shown)
    else:
        direct = _neighbours(snapshot, model, root, upward)
        paths = (taxonomy.Path(link.score, (link,)) for link in direct if is_shown(root, link))
    return tuple(
        HierarchyTerm(links[-1].label, term_key(snapshot, links[-1].label), round(score, 6), len(links))
        for score, links in islice(paths, limit)
    )


def _check(limit: int) -> None:
    if not isinstance(limit, int) or not 0 <= limit < 1 << 62:
        raise InputError(f"the limit must be a whole number, 0 or more, not {limit!r}")


def _neighbours(snapshot: Snapshot, model: Model, node: Link, upward: bool) -> Iterator[Link]:
    if model.name == "default":
        return taxonomy.neighbours(snapshot, node.name, upward)
    return mentions.neighbours(snapshot, model, node.name, node.label, upward)


def _grown(branches: dict[str, list[Link]], name: str, upward: bool) -> tuple[Tree, ...]:
    nodes = []
    for link in branches.get(name, ()):
        further = _grown(branches, link.name, upward)
        nodes.append(
            Tree(link.label, round(link.score, 6), further if upward else (), () if upward else further)
        )
    return tuple(nodes)
