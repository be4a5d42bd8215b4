"""Analysed documents on their way to a commit."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from csm_search.arrays import Numbers
from csm_search.store.descriptions import Description
from csm_search.store.records import Head
from csm_search.text.counting import TermCounts
from csm_search.text.strings import Strings


@dataclass(slots=True)
class NewDocument:
    head: Head
    source: str
    digest: bytes
    body: bytes = b""
    descriptions: list[Description] = field(default_factory=list)


@dataclass(frozen=True)
class SourceEnd:
    """A source was read to its end."""

    name: str
    fingerprint: str
    prune: bool
    ids: set[str]


class Batch:
    """Everything for one commit."""

    def __init__(self) -> None:
        self.documents: list[NewDocument] = []
        self.ends: list[SourceEnd] = []
        self.postings = 0
        self.bytes = 0
        self._keys: list[Strings] = []
        self._spellings: list[bytes] = []
        self._arrays: list[tuple[NDArray[Any], ...]] = []

    def add(self, documents: list[NewDocument], counts: TermCounts) -> None:
        row, form = counts.text + len(self.documents), counts.form + len(self._spellings)
        self._arrays.append((row, form, counts.frequency, counts.free, counts.lengths))
        self._keys.append(counts.keys)
        self._spellings += counts.spellings.splitlines()
        self.documents += documents
        self.postings += len(row)
        self.bytes += (
            counts.keys.size() + len(counts.spellings) + sum(len(document.body) for document in documents)
        )

    def merged(self) -> "Merged":
        """Of documents with one id, only the last counts."""
        row, form, frequency, free, lengths = map(np.concatenate, zip(*self._arrays, strict=True))
        # The parts make way for the wholes, since a commit is the peak of a build's memory.
        self._arrays, self._keys = [(row, form, frequency, free, lengths)], [Strings.concatenate(self._keys)]
        last = sorted({document.head.id: place for place, document in enumerate(self.documents)}.values())
        if len(last) < len(self.documents):
            kept = np.isin(row, last)
            row, form, frequency, free = (
                np.searchsorted(last, row[kept]),
                form[kept],
                frequency[kept],
                free[kept],
            )
        keys, spellings = self._keys[0], np.fromiter(self._spellings, object)
        documents = [self.documents[at] for at in last]
        return Merged(documents, lengths[last], keys, spellings, row, form, frequency, free)


class Merged(NamedTuple):
    documents: list[NewDocument]
    lengths: Numbers
    keys: Strings
    """Of each form, like `spellings`. Forms may repeat."""
    spellings: NDArray[np.object_]
    row: Numbers
    """Of each posting, like the fields that follow: its place in `documents`."""
    form: Numbers
    frequency: Numbers
    free: NDArray[np.bool_]
