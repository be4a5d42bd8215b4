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
from csm_search.store.strings import Strings
from csm_search.text.counting import KeysByDocument, Mentions, SentenceDigests, count_terms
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
    """`Counted`, with the documents' fields and dates, in a form that is quick to send and to merge."""

    keys: Strings
    """Of each form, ascending."""
    spellings: bytes
    """A line for each form. It is empty if it equals the key, or is never shown."""
    postings: KeysByDocument
    mentions: Mentions
    sentences: SentenceDigests
    lengths: Numbers
    days: Numbers
    """Each document's date as an ordinal, or 0."""


def analyse(documents: Sequence[Document], listed: tuple[str, ...]) -> Analysed:
    keys, spellings, postings, mentions, sentences, lengths = count_terms(
        [(d.text, d.title) for d in documents], term_list(listed)
    )
    values = [
        (at, *pair) for at, d in enumerate(documents) if d.fields for pair in fields.keys(d.fields).items()
    ]
    if values:
        holders, value_keys, value_spellings = zip(*values, strict=True)
        forms = np.arange(len(values)) + len(keys)
        more = np.array(holders), forms, np.ones(len(values)), np.zeros(len(values))
        postings = KeysByDocument._make(
            np.append(old, new).astype(old.dtype) for old, new in zip(postings, more, strict=True)
        )
        keys, spellings = [*keys, *value_keys], [*spellings, *value_spellings]
    strings = Strings.of(keys)
    order = strings.codes.argsort(kind="stable")
    places = np.empty(len(order), np.uint32)
    places[order] = np.arange(len(order))
    lines = np.array(["" if a == b else a for a, b in zip(spellings, keys, strict=True)], object).take(order)
    days = np.array([document.date.toordinal() if document.date else 0 for document in documents], np.intp)
    return Analysed(
        strings.take(order),
        "\n".join([*lines.tolist(), ""]).encode(),
        postings._replace(form=places.take(postings.form)),
        mentions,
        sentences,
        lengths,
        days,
    )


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
        self.forms += len(analysed.keys.codes)
        self.bytes += analysed.keys.size() + len(analysed.spellings) + sum(len(new.body) for new in documents)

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
