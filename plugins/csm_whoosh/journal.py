"""A Whoosh commit's changes, kept beside the Whoosh index until the csm index has them too.

A journal is written before its Whoosh commit and named for the generation that the commit makes. So it is
due exactly when the Whoosh index has reached that generation. Replaying one twice does no harm.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import astuple
from typing import Any

from csm_search import Document, Index, IndexFormatError


class Journal:
    """The journal of one Whoosh writer. Write it only while holding that writer's lock."""

    def __init__(self, whoosh_index: Any) -> None:
        self._storage = whoosh_index.storage
        self._prefix = _prefix(whoosh_index)
        self._draft = f"{self._prefix}draft"
        self._file = self._storage.create_file(self._draft)

    def record(self, key: str | int, document: Document | None = None) -> None:
        """Note a document that was added under an id, or without one, that the id was deleted."""
        content = document and astuple(document)[1:]
        self._file.write(json.dumps([key, content], default=str).encode() + b"\n")

    def seal(self, generation: int) -> None:
        self._file.close()
        self._storage.rename_file(self._draft, f"{self._prefix}{generation}")

    def discard(self) -> None:
        self._file.close()
        self._storage.delete_file(self._draft)


def replay(whoosh_index: Any, id_field: str, index: Index) -> int:
    """Apply and delete the journals that are due, oldest first. Returns their number."""
    storage, prefix = whoosh_index.storage, _prefix(whoosh_index)
    with index.writing():
        # Read before the listing: until its commit, a generation's journal may still be replaced.
        latest = whoosh_index.latest_generation()
        names = (re.fullmatch(rf"{re.escape(prefix)}(\d+)", name) for name in storage.list())
        due = sorted(int(name[1]) for name in names if name and int(name[1]) <= latest)
        for generation in due:
            with whoosh_index.searcher() as searcher:
                gone: list[str] = []
                file = storage.open_file(f"{prefix}{generation}")
                try:
                    index.add(_live_documents(file, searcher, id_field, gone))
                except json.JSONDecodeError as error:
                    raise IndexFormatError(
                        f"the journal {prefix}{generation} in the Whoosh folder is damaged. "
                        "Delete it, and add its documents again"
                    ) from error
                finally:
                    file.close()
            if gone:
                index.remove(gone)
            storage.delete_file(f"{prefix}{generation}")
    return len(due)


def _live_documents(file: Any, searcher: Any, id_field: str, gone: list[str]) -> Iterator[Document]:
    """Whoosh has the last word on which ids exist. The others are appended to `gone`."""
    for key, content in map(json.loads, iter(file.readline, b"")):
        if searcher.document_number(**{id_field: key}) is None:
            gone.append(str(key))
        elif content:
            yield Document(str(key), *content)


def _prefix(whoosh_index: Any) -> str:
    return f"csm-journal.{whoosh_index.indexname}."
