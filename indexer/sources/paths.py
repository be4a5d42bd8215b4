"""Paths and names as text. Nothing here looks at the disk."""

import os
from collections.abc import Iterator


def lineage(path: str) -> Iterator[str]:
    """A path or name, and then each folder above it. The last is the empty string."""
    while path:
        yield path
        path = path.rpartition("/")[0]
    yield ""


def within(path: str, folder: str) -> bool:
    return not folder or f"{path}/".startswith(f"{folder.rstrip('/')}/")


def spelt(path: str) -> str:
    """The path as valid text, whatever bytes the file system and the locale gave."""
    return path if path.isascii() else os.fsencode(path).decode(errors="backslashreplace")


def below(path: str, folder: str) -> str:
    """The rest of a path, as valid text."""
    return spelt(path[len(folder) :].lstrip("/"))


def is_hidden(location: str, folder: str) -> bool:
    """Whether the way down from the folder passes a name that starts with a dot."""
    return "/." in location[len(folder.rstrip("/")) :]


def to_index(path: str, home: str) -> bytes:
    """A path as the index keeps it: relative to its own folder, so that both can move together."""
    return os.fsencode(os.path.relpath(path, home))


def from_index(relative: bytes, home: str) -> str:
    return os.path.normpath(os.path.join(home, os.fsdecode(relative)))
