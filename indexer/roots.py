"""The folders and files that an index was given: they name its pages, and keep their reading options."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, count
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from csm_search import Index

FILE = "file:"
"""What a file's source name starts with, so that `sync` never takes another source for a vanished file."""
_NOTE = "roots"


@dataclass
class Root:
    name: str
    """What the ids of its pages start with. Empty for the folder that the first command ran in."""
    path: str
    """Absolute but as given, so that a link such as `current` is followed afresh on each run."""
    options: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def location(self) -> str:
        return os.path.realpath(self.path)


def lineage(path: str) -> Iterator[str]:
    """A path or name, and then each folder above it. The last is the empty string."""
    while path:
        yield path
        path = path.rpartition("/")[0]
    yield ""


def within(path: str, folder: str) -> bool:
    return not folder or f"{path}/".startswith(f"{folder.rstrip('/')}/")


def below(path: str, folder: str) -> str:
    """The rest of a path, as valid text whatever bytes the file system and the locale gave."""
    rest = path[len(folder) :].lstrip("/")
    return rest if rest.isascii() else os.fsencode(rest).decode(errors="backslashreplace")


class Roots:
    """Paths are kept relative to the index, so that both can move together."""

    def __init__(self, index: "Index") -> None:
        self._index = index
        self._home = os.path.realpath(index.path)
        self._saved = index.note(_NOTE) or []
        self._by_name: dict[str, Root] = {}
        self._by_location: dict[str, Root] = {}
        for name, relative, absolute, options in self._saved:
            beside = os.path.normpath(os.path.join(self._home, os.fsdecode(relative)))
            index_moved_alone = not os.path.exists(beside) and os.path.exists(absolute)
            self._enter(Root(name, os.fsdecode(absolute) if index_moved_alone else beside, dict(options)))

    def _enter(self, root: Root) -> Root:
        self._by_name[root.name] = self._by_location[root.location] = root
        return root

    def __iter__(self) -> Iterator[Root]:
        return iter(self._by_name.values())

    def save(self) -> None:
        rows = [
            [
                root.name,
                os.fsencode(os.path.relpath(root.path, self._home)),
                os.fsencode(root.path),
                root.options,
            ]
            for root in self
        ]
        if rows != self._saved:
            self._index.set_note(_NOTE, rows)

    def at(self, location: str) -> Root | None:
        return self._by_location.get(location)

    def around(self, location: str) -> list[Root]:
        """The roots that contain a location, innermost first."""
        return [root for path in lineage(location) if (root := self._by_location.get(path or "/"))]

    def outermost(self) -> list[Root]:
        """The roots that lie in no other, in the order in which they were first given."""
        return [root for root in self if len(self.around(root.location)) == 1]

    def owner(self, name: str) -> Root | None:
        """The root that a name belongs to."""
        return next((self._by_name[start] for start in lineage(name) if start in self._by_name), None)

    def name(self, location: str, root: Root) -> str:
        """A file's name in the index, given the innermost root around it."""
        rest = below(location, root.location)
        name = "/".join(filter(None, (root.name, rest)))
        # A subfolder can be called what an unrelated root is called.
        return name if self.owner(name) is root else "/".join(filter(None, (root.name, ".", rest)))

    def names_under(self, locations: Iterable[str], names: Iterable[str]) -> list[str]:
        """Those of the names that stand for files at or below one of the locations."""
        wanted = set(locations)
        starts = {self.name(at, around[0]) for at in wanted if (around := self.around(at))}
        inner = {root.name for root in self if not wanted.isdisjoint(lineage(root.location))}

        def under(name: str) -> bool:
            for start in lineage(name):
                if start in starts or start in self._by_name:
                    return start in starts or start in inner
            return False

        return [name for name in names if under(name)]

    def admit(self, path: str, options: Mapping[str, Any]) -> str:
        """Make sure that a root covers the path and holds the options. Returns the path's real location."""
        location = os.path.realpath(path)
        around = self.around(location)
        root = self.at(location)
        if not around:
            root = self._enter(Root(self._free_name(os.path.abspath(path)), os.path.abspath(path)))
        elif root is None and (options or is_hidden(location, around[0].location)):
            root = self._enter(Root(self.name(location, around[0]), location))
        if root is not None and options:
            for inner in self if os.path.isdir(location) else ():
                if within(inner.location, location):
                    inner.options = {key: value for key, value in inner.options.items() if key not in options}
            root.options = {**root.options, **options}
        return location

    def forget(self, location: str) -> None:
        for root in [root for root in self if within(root.location, location)]:
            del self._by_name[root.name]
            self._by_location.pop(root.location, None)

    def _free_name(self, path: str) -> str:
        """The path from the working folder if it lies there; else as little of its end as is unique."""
        here = os.getcwd()
        parent, last = (below(os.path.basename(part), "") for part in (os.path.dirname(path), path))
        names = chain(
            [below(path, here)] if here != "/" and within(path, here) else [],
            [last, f"{parent}/{last}".lstrip("/")],
            (f"{last}~{number}" for number in count(2)),
        )
        return next(name for name in names if name not in self._by_name and name not in self._used_names)

    @cached_property
    def _used_names(self) -> set[str]:
        """Files and folders below the roots, which a new root of the same name would claim."""
        used: set[str] = set()
        for source in self._index.sources():
            for start in lineage(source.removeprefix(FILE)) if source.startswith(FILE) else ():
                if start in self._by_name:
                    break
                used.add(start)
        return used


def is_hidden(location: str, folder: str) -> bool:
    """Whether the way down from the folder passes a name that starts with a dot."""
    return "/." in location[len(folder.rstrip("/")) :]
