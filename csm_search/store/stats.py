"""The index in figures."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from csm_search.limits import check_count
from csm_search.store import FORMAT_VERSION, descriptions, fields, repeats
from csm_search.store.cache import remembered
from csm_search.store.snapshot import Snapshot
from csm_search.store.tables import Table
from csm_search.text.analysis import Analysis
from csm_search.text.words import FIELD

_EXAMPLES = 5
_EXAMPLE_CHARACTERS = 200
_VALUES = 10


@dataclass(frozen=True, slots=True)
class Repeated:
    text: str
    documents: int


@dataclass(frozen=True, slots=True)
class Stats:
    documents: int
    terms: int
    """The candidates for related terms, and the keys indexed for search only."""
    candidates: int
    postings: int
    descriptions: int
    weights: tuple[float, float]
    """The corpus's weights for a term that a document holds once, and twice."""
    bytes: int
    text_bytes: int
    """The part of `bytes` that is stored text."""
    format: int
    sentences: int
    """Those that relate terms."""
    repeated: int
    """The sentences and lines that are set aside, since they count in other documents."""
    most_repeated: tuple[Repeated, ...]
    plain_counts: bool
    """Whether nothing is ever set aside."""
    fields: dict[str, dict[str, int]]
    """Each field's commonest values, with their numbers of documents."""


def stats(snapshot: Snapshot, file_bytes: int) -> Stats:
    """Under a scope, the keys and bytes are still the whole index's, and no text is quoted."""
    txn, sizes = snapshot.txn, snapshot.sizes
    return Stats(
        documents=sizes.documents,
        terms=snapshot.totals.keys - sum(1 for _ in fields.keys_from(txn, FIELD)),
        candidates=snapshot.totals.shares.terms,
        postings=sizes.postings,
        descriptions=descriptions.count(txn, snapshot.in_scope),
        weights=snapshot.weights,
        bytes=file_bytes,
        text_bytes=txn.size(Table.DOCUMENT_BODY),
        format=FORMAT_VERSION,
        sentences=sizes.sentences,
        repeated=sizes.repeated,
        most_repeated=_most_repeated(snapshot) if sizes.repeated and snapshot.in_scope is None else (),
        plain_counts=snapshot.has_plain_counts(),
        fields=field_values(snapshot, _VALUES),
    )


def field_values(snapshot: Snapshot, limit: int) -> dict[str, dict[str, int]]:
    """Each field's commonest values among the documents in scope."""
    check_count("limit", limit)
    found = {}
    for name in fields.names(snapshot.txn):
        keys = list(fields.keys_from(snapshot.txn, f"{FIELD}{name}\t"))
        commonest = sorted(
            (-held, key) for key, held in zip(keys, snapshot.holding(keys), strict=True) if held
        )
        if commonest:
            found[name] = {snapshot.label(key).partition("\t")[2]: -held for held, key in commonest[:limit]}
    return found


@remembered()
def _most_repeated(snapshot: Snapshot) -> tuple[Repeated, ...]:
    found = []
    for digest, holders, number in islice(repeats.most_repeated(snapshot.txn), _EXAMPLES):
        document = snapshot.document(number)
        for analysis, is_title in ((Analysis(document.text), False), (Analysis(document.title), True)):
            if len(places := np.flatnonzero(analysis.digests(is_title) == digest)):
                words = analysis.sentences[places[0]]
                start, end = analysis.place(words.start, words.stop)
                found.append(
                    Repeated(" ".join(analysis.text[start:end].split())[:_EXAMPLE_CHARACTERS], holders)
                )
    return tuple(found)
