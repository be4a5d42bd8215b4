"""Find the paths again after the index has moved: with its project, as a copy, or alone."""

import os
from collections.abc import Sequence

from csm_search.documents import Problem
from indexer.sources.fingerprints import size_of
from indexer.sources.paths import as_path, lineage, within
from indexer.sources.roots import Root, Roots


def find_roots(roots: Roots, named: Sequence[str] = (), *, force: bool = False) -> None:
    """After a move, give each root its old path or its new one, if exactly one of them holds its files.

    Paths that the user has `named` come first, and with `force` need not hold the files.
    """
    moved = {root.old_path: root for root in roots if root.old_path}
    for old_path, root in moved.items():
        if any(folder in moved for folder in lineage(os.path.dirname(old_path))):
            continue  # It goes where the outermost root around it goes.
        group = [inner for inner in roots if within(inner.old_path, old_path)]
        if place := _new_path(root, _sizes(roots, group, old_path), roots.home, named, force):
            for inner in group:
                inner.path, inner.old_path = place + inner.old_path[len(old_path) :], ""
    roots.arrange()


def _new_path(root: Root, sizes: dict[str, int | None], home: str, named: Sequence[str], force: bool) -> str:
    """The root's new path or its old one. Empty if both may be right, or neither."""
    either = {os.path.realpath(path): path for path in (root.old_path, root.path)}
    chosen = {either[at] for at in map(os.path.realpath, named) if at in either and os.path.exists(at)}
    # If the old place still has an index, this one is a copy, and must not read the original's files.
    copied = os.path.isdir(os.path.normpath(f"{root.old_path}/{os.path.relpath(home, root.path)}"))
    fitting = [path for path in chosen if force or _holds(path, sizes, home)] or [
        path for path in ([root.path] if copied else either.values()) if _holds(path, sizes, home)
    ]
    return fitting[0] if len(fitting) == 1 else ""


def lost(root: Root) -> Problem:
    return Problem(
        root.name or ".",
        f"was indexed at {root.old_path}, and the index has moved since. It cannot tell whether to read that "
        f"or {root.path}, so it reads neither. Name the right one, with `sync PATH --force`; "
        f"or drop it, with `remove {root.name or root.path}`",
    )


def _sizes(roots: Roots, group: list[Root], top: str) -> dict[str, int | None]:
    """The size of each file that was indexed in some roots, by its path from the outermost's old path."""
    names = {root.name for root in group}
    return {
        os.path.normpath(f"./{owner.old_path[len(top) :]}/{as_path(name[len(owner.name) :])}"): size_of(state)
        for name, state in roots.known.items()
        if (owner := roots.owner(name)) and owner.name in names
    }


def _holds(place: str, sizes: dict[str, int | None], home: str) -> bool:
    """Whether at least half of the files are there."""
    paths = {name: os.path.normpath(f"{place}/{name}") for name in sizes}
    there = {name: os.path.getsize(path) for name, path in paths.items() if os.path.exists(path)}
    if not os.path.exists(place) or 2 * len(there) < len(sizes):
        return False
    if not within(home, os.path.realpath(place)) or there.items() & sizes.items():
        return True
    # The place is merely the folder around the index, and names such as index.md match by chance.
    # So it must hold nothing else.
    tops = {name.partition("/")[0] for name in sizes}
    return all(name in tops or name.startswith(".") for name in os.listdir(place))
