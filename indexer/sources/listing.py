"""Every source of an index, with its options."""

import os
import shlex
from collections import Counter
from dataclasses import dataclass
from typing import Any

from csm_search import Index
from indexer.sources.moves import find_roots
from indexer.sources.names import FILE, GLOSSARY, STDIN, places
from indexer.sources.roots import Roots


@dataclass(frozen=True)
class Listed:
    name: str
    kind: str
    """One of path, whoosh, glossary, stream and python."""
    path: str
    documents: int | None
    options: dict[str, Any]
    missing: bool = False

    @property
    def flags(self) -> str:
        """The options as they are typed."""
        return " ".join(
            f"--{name.replace('_', '-')} {shlex.quote(one)}"
            for name, value in self.options.items()
            for one in ([value] if isinstance(value, str) else value)
        )


def list_sources(index: Index) -> list[Listed]:
    roots = Roots(index)
    find_roots(roots)
    documents: Counter[str] = Counter()
    for name, state in roots.known.items():
        if owner := roots.owner(name):
            documents[owner.name] += state.documents
    listed = []
    for root in roots:
        missing = bool(root.old_path) or not os.path.exists(root.path)
        path = root.old_path or root.path
        listed.append(Listed(root.name or ".", "path", path, documents[root.name], root.options, missing))
    paths = {name: next(filter(os.path.exists, both), both[1]) for name, both in places(index).items()}
    others = {name: state.documents for name, state in index.sources().items() if not name.startswith(FILE)}
    for name in [*others, *(name for name in paths if name.startswith(GLOSSARY))]:
        if path := paths.get(name, ""):
            kind, options = name.partition(":")[0], index.note(name) or {}
            listed.append(Listed(name, kind, path, others.get(name), options, not os.path.exists(path)))
        else:
            listed.append(Listed(name, "stream" if name == STDIN else "python", "", others[name], {}))
    return listed
