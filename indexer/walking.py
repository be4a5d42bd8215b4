"""Find the files to read, and note what stays out and why."""

import os
import stat
from operator import attrgetter
from typing import NamedTuple

from csm_search.documents import Problem
from csm_search.formats.generators.site import MACHINERY
from csm_search.formats.names import MAX_PAGE_BYTES, format_of
from csm_search.formats.options import ReadOptions
from csm_search.formats.sites import BROKEN_SITE, Place, Sites
from indexer.fingerprints import fingerprint
from indexer.paths import spelt, within
from indexer.roots import Roots
from indexer.rules import Rules

# What site generators and package managers put among the pages.
_MACHINERY = frozenset(
    {"node_modules", "_sources", "_static", "robots.txt", "genindex.html", "py-modindex.html"}
)


class File(NamedTuple):
    name: str
    location: str
    kind: str
    size: int
    fingerprint: str
    options: ReadOptions
    place: Place

    @property
    def is_page(self) -> bool:
        return self.kind in MAX_PAGE_BYTES


class Walk:
    """The files at or below some locations, each once."""

    def __init__(self, roots: Roots) -> None:
        self.files: dict[str, File] = {}
        self.skipped: dict[str, str] = {}
        """The reason for each name that stays out."""
        self.barred: set[str] = set()
        """The `spelt` locations of what must not be in the index."""
        self.unreadable = {spelt(root.location) for root in roots if root.former}
        """The `spelt` locations of which nothing is known."""
        self.problems: list[Problem] = []
        self.sites = Sites()
        self._roots = roots
        self._reached: set[str] = set()
        self._found = 0

    def visit(self, location: str) -> bool:
        """Walk a location that a root covers. Returns whether it has any file to read, published or not."""
        before = self._found
        # What was asked for by name is read even in a hidden folder, which the walk does not enter.
        inner = [root.location for root in self._roots] if os.path.isdir(location) else []
        self._descend(location)
        for start in inner:
            if within(start, location) and start not in self._reached and os.path.exists(start):
                self._descend(start)
        return self._found > before

    def _descend(self, start: str) -> None:
        pending = [(start, Rules(self._roots.around(start)))]
        while pending:
            path, rules = pending.pop()
            self._reached.add(path)
            if rules.root.former:
                continue
            if not os.path.isdir(path):
                self._file(path, rules)
            elif not within(path, self._roots.home):
                pending += reversed(self._folder(path, rules))

    def _folder(self, folder: str, outer: Rules) -> list[tuple[str, Rules]]:
        """Take the folder's files, and return its subfolders."""
        try:
            with os.scandir(folder) as scan:
                entries = sorted(scan, key=attrgetter("name"))
        except OSError as error:
            self._fail(folder, outer, error)
            return []
        subfolders = []
        for entry in entries:
            path = entry.path
            named = self._roots.at(path)
            rules = Rules(self._roots.around(path)) if named else outer
            if path == self._roots.home or rules.root.former:
                continue
            if entry.is_symlink():
                # A link leads either out of the folder, or to a file that is read under its own name.
                self._bar(path, rules, "link")
            elif not named and entry.name.startswith("."):
                self._bar(path, rules, "hidden")
            elif not named and entry.name in _MACHINERY:
                self._bar(path, rules, MACHINERY)
            elif not entry.is_dir():
                self._file(path, rules)
            elif rules.excludes(path, folder=True):
                self._bar(path, rules, "excluded")
            else:
                subfolders.append((path, rules))
        return subfolders

    def _file(self, path: str, rules: Rules) -> None:
        if rules.excludes(path):
            return self._bar(path, rules, "excluded")
        try:
            status = os.stat(path)
        except OSError as error:
            return self._fail(path, rules, error)
        name = self._roots.name(path, rules.root)
        kind = rules.options.format or format_of(path.rpartition("/")[2])
        if not kind or not stat.S_ISREG(status.st_mode):
            self.skipped[name] = "unsupported"
            return None
        self._found += 1
        place = rules.place(self.sites, path)
        if place.left_out == BROKEN_SITE:
            # Such a site cannot be built either, so what it has published stands.
            self.unreadable.add(spelt(path))
        if place.left_out:
            return self._bar(path, rules, place.left_out)
        mark = fingerprint(status, rules.digest + place.digest)
        self.files[name] = File(name, path, kind, status.st_size, mark, rules.options, place)
        return None

    def _bar(self, path: str, rules: Rules, reason: str) -> None:
        self.barred.add(spelt(path))
        self.skipped[self._roots.name(path, rules.root)] = reason

    def _fail(self, path: str, rules: Rules, error: OSError) -> None:
        self.unreadable.add(spelt(path))
        self.problems.append(Problem(self._roots.name(path, rules.root) or ".", error.strerror or str(error)))
