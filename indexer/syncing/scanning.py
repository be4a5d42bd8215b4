"""Work out what a command's paths hold now, and which indexed files are no longer among it."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from csm_search.documents import Problem
from indexer.sources.moves import find_roots, lost
from indexer.sources.options import for_path
from indexer.sources.paths import lineage, within
from indexer.sources.roots import Roots
from indexer.syncing.refusals import emptied, remember_restricted, renamed, swapped
from indexer.syncing.walking import Walk


class Scan:
    """Remembers the paths and their options, and walks them. With no paths, it takes all earlier ones."""

    def __init__(
        self, roots: Roots, paths: Sequence[str], options: Mapping[str, Any], *, prune: bool, force: bool
    ) -> None:
        self.problems: list[Problem] = []
        given = self._admit(roots, paths, options, force)
        self.walk = walk = Walk(roots, given)
        self.problems += walk.problems + walk.sites.problems
        missing = {name: roots.locate(name) for name in roots.known if name not in walk.files}

        empty = {at for at in given if prune and emptied(at, walk, missing.values())}
        cause = "has nothing to index, so nothing was removed. To remove its documents, use `remove`"
        self.problems += [Problem(path, cause) for at, path in given.items() if at in empty]
        files = [file for file in walk.files.values() if file.location not in empty]
        refused = [] if force else [*renamed(roots, files, given, options), *swapped(roots, files, given)]
        self.problems += [problem for problem, _ in refused]
        held_back = {file.name for _, unread in refused for file in unread}
        walk.files = {file.name: file for file in files if file.name not in held_back}

        # Only below these locations does a missing file mean a deleted one.
        trusted = given.keys() - empty if prune and not refused else set()
        remember_restricted(roots, given.keys() - empty if force else trusted)
        roots.save()

        self.to_remove: list[str] = []
        """The indexed files that have been deleted, or now stay out."""
        self.kept: list[str] = []
        """The other indexed files that are missing from the paths."""
        for name, location in missing.items():
            folders = {folder or "/" for folder in lineage(location)}
            if location and folders & given.keys() and not folders & walk.unreadable:
                (self.to_remove if folders & trusted or folders & walk.left_out else self.kept).append(name)

    def _admit(
        self, roots: Roots, paths: Sequence[str], options: Mapping[str, Any], force: bool
    ) -> dict[str, str]:
        """Each path that can be read, as the user typed it, by its location."""
        find_roots(roots, paths, force=force)
        given, unfound = {}, [root for root in roots if root.old_path]
        for path in paths or [os.path.relpath(root.path) for root in roots.outermost()]:
            location = os.path.realpath(path)
            # Under another name, a root's folder would be read without the root's options.
            around = [it for it in unfound if within(location, it.location) or within(location, it.old_path)]
            if around:
                self.problems.append(lost(around[0]))
            elif not os.path.exists(path):
                self.problems.append(Problem(path, "no such file or folder"))
            else:
                self.problems += [lost(root) for root in unfound if within(root.location, location)]
                # Links are kept, unless a `..` after one makes the absolute path lead elsewhere.
                absolute = os.path.abspath(path)
                kept = absolute if os.path.realpath(absolute) == location else location
                roots.admit(kept, for_path(options, kept, several=len(paths) > 1))
                given[location] = path
        roots.arrange()
        return given
