"""Work out what a command's paths hold now, and which indexed files are no longer among it."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from csm_search.documents import Problem
from csm_search.formats.sites.site import DATED_NAME
from indexer.sources.moves import find_roots, lost
from indexer.sources.options import for_path
from indexer.sources.paths import lineage, within
from indexer.sources.roots import Roots
from indexer.syncing.doubts import note_guarded, renamed, swapped
from indexer.syncing.walking import Walk


class Survey:
    """Remembers the paths and their options, and walks them. With no paths, it takes all earlier ones."""

    def __init__(
        self, roots: Roots, paths: Sequence[str], options: Mapping[str, Any], *, prune: bool, force: bool
    ) -> None:
        self._roots = roots
        self.problems: list[Problem] = []
        self.given: dict[str, str] = {}
        """Each path that can be read, as the user typed it, by its location."""
        self._admit(paths, options, force)
        self.walk = Walk(roots, self.given)
        self.problems += self.walk.problems + self.walk.sites.problems
        self._absent = {name: roots.locate(name) for name in roots.known if name not in self.walk.files}
        # Only where all is as expected does a missing file mean a deleted one.
        sure = [at for at in self.given if not (prune and self._refuse_empty(at))]
        files = list(self.walk.files.values())
        doubts = (
            [] if force else [*renamed(roots, files, self.given, options), *swapped(roots, files, self.given)]
        )
        for problem, waiting in doubts:
            self.problems.append(problem)
            for file in waiting:
                self.walk.files.pop(file.name, None)
        self._sure = set(sure) if prune and not doubts else set()
        note_guarded(roots, set(sure) if force else self._sure)
        roots.save()

    def missing_files(self) -> tuple[list[str], list[str]]:
        """The indexed files to remove, and those that are not there but are kept."""
        removed: list[str] = []
        kept: list[str] = []
        for name, location in self._absent.items():
            folders = {folder or "/" for folder in lineage(location)}
            if not location or folders & self.walk.unreadable or folders.isdisjoint(self.given):
                continue
            (removed if folders & self._sure or folders & self.walk.barred else kept).append(name)
        return removed, kept

    def _admit(self, paths: Sequence[str], options: Mapping[str, Any], force: bool) -> None:
        roots = self._roots
        find_roots(roots, paths, force=force)
        unfound = [root for root in roots if root.old_path]
        for path in paths or [os.path.relpath(root.path) for root in roots.outermost()]:
            location = os.path.realpath(path)
            # Under another name, a root's folder would be read without the root's options.
            doubted = [it for it in unfound if any(within(location, at) for at in (it.location, it.old_path))]
            if doubted:
                self.problems.append(lost(doubted[0]))
            elif not os.path.exists(path):
                self.problems.append(Problem(path, "no such file or folder"))
            else:
                self.problems += [lost(root) for root in unfound if within(root.location, location)]
                # Links are kept, unless a `..` after one makes the absolute path lead elsewhere.
                absolute = os.path.abspath(path)
                kept = absolute if os.path.realpath(absolute) == location else location
                roots.admit(kept, for_path(options, kept, several=len(paths) > 1))
                self.given[location] = path
        roots.arrange()

    def _refuse_empty(self, location: str) -> bool:
        """A failed build or export must not empty the index."""
        found = location not in self.walk.empty
        if os.path.isdir(location):
            absent = [] if found else [at for at in self._absent.values() if within(at, location)]
            had = set(map(os.path.basename, absent))
            empty = bool(had) and not _withdrawn(had, location)
        elif empty := found and os.path.getsize(location) == 0:
            self.walk.files = {name: it for name, it in self.walk.files.items() if it.location != location}
        if empty:
            cause = "has nothing to index, so nothing was removed. To remove its documents, use `remove`"
            self.problems.append(Problem(self.given[location], cause))
        return empty


def _withdrawn(names: set[str], location: str) -> bool:
    """Whether one of a folder's files has moved to where it stays out, which shows that no build failed."""
    folders = [location, *(f"{above}/_drafts" for above in lineage(location))]
    found = {_undated(name) for folder in folders for *_, files in os.walk(folder) for name in files}
    return not found.isdisjoint(map(_undated, names))


def _undated(name: str) -> str:
    """A post loses the date in its name when it becomes a draft."""
    return dated[2] if (dated := DATED_NAME.match(name)) else name
