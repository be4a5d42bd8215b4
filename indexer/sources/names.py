"""The names under which an index keeps its sources. A prefix tells their kinds apart.

Glossaries and Whoosh indexes are named again on each command, so their paths are kept to recognise them by.
"""

import os
from itertools import count

from csm_search import Index
from indexer.sources.paths import as_name, from_index, to_index

FILE = "file:"
STDIN = "standard input"
GLOSSARY = "glossary:"
WHOOSH = "whoosh:"
_NOTE = "single sources"


def places(index: Index) -> dict[str, list[str]]:
    """Where each source is: if it has moved along with the index, and if it has stayed."""
    home = os.path.realpath(index.path)
    # Version 0.1.0 kept only the name, which holds the path from the index.
    old = {
        name: os.path.join(home, name[len(WHOOSH) :]) for name in index.sources() if name.startswith(WHOOSH)
    }
    return {name: [os.path.realpath(at)] * 2 for name, at in old.items()} | {
        name: [os.path.realpath(at) for at in (from_index(relative, home), os.fsdecode(absolute))]
        for name, (relative, absolute) in (index.note(_NOTE) or {}).items()
    }


def source_name(index: Index, prefix: str, given: os.PathLike[str]) -> str:
    """The name that a path was kept under, though it or the index may have moved since; else a new one."""
    home, location = os.path.realpath(index.path), os.path.realpath(given)
    known = {name: paths for name, paths in places(index).items() if name.startswith(prefix)}
    same = [name for at in (0, 1) for name in known if known[name][at] == location]
    moved = [
        name
        for name, paths in known.items()
        if os.path.basename(paths[1]) == os.path.basename(location) and not any(map(os.path.exists, paths))
    ]
    first = prefix + as_name(os.path.relpath(location, home))
    unused = (name for number in count() if (name := first + "~" * number) not in known)
    name = (same or moved or [next(unused)])[0]
    saved, path = index.note(_NOTE) or {}, os.path.abspath(given)
    if saved.get(name) != (row := [to_index(path, home), os.fsencode(path)]):
        index.set_note(_NOTE, {**saved, name: row})
    return name


def forget_source(index: Index, name: str) -> None:
    index.set_note(_NOTE, {other: row for other, row in index.note(_NOTE).items() if other != name})
