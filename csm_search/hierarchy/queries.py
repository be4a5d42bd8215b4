"""Broader and narrower terms, and the tree around a term."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from csm_search.hierarchy import lexicon, taxonomy
from csm_search.hierarchy.links import Link
from csm_search.hierarchy.models import Model
from csm_search.hierarchy.paper import mentions
from csm_search.hierarchy.reading.names import spellings_in
from csm_search.limits import check_count
from csm_search.relations.curation import Curation
from csm_search.relations.query import term_key
from csm_search.store.snapshot import Snapshot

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


def broader(
    snapshot: Snapshot, term: str, limit: int, model: str, min_score: float = 0.0
) -> tuple[HierarchyTerm, ...]:
    """Best first. Over all terms, the answers form no cycle."""
    return _linked(snapshot, term, limit, Model(model), min_score, upward=True)


def narrower(
    snapshot: Snapshot, term: str, limit: int, model: str, min_score: float = 0.0
) -> tuple[HierarchyTerm, ...]:
    return _linked(snapshot, term, limit, Model(model), min_score, upward=False)


def tree(snapshot: Snapshot, term: str, depth: int, limit: int, model: str) -> Tree:
    """At most `limit` branches a node. A term appears once, as near the root as it can."""
    chosen = Model(model)
    check_count("limit", limit)
    check_count("depth", depth, most=MAX_TREE_DEPTH)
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
    spellings = {
        name: spelling for entry in lexicon.one_each(snapshot)[::-1] for name, spelling in entry.names
    }
    curation = Curation(snapshot, [])
    return tuple(sorted(spelling for name, spelling in spellings.items() if not curation.blocks(name)))


def start(snapshot: Snapshot, term: str) -> Link | None:
    """The asked term as a link's end. None if it is blocked or holds no word."""
    curation, key = Curation(snapshot, []), term_key(snapshot, term)
    if not key or curation.blocks(key):
        return None
    # A heading typed as the glossary has it, such as 確定申告（かくていしんこく）, stands for its first name.
    label = spellings_in(term)[0]
    if not (first := term_key(snapshot, label)) or lexicon.is_headword(snapshot, key):
        return Link(key, term.strip(), 1.0)
    return None if curation.blocks(first) else Link(first, label, 1.0)


def unblocked(snapshot: Snapshot, root: Link) -> taxonomy.Passable:
    """A link is hidden by a block of its far end: everywhere, with its near end, or with the asked term."""

    def is_shown(node: Link, link: Link) -> bool:
        curation = Curation(snapshot, [root.name, node.name])
        return not curation.blocks(link.name) and not curation.blocks(term_key(snapshot, link.label))

    return is_shown


def _linked(
    snapshot: Snapshot, term: str, limit: int, model: Model, min_score: float, upward: bool
) -> tuple[HierarchyTerm, ...]:
    check_count("limit", limit)
    if (root := start(snapshot, term)) is None:
        return ()
    is_shown = unblocked(snapshot, root)
    if model.name == "default":
        reach = taxonomy.SHOWN._replace(min_score=max(min_score, taxonomy.SHOWN.min_score))
        paths = taxonomy.walk(snapshot, root, upward, is_shown, reach)
    else:
        direct = _neighbours(snapshot, model, root, upward)
        paths = (taxonomy.Path(link.score, (link,)) for link in direct if is_shown(root, link))
    return tuple(
        HierarchyTerm(links[-1].label, links[-1].name, round(score, 6), len(links))
        for score, links in islice(paths, limit)
    )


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
