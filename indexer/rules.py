"""The options in force at a place: those of the roots around it, the innermost winning."""

import hashlib
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from typing import Any
from urllib.parse import quote

from csm_search.formats.options import ReadOptions
from indexer.roots import Root, below

# Raise it when a reader changes what it makes of a file, so that every file is read again.
READERS_VERSION = 3


def matcher(globs: Sequence[str]) -> Callable[[str], bool]:
    """Match paths as .gitignore does. A malformed glob raises `ValueError`."""
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(globs).match_file


def read_options(given: Mapping[str, Any]) -> ReadOptions:
    """The readers' share of the options that a command was given."""
    values = {field.name: given[field.name] for field in fields(ReadOptions) if field.name in given}
    values["text_field"] = tuple(given.get("text_field", ()))
    return ReadOptions(**values)


class Rules:
    def __init__(self, around: Sequence[Root]) -> None:
        self.root = around[0]
        given: dict[str, Any] = {}
        # Globs and the base address are relative to the folder that they were given for.
        self._folders: dict[str, str] = {}
        for root in reversed(around):
            folder = os.path.dirname(root.location) if os.path.isfile(root.location) else root.location
            given |= root.options
            self._folders |= dict.fromkeys(root.options, folder)
        self.options = read_options(given)
        self._globs = {key: matcher(given[key]) for key in ("include", "exclude") if given.get(key)}
        self._base_url: str = given.get("base_url", "")
        reading = (READERS_VERSION, self.options, self.url(self.root.location))
        self.digest = hashlib.sha256(ascii(reading).encode()).hexdigest()[:8]
        """Changes when the same file would give other documents."""

    def excludes(self, location: str, *, folder: bool = False) -> bool:
        for key, matches in self._globs.items():
            path = below(location, self._folders[key]) + "/" * folder
            if matches(path) if key == "exclude" else not (folder or matches(path)):
                return True
        return False

    def url(self, location: str) -> str:
        """Where the file is served, if that is known."""
        if not self._base_url:
            return ""
        return f"{self._base_url.rstrip('/')}/{quote(below(location, self._folders['base_url']))}"
