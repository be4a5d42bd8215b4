"""`index.json`, which names an index folder's current data file and says what wrote it."""

import json
import os
from pathlib import Path
from typing import NamedTuple

from csm_search.errors import IndexFormatError, IndexNotFoundError
from csm_search.store import FORMAT_VERSION
from csm_search.text import ANALYZER_VERSION

POINTER = "index.json"


class Pointer(NamedTuple):
    format: int
    analyzer: int
    file: Path

    @classmethod
    def read(cls, folder: Path) -> "Pointer":
        return cls.parse(folder, pointer_text(folder))

    @classmethod
    def parse(cls, folder: Path, text: bytes) -> "Pointer":
        """Refuses an index from a later version."""
        try:
            fields = json.loads(text)
            file = folder / Path(fields["data"]).name
            found = cls(int(fields["csm-search"]), int(fields.get("analyzer", 0)), file)
            if found.format < 1:
                raise ValueError
        except (ValueError, KeyError, TypeError):
            raise IndexFormatError(f"{POINTER} is damaged, or is not from csm-search") from None
        for name, has, known in (
            ("format", found.format, FORMAT_VERSION),
            ("analyzer", found.analyzer, ANALYZER_VERSION),
        ):
            if has > known:
                raise IndexFormatError(
                    f"the index has {name} {has}, and this csm-search reads up to {known}. Upgrade it"
                )
        return found

    @property
    def outdated(self) -> bool:
        return self.format < FORMAT_VERSION or self.analyzer < ANALYZER_VERSION


def pointer_text(folder: Path) -> bytes:
    """Every query reads it, so this spares pathlib and buffering."""
    try:
        descriptor = os.open(f"{folder}/{POINTER}", os.O_RDONLY)
    except (FileNotFoundError, NotADirectoryError):
        raise IndexNotFoundError("there is no index here. `add` creates one") from None
    try:
        return os.read(descriptor, 1024)
    finally:
        os.close(descriptor)


def pointing_to(file: Path) -> str:
    return json.dumps({"csm-search": FORMAT_VERSION, "analyzer": ANALYZER_VERSION, "data": file.name}) + "\n"
