"""Analysed documents on their way to a commit."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

import numpy as np

from csm_search.arrays import Numbers
from csm_search.documents import Document
from csm_search.store import fields, records
from csm_search.store.descriptions import Description
from csm_search.store.records import Head
from csm_search.text.counting import KeysByDocument, Mentions, SentenceDigests, count_terms, form_of
from csm_search.text.term_list import term_list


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


class Analysed(NamedTuple):
    """`Counted`, with the documents' fields and dates, in a form that is quick to send."""

    forms: bytes
    """A line for each, in order."""
    postings: KeysByDocument
    mentions: Mentions
    sentences: SentenceDigests
    lengths: Numbers
    days: Numbers
    """Each document's date as an ordinal, or 0."""


def analyse(documents: Sequence[Document], listed: tuple[str, ...]) -> Analysed:
    forms, postings, *rest = count_terms([(d.text, d.title) for d in documents], term_list(listed))
    values = [
        (at, form_of(*pair)) for at, d in enumerate(documents) for pair in fields.keys(d.fields).items()
    ]
    if values:
        holders, value_forms = zip(*values, strict=True)
        more = (
            np.array(holders),
            np.arange(len(values)) + len(forms),
            np.ones(len(values)),
            np.zeros(len(values)),
        )
        postings = KeysByDocument._make(
            np.append(old, new).astype(old.dtype) for old, new in zip(postings, more, strict=True)
        )
        forms += value_forms
    days = np.array([document.date.toordinal() if document.date else 0 for document in documents], np.intp)
    # Sorted here, on any core, so that a commit only has runs to merge.
    order = sorted(range(len(forms)), key=forms.__getitem__)
    places = np.empty(len(order), np.uint32)
    places[order] = np.arange(len(order))
    lines = "\n".join([*map(forms.__getitem__, order), ""]).encode()
    return Analysed._make((lines, postings._replace(form=places.take(postings.form)), *rest, days))


@dataclass
class Batch:
    """Everything for one commit."""

    documents: list[NewDocument] = field(default_factory=list)
    parts: list[Analysed] = field(default_factory=list)
    ends: list[SourceEnd] = field(default_factory=list)
    postings: int = 0
    forms: int = 0
    bytes: int = 0

    def add(self, documents: list[NewDocument], analysed: Analysed) -> None:
        self.documents += documents
        self.parts.append(analysed)
        self.postings += len(analysed.postings.form)
        self.forms += analysed.forms.count(b"\n")
        self.bytes += len(analysed.forms) + sum(len(new.body) for new in documents)

    def latest(self, listed: tuple[str, ...]) -> tuple[list[NewDocument], list[Analysed]]:
        """Of documents with one id, only the last counts. That is rare enough to analyse its part again."""
        last = {new.head.id: new for new in self.documents}
        documents, parts, given = [], [], iter(self.documents)
        for part in self.parts:
            if kept := [new for new in islice(given, len(part.days)) if last[new.head.id] is new]:
                documents += kept
                is_whole = len(kept) == len(part.days)
                parts.append(
                    part if is_whole else analyse([records.opened(n.head, n.body) for n in kept], listed)
                )
        return documents, parts
