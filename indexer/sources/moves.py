"""Find the paths again after the index has moved: with its project, as a copy, or alone."""

import os
from collections.abc import Sequence

from csm_search.documents import Problem
from indexer.sources.fingerprints import size_of
from indexer.sources.paths import below, lineage, within
from indexer.sources.roots import Root, Roots


def find_roots(roots: Roots, named: Sequence[str] = (), *, force: bool = False) -> None:
    """Settle each root that the index's move has put in doubt, if exactly one place holds its files.

    Paths that the user has `named` come first, and with `force` need not hold the files.
    """
    # A root goes where the outermost one around it goes.
    by_former = {root.former: root for root in roots if root.former}
    groups: dict[str, list[Root]] = {}
    for root in roots:
        if tops := [folder for folder in lineage(root.former) if folder in by_former]:
            groups.setdefault(tops[-1], []).append(root)
    indexed = _indexed(roots, groups) if groups else {}
    for top, group in groups.items():
        root, sizes = by_former[top], indexed[top]
        # A folder that still has an index in this one's place is the original of a copy.
        copied = os.path.isdir(os.path.normpath(f"{root.former}/{os.path.relpath(roots.home, root.path)}"))
        expected = [os.path.realpath(path) for path in (root.path, root.former)]
        chosen = [path for path in named if os.path.realpath(path) in expected and os.path.exists(path)]
        places = [path for path in chosen if force or _holds(path, sizes, roots.home)] or [
            path
            for path in ([root.path] if copied else [root.path, root.former])
            if _holds(path, sizes, roots.home)
        ]
        if len(set(map(os.path.realpath, places))) == 1:
            place = root.path if os.path.realpath(places[0]) == expected[0] else root.former
            for inner in group:
                inner.path, inner.former = place + inner.former[len(top) :], ""
    roots.arrange()


def lost(root: Root) -> Problem:
    return Problem(
        root.name or ".",
        f"was indexed at {root.former}, and the index has moved since. It cannot tell whether to read that "
        f"or {root.path}, so it reads neither. Name the right one, with `sync PATH --force`; "
        f"or drop it, with `remove {root.name or root.path}`",
    )


def _indexed(roots: Roots, groups: dict[str, list[Root]]) -> dict[str, dict[str, int | None]]:
    """For each group, the size of each file that was indexed, by its path from the group's top."""
    tops = {root.name: top for top, group in groups.items() for root in group}
    sizes: dict[str, dict[str, int | None]] = {top: {} for top in groups}
    for name, state in roots.known.items():
        if (owner := roots.owner(name)) and (top := tops.get(owner.name)):
            path = os.path.normpath(f"./{below(owner.former, top)}/{name[len(owner.name) :]}")
            sizes[top][path] = size_of(state)
    return sizes


def _holds(place: str, sizes: dict[str, int | None], home: str) -> bool:
    """Whether at least half of the files are there."""
    paths = {name: os.path.normpath(f"{place}/{name}") for name in sizes}
    there = {name: os.path.getsize(path) for name, path in paths.items() if os.path.exists(path)}
    if not os.path.exists(place) or 2 * len(there) < len(sizes):
        return False
    if not within(home, os.path.realpath(place)) or there.items() & sizes.items():
        return True
    # Wherever an index is put, some folder is around it, and that may well have an index.md of its own.
    tops = {name.partition("/")[0] for name in sizes}
    return all(name in tops or name.startswith(".") for name in os.listdir(place))
