"""The paths that an index was given. Each names the files below it, and keeps its own reading options."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, count
from typing import Any

from csm_search import Index, SourceState
from csm_search.formats.sites.places import OUTSIDE, Asked, Sites
from indexer.sources.names import FILE
from indexer.sources.options import ADD_UP, merged
from indexer.sources.paths import as_name, as_path, below, from_index, is_hidden, lineage, to_index, within

NOTE = "roots"

States = dict[str, SourceState]
"""What the index remembers of each file, by name."""


@dataclass
class Root:
    """A path that was given to `add` or `sync`."""

    name: str
    """What the ids of its pages start with. Empty for the folder that the first command ran in."""
    path: str
    """Absolute, with its links unresolved, so that one such as `current` is followed afresh on each run."""
    options: dict[str, Any] = field(default_factory=dict)
    restricted: list[str] = field(default_factory=list)
    """The folders in it that its options keep text out of, as last seen. Empty text is the root itself."""
    old_path: str = ""
    """Where it was before the index moved. Cleared once it is found, either there or at `path`."""
    location: str = ""

    def row(self, home: str) -> list[object]:
        absolute = os.fsencode(self.old_path or self.path)
        return [self.name, to_index(self.path, home), absolute, self.options, self.restricted]


class Roots:
    """An index's roots. A path is saved both absolute and relative to the index, which reveals a move."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self.home = os.path.realpath(index.path)
        self._saved = index.note(NOTE) or []
        self._by_name: dict[str, Root] = {}
        self._by_location: dict[str, list[Root]] = {}
        for name, relative, absolute, options, *later in self._saved:
            path, old = from_index(relative, self.home), os.fsdecode(absolute)
            root = Root(name, path, merged({}, options), old_path="" if old == path else old)
            if later:
                root.restricted = later[0]
            else:
                self._upgrade(root)
            self._by_name[name] = root
        self.arrange()

    def _upgrade(self, root: Root) -> None:
        """Version 0.1.0 noted no restricted folders, and kept a link's subfolder by the link's target."""
        root.restricted = [""]
        if not root.old_path and (outer := self.owner(root.name)) and outer.name:
            rest = root.name[len(outer.name) :]
            if root.path.endswith(rest) and os.path.realpath(outer.path) != outer.path:
                root.path = outer.path + rest

    def __iter__(self) -> Iterator[Root]:
        return iter(self._by_name.values())

    @cached_property
    def known(self) -> States:
        """The indexed files, as they were when first asked for."""
        return file_states(self.index)

    def save(self) -> None:
        rows = [root.row(self.home) for root in self]
        if rows != self._saved:
            self.index.set_note(NOTE, rows)
            self._saved = self.index.note(NOTE)

    def arrange(self) -> None:
        """Find where the paths lead. A root inside another is reached through it, and follows its links."""
        self._by_location = {}
        for root in self:
            root.location = os.path.realpath(root.path)
            self._by_location.setdefault(root.location, []).append(root)
        for root in sorted(self, key=lambda root: root.location):
            outer = self.around(os.path.dirname(root.location))
            if outer and root.path == root.location and not (root.old_path or outer[0].old_path):
                root.path = os.path.join(outer[0].path, os.path.relpath(root.location, outer[0].location))

    def at(self, location: str) -> list[Root]:
        return self._by_location.get(location, [])

    def around(self, location: str) -> list[Root]:
        """The roots that contain a location, innermost first."""
        return [root for path in lineage(location) for root in self.at(path or "/")]

    def outermost(self) -> list[Root]:
        """The roots that lie in no other, in the order in which they were first given."""
        return [root for root in self if self.around(root.location)[-1].location == root.location]

    def owner(self, name: str) -> Root | None:
        """The root that a name belongs to."""
        return next((self._by_name[start] for start in lineage(name) if start in self._by_name), None)

    def name(self, location: str, root: Root) -> str:
        """A file's name in the index, given the innermost root around it."""
        rest = below(location, root.location)
        name = "/".join(filter(None, (root.name, rest)))
        # Where another root already has a subfolder's name, a `.` keeps their files apart.
        return name if self.owner(name) is root else "/".join(filter(None, (root.name, ".", rest)))

    def locate(self, name: str) -> str:
        """The reverse of `name`. Empty for a name that belongs to no root."""
        if (root := self.owner(name)) is None:
            return ""
        return os.path.normpath(os.path.join(root.location, as_path(name[len(root.name) :].lstrip("/"))))

    def admit(self, path: str, options: Mapping[str, Any]) -> None:
        """Make sure that a root covers the absolute path, and give it the options."""
        location = os.path.realpath(path)
        around = self.around(location)
        if not around:
            self._enter(Root(self._free_name(path), self._without_links_to_home(path), location=location))
        elif not self.at(location) and (options or _read_only_if_named(location, around[0].location)):
            self._enter(Root(self.name(location, around[0]), location, location=location))
        for root in self.at(location):
            root.options = merged(root.options, options)
        # A reset reaches the paths inside too, except that an exclude is withdrawn only where it was given.
        resets = [name for name, value in merged({}, options).items() if not value and name not in ADD_UP]
        for root in self if resets else ():
            if root.location != location and within(root.location, location):
                root.options = {name: value for name, value in root.options.items() if name not in resets}

    def forget(self, root: Root) -> None:
        del self._by_name[root.name]
        self.at(root.location).remove(root)

    def _enter(self, root: Root) -> None:
        self._by_name[root.name] = root
        self._by_location[root.location] = [root]

    def _without_links_to_home(self, path: str) -> str:
        """Resolve any link to a folder around the index, or a copy of the project would read the original."""
        shared = next(
            folder for folder in lineage(path) if within(self.home, os.path.realpath(folder or "/"))
        )
        return os.path.realpath(shared) + path[len(shared) :] if shared else path

    def _free_name(self, path: str) -> str:
        """The path from the working folder if it lies there; else as little of its end as is unique."""
        here = os.getcwd()
        parent, last = (as_name(os.path.basename(part)) for part in (os.path.dirname(path), path))
        names = chain(
            [below(path, here)] if here != "/" and within(path, here) else [],
            [last, f"{parent}/{last}".lstrip("/")],
            (f"{last}~{number}" for number in count(2)),
        )
        return next(name for name in names if name not in self._by_name and name not in self._used_names)

    @cached_property
    def _used_names(self) -> set[str]:
        """Files and folders below the roots, which a new root of the same name would claim."""
        owned = ((name, root.name) for name in self.known if (root := self.owner(name)))
        return {start for name, owner in owned for start in lineage(name) if len(start) > len(owner)}


def _read_only_if_named(location: str, top: str) -> bool:
    """Whether a walk from `top` passes it by: it is hidden, or lies beside a site's content."""
    page = f"{location}/index.html" if os.path.isdir(location) else location
    return is_hidden(location, top) or Sites().place(page, Asked(top, top)).left_out == OUTSIDE


def file_states(index: Index) -> States:
    return {
        name.removeprefix(FILE): state for name, state in index.sources().items() if name.startswith(FILE)
    }
