"""Find the files to read, and note what stays out and why."""

import os
import stat
import time
from operator import attrgetter
from typing import NamedTuple

from csm_search.documents import Problem
from csm_search.formats.names import format_of
from indexer.roots import Roots, is_hidden, within
from indexer.rules import Rules

# What site generators and package managers put among the pages.
_MACHINERY = frozenset(
    {"node_modules", "_sources", "_static", "robots.txt", "genindex.html", "py-modindex.html"}
)
_FINE_TICK_NS = 20_000_000
_COARSE_TICK_NS = 2_000_000_000


class File(NamedTuple):
    name: str
    location: str
    kind: str
    size: int
    fingerprint: str
    rules: Rules


class Walk:
    """The files at or below some locations, each once."""

    def __init__(self, roots: Roots, index_location: str) -> None:
        self.files: dict[str, File] = {}
        self.skipped: dict[str, str] = {}
        """The reason for each name that stays out."""
        self.links: list[str] = []
        self.unreadable: list[str] = []
        self.problems: list[Problem] = []
        self._roots = roots
        self._index = index_location
        self._found = 0

    def visit(self, location: str) -> bool:
        """Walk a location that a root covers. Returns whether it has any file to read."""
        before = self._found
        pending = [(location, Rules(self._roots.around(location)))]
        if os.path.isdir(location):
            # A hidden folder that was asked for by name is still part of the folder around it.
            pending += [
                (root.location, Rules(self._roots.around(root.location)))
                for root in self._roots
                if within(root.location, location) and is_hidden(root.location, location)
                if os.path.exists(root.location)
            ]
        while pending:
            path, rules = pending.pop()
            if not os.path.isdir(path):
                self._file(path, rules)
            elif not within(path, self._index):
                pending += reversed(self._folder(path, rules))
        return self._found > before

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
            root = self._roots.at(path)
            rules = Rules(self._roots.around(path)) if root else outer
            if path == self._index or (root and entry.name.startswith(".")):
                continue
            if entry.name.startswith("."):
                self._skip(path, rules, "hidden")
            elif entry.is_symlink():
                # A link leads either out of the folder, or to a file that is read under its own name.
                self.links.append(path)
                self._skip(path, rules, "link")
            elif not root and entry.name == "_drafts":
                self._skip(path, rules, "draft")
            elif not root and entry.name in _MACHINERY:
                self._skip(path, rules, "site machinery")
            elif not entry.is_dir():
                self._file(path, rules)
            elif rules.excludes(path, folder=True):
                self._skip(path, rules, "excluded")
            else:
                subfolders.append((path, rules))
        return subfolders

    def _file(self, path: str, rules: Rules) -> None:
        if rules.excludes(path):
            return self._skip(path, rules, "excluded")
        try:
            status = os.stat(path)
        except OSError as error:
            return self._fail(path, rules, error)
        kind = rules.options.format or format_of(path.rpartition("/")[2])
        if not kind or not stat.S_ISREG(status.st_mode):
            return self._skip(path, rules, "unsupported")
        name = self._roots.name(path, rules.root)
        self.files[name] = File(name, path, kind, status.st_size, _fingerprint(status, rules), rules)
        self._found += 1
        return None

    def _skip(self, path: str, rules: Rules, reason: str) -> None:
        self.skipped[self._roots.name(path, rules.root)] = reason

    def _fail(self, path: str, rules: Rules, error: OSError) -> None:
        self.unreadable.append(path)
        self.problems.append(Problem(self._roots.name(path, rules.root) or ".", error.strerror or str(error)))


def _fingerprint(status: os.stat_result, rules: Rules) -> str:
    """The inode's change time shows an edit whose modification time was put back, as `rsync -t` does."""
    tick = _FINE_TICK_NS if status.st_ctime_ns % 1_000_000_000 else _COARSE_TICK_NS
    # A second write within one tick of the file system's clock would leave no trace: read it again next time.
    unsettled = f" {time.time_ns()}" if abs(time.time_ns() - status.st_ctime_ns) < tick else ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {rules.digest}{unsettled}"
