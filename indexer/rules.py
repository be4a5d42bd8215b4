"""The options in force at a place: those of all the roots around it."""

import hashlib
import os
from collections.abc import Sequence
from typing import Any

from csm_search.formats.sites import Place, Sites
from indexer.paths import below
from indexer.reading_options import matcher, merged, read_options
from indexer.roots import Root

# Raise it when a reader changes what it makes of a file, so that every file is read again.
READERS_VERSION = 4


class Rules:
    def __init__(self, around: Sequence[Root]) -> None:
        self.root = around[0]
        self._top = around[-1].location
        self._named = around[0].location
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
        self._base_url: str = given.get("base_url", "")
        self.options = read_options(given)
        self.digest = hashlib.sha256(ascii((READERS_VERSION, self.options)).encode()).hexdigest()[:8]
        """Changes when the same file would give other documents."""

    def excludes(self, location: str, *, folder: bool = False) -> bool:
        if self._includes and not folder and not self._includes(below(location, self._folders["include"])):
            return True
        return any(matches(below(location, start) + "/" * folder) for start, matches in self._excludes)

    def place(self, sites: Sites, location: str) -> Place:
        base_folder = self._folders.get("base_url", "")
        return sites.place(location, self._top, self._base_url, base_folder, self._named)
