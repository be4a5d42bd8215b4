"""Find the files to read, and note what stays out and why."""

import hashlib
import os
import stat
from collections.abc import Collection, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

from csm_search.documents import Problem
from csm_search.formats.options import MAX_PAGE_BYTES, ReadOptions, format_of
from csm_search.formats.refusals import problem_of
from csm_search.formats.sites.places import BROKEN_SITE, Asked, Place, Sites
from csm_search.formats.sites.site import MACHINERY
from indexer.sources.fingerprints import fingerprint
from indexer.sources.names import FILE
from indexer.sources.options import matcher, merged, read_options
from indexer.sources.paths import below, within
from indexer.sources.roots import Root, Roots

# Raise it when a reader changes what it makes of a file, so that every file is read again.
READERS_VERSION = 6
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
    expected: bool
    """Whether it has to hold documents, unlike data that merely lies in a site's folder."""

    @property
    def source(self) -> str:
        return FILE + self.name

    @property
    def is_page(self) -> bool:
        return self.kind in MAX_PAGE_BYTES


class Effective:
    """The options in force at a location: those of all the roots around it, which come innermost first."""

    def __init__(self, around: Sequence[Root]) -> None:
        self.root = around[0]
        given: dict[str, Any] = {}
        # Globs and the base address are relative to the folder that they were given for.
        self._folders: dict[str, str] = {}
        self._excludes = []
        for root in reversed(around):
            folder = os.path.dirname(root.location) if os.path.isfile(root.location) else root.location
            given = merged(given, root.options)
            self._folders |= dict.fromkeys(root.options, folder)
            if globs := root.options.get("exclude"):
                self._excludes.append((folder, matcher(globs)))
        self._includes = matcher(given["include"]) if given.get("include") else None
        base = given.get("base_url", ""), self._folders.get("base_url", "")
        self.asked = Asked(around[-1].location, around[0].location, *base)
        self.options = read_options(given)
        self.digest = hashlib.sha256(ascii((READERS_VERSION, self.options)).encode()).hexdigest()[:8]
        """Changes when the same file would give other documents."""

    def excludes(self, location: str, *, folder: bool = False) -> bool:
        if self._includes and not folder and not self._includes(below(location, self._folders["include"])):
            return True
        return any(matches(below(location, start) + "/" * folder) for start, matches in self._excludes)


class Walk:
    """The files at or below some locations, each once. A root has to cover each location."""

    def __init__(self, roots: Roots, locations: Collection[str]) -> None:
        self.files: dict[str, File] = {}
        self.skipped: dict[str, str] = {}
        """The reason for each name that stays out."""
        self.left_out: set[str] = set()
        """The locations of what must not be in the index."""
        self.unreadable = {root.location for root in roots if root.old_path}
        """The locations of which nothing is known."""
        self.problems: list[Problem] = []
        self.sites = Sites()
        self._roots = roots
        self._reached: set[str] = set()
        self._given = locations
        self._found = 0
        self.empty = {location for location in locations if not self._visit(location)}
        """The locations that have no file to read, published or not."""

    def _visit(self, location: str) -> bool:
        before = self._found
        # What was asked for by name is read even in a hidden folder, which the walk does not enter.
        inner = [root.location for root in self._roots] if os.path.isdir(location) else []
        self._descend(location)
        for start in inner:
            if within(start, location) and start not in self._reached and os.path.exists(start):
                self._descend(start)
        return self._found > before

    def _descend(self, start: str) -> None:
        pending = [(start, Effective(self._roots.around(start)))]
        while pending:
            path, effective = pending.pop()
            self._reached.add(path)
            if effective.root.old_path:
                continue
            if not os.path.isdir(path):
                self._file(path, effective)
            elif not within(path, self._roots.home):
                pending += reversed(self._folder(path, effective))

    def _folder(self, folder: str, outer: Effective) -> list[tuple[str, Effective]]:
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
            effective = Effective(self._roots.around(path)) if named else outer
            if path == self._roots.home or effective.root.old_path:
                continue
            if entry.is_symlink():
                # A link leads either out of the folder, or to a file that is read under its own name.
                self._leave_out(path, effective, "link")
            elif not named and entry.name.startswith("."):
                self._leave_out(path, effective, "hidden")
            elif not named and entry.name in _MACHINERY:
                self._leave_out(path, effective, MACHINERY)
            elif not entry.is_dir():
                self._file(path, effective)
            elif effective.excludes(path, folder=True):
                self._leave_out(path, effective, "excluded")
            else:
                subfolders.append((path, effective))
        return subfolders

    def _file(self, path: str, effective: Effective) -> None:
        if effective.excludes(path):
            return self._leave_out(path, effective, "excluded")
        try:
            status = os.stat(path)
        except OSError as error:
            return self._fail(path, effective, error)
        name = self._roots.name(path, effective.root)
        kind = effective.options.format or format_of(path.rpartition("/")[2])
        if not kind or not stat.S_ISREG(status.st_mode):
            self.skipped[name] = "unsupported"
            return None
        self._found += 1
        place = self.sites.place(path, effective.asked)
        if place.left_out == BROKEN_SITE:
            # Such a site cannot be built either, so what it has published stands.
            self.unreadable.add(path)
        if place.left_out:
            return self._leave_out(path, effective, place.left_out)
        mark = fingerprint(status, effective.digest + place.digest)
        state = self._roots.known.get(name)
        # Most XML files that `site/*` names are feeds and site maps.
        expected = (path in self._given and kind != "wordpress") or bool(state and state.documents)
        self.files[name] = File(name, path, kind, status.st_size, mark, effective.options, place, expected)
        return None

    def _leave_out(self, path: str, effective: Effective, reason: str) -> None:
        self.left_out.add(path)
        self.skipped[self._roots.name(path, effective.root)] = reason

    def _fail(self, path: str, effective: Effective, error: OSError) -> None:
        self.unreadable.add(path)
        self.problems.append(problem_of(self._roots.name(path, effective.root) or ".", error))
