"""Paths as text. Nothing here looks at the disk.

A *path* is as the user gave it, and its *location* is where it leads, absolute and without links.
A *name* is what the index calls a file or folder: relative, and valid text.
"""

import os
import re
from collections.abc import Iterator


def lineage(path: str) -> Iterator[str]:
    """A path or name, and then each folder above it. The last is the empty string."""
    while path:
        yield path
        path = path.rpartition("/")[0]
    yield ""


def within(path: str, folder: str) -> bool:
    return not folder or f"{path}/".startswith(f"{folder.rstrip('/')}/")


def as_name(path: str) -> str:
    """The path as valid text. A byte that is not UTF-8 is spelt out, as in `\\x92`."""
    return path if path.isascii() else os.fsencode(path).decode(errors="backslashreplace")


def as_path(name: str) -> str:
    """Undo `as_name`."""
    raw = re.sub(rb"\\x([89a-f][0-9a-f])", lambda byte: bytes([int(byte[1], 16)]), name.encode())
    return path if as_name(path := os.fsdecode(raw)) == name else os.fsdecode(name.encode())


def below(path: str, folder: str) -> str:
    """The rest of a path, as a name."""
    return as_name(path[len(folder) :].lstrip("/"))


def is_hidden(location: str, folder: str) -> bool:
    """Whether the way down from the folder passes a name that starts with a dot."""
    return "/." in location[len(folder.rstrip("/")) :]


def to_index(path: str, home: str) -> bytes:
    """A path as the index keeps it: relative to its own folder, so that both can move together."""
    return os.fsencode(os.path.relpath(path, home))


def from_index(relative: bytes, home: str) -> str:
    return os.path.normpath(os.path.join(home, os.fsdecode(relative)))
