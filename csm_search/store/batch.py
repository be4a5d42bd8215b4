"""Analysed documents on their way to a commit."""

from dataclasses import dataclass, field
from typing import AnyStr, NamedTuple

import numpy as np
from numpy.typing import NDArray

from csm_search.store.codecs import Numbers
from csm_search.store.descriptions import Description
from csm_search.store.records import Head
from csm_search.text.counting import TermCounts
from csm_search.text.words import SEARCH_ONLY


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


@dataclass(frozen=True)
class Counted:
    """`TermCounts` in a shape that is cheap to send between processes and to merge."""

    forms: bytes
    """Sorted, distinct lines: a key, a tab, and its spelling if that differs and may be shown."""
    postings: tuple[Numbers, ...]
    """Each posting's text, line in `forms`, frequency, and whether it stands free."""
    lengths: Numbers

    @classmethod
    def of(cls, counts: TermCounts) -> "Counted":
        lines = [
            f"{key}\t" if key == spelt or key[0] == SEARCH_ONLY else f"{key}\t{spelt}"
            for key, spelt in zip(counts.keys, counts.spellings, strict=True)
        ]
        distinct, place = _distinct(lines)
        postings = counts.text, place[counts.form], counts.frequency, counts.free.view(np.uint8)
        return cls("\n".join(distinct).encode(), postings, counts.lengths)


def _distinct(lines: list[AnyStr]) -> tuple[list[AnyStr], NDArray[np.uint32]]:
    """The distinct lines in order, and each line's place among them.

    Merging sorted runs reads memory in sequence, so this beats a dict, which misses the cache on every line.
    """
    ordered = np.fromiter(lines, object, len(lines))
    order = ordered.argsort(kind="stable")
    ordered = ordered[order]
    is_first = np.ones(len(lines), np.bool_)
    is_first[1:] = ordered[1:] != ordered[:-1]
    place = np.empty(len(lines), np.uint32)
    place[order] = np.cumsum(is_first) - 1
    return ordered[is_first].tolist(), place


class Batch:
    """Everything for one commit."""

    def __init__(self) -> None:
        self.documents: list[NewDocument] = []
        self.ends: list[SourceEnd] = []
        self.postings = 0
        self.bytes = 0
        self._lines: list[bytes] = []
        self._arrays: list[tuple[Numbers, ...]] = []

    def add(self, documents: list[NewDocument], counted: Counted) -> None:
        text, line, *rest = counted.postings
        self._arrays.append((text + len(self.documents), line + len(self._lines), *rest, counted.lengths))
        self._lines += counted.forms.splitlines()
        self.documents += documents
        self.postings += len(text)
        self.bytes += len(counted.forms) + sum(len(document.body) for document in documents)

    def merged(self) -> "Merged":
        """Of documents with one id, only the last counts."""
        row, line, frequency, free, lengths = (
            np.concatenate(parts) for parts in zip(*self._arrays, strict=True)
        )
        last = sorted({document.head.id: place for place, document in enumerate(self.documents)}.values())
        if len(last) < len(self.documents):
            kept = np.isin(row, last)
            row, line, frequency, free = (
                np.searchsorted(last, row[kept]),
                line[kept],
                frequency[kept],
                free[kept],
            )
        forms, place = _distinct(self._lines)
        fields = b"\t".join(forms).split(b"\t") if forms else []
        documents = [self.documents[at] for at in last]
        return Merged(documents, lengths[last], fields[::2], fields[1::2], row, place[line], frequency, free)


class Merged(NamedTuple):
    documents: list[NewDocument]
    lengths: Numbers
    keys: list[bytes]
    """Of each distinct form, ascending."""
    spellings: list[bytes]
    row: Numbers
    """Of each posting, like the fields that follow: its place in `documents`."""
    form: Numbers
    frequency: Numbers
    free: Numbers
