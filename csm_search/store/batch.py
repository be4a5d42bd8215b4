"""Analysed documents on their way to a commit."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import count

import numpy as np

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


def encode_forms(counts: TermCounts) -> bytes:
    """A line for each form: its key, a tab, and its spelling if that differs and may be shown."""
    lines = [
        f"{key}\t\n" if key == spelt or key[0] == SEARCH_ONLY else f"{key}\t{spelt}\n"
        for key, spelt in zip(counts.keys, counts.spellings, strict=True)
    ]
    return "".join(lines).encode()


class Batch:
    """Everything for one commit."""

    def __init__(self) -> None:
        self.documents: list[NewDocument] = []
        self.ends: list[SourceEnd] = []
        self.postings = 0
        self.bytes = 0
        self._forms: dict[bytes, int] = defaultdict(count().__next__)
        self._arrays: list[tuple[Numbers, ...]] = []

    def add(self, documents: list[NewDocument], forms: bytes, counts: TermCounts) -> None:
        lines = forms.split(b"\n")[:-1]
        numbers = np.fromiter(map(self._forms.__getitem__, lines), np.uint32, len(lines))
        row = counts.text + np.uint32(len(self.documents))
        free = counts.free.view(np.uint8)
        self._arrays.append((row, numbers[counts.form], counts.frequency, free, counts.lengths))
        self.documents += documents
        self.postings += len(row)
        self.bytes += sum(len(document.body) for document in documents)

    @property
    def form_count(self) -> int:
        return len(self._forms)

    def forms(self) -> tuple[list[bytes], list[bytes]]:
        """The key and spelling of each distinct form."""
        fields = b"\t".join(self._forms).split(b"\t") if self._forms else []
        return fields[::2], fields[1::2]

    def latest(self) -> tuple[list[NewDocument], Numbers, list[Numbers]]:
        """The last document with each id, their lengths, and the postings: row, form, frequency, free."""
        row, *rest, lengths = (np.concatenate(parts) for parts in zip(*self._arrays, strict=True))
        last = sorted({document.head.id: place for place, document in enumerate(self.documents)}.values())
        if len(last) < len(self.documents):
            kept = np.isin(row, last)
            row, rest = np.searchsorted(last, row[kept]), [array[kept] for array in rest]
        return [self.documents[place] for place in last], lengths[last], [row, *rest]
