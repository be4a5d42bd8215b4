"""The descriptions that a snapshot sees. Every query reads them through here, so that a scope holds."""

from functools import lru_cache, reduce

import numpy as np
from numpy.typing import NDArray

from csm_search.hierarchy.reading import analysis
from csm_search.store import descriptions
from csm_search.store.cache import remembered
from csm_search.store.codecs import Bytes
from csm_search.store.descriptions import ID_BYTES, Entry, Place
from csm_search.store.snapshot import Snapshot

Ids = NDArray[np.uint64]
"""Descriptions' ids as numbers, ascending."""

_analysed_stems = lru_cache(maxsize=20_000)(analysis.stems)


@remembered()
def _hidden(snapshot: Snapshot) -> set[bytes]:
    return descriptions.out_of_scope(snapshot.txn, snapshot.in_scope)


def _in_scope(snapshot: Snapshot, ids: Bytes) -> Bytes:
    if not ids or not (hidden := _hidden(snapshot)):
        return ids
    return b"".join([digest for digest in descriptions.split(ids) if digest not in hidden])


def _row(snapshot: Snapshot, place: Place, name: str) -> Bytes:
    """The ids of the descriptions with the term in this place."""
    return _in_scope(snapshot, descriptions.row(snapshot.txn, place, name))


def entries(snapshot: Snapshot, place: Place, name: str, limit: int | None = None) -> list[Entry]:
    """Ids are digests, so the first few are a fair sample."""
    ids = _row(snapshot, place, name)
    return descriptions.entries(snapshot.txn, ids if limit is None else ids[: limit * ID_BYTES])


def count(snapshot: Snapshot, place: Place, name: str) -> int:
    return len(_row(snapshot, place, name)) // ID_BYTES


@remembered(200_000)
def is_headword(snapshot: Snapshot, name: str) -> bool:
    return count(snapshot, Place.HEADWORD, name) > 0


def holding(snapshot: Snapshot, stems: list[str]) -> Ids:
    """The glossary descriptions that hold all of these."""
    rows = (np.frombuffer(_row(snapshot, Place.WORD, stem), ">u8") for stem in set(stems))
    return reduce(shared, [row.astype(np.uint64) for row in rows])


def shared(first: Ids, second: Ids) -> Ids:
    return np.intersect1d(first, second, assume_unique=True)


def with_ids(snapshot: Snapshot, ids: Ids) -> list[Entry]:
    return descriptions.entries(snapshot.txn, ids.astype(">u8").tobytes())


def size(snapshot: Snapshot) -> int:
    return descriptions.count(snapshot.txn) - len(_hidden(snapshot))


def one_each(snapshot: Snapshot) -> list[Entry]:
    """The first description of each headword."""
    rows = descriptions.rows_from(snapshot.txn, Place.HEADWORD, "")
    ids = {bytes(_in_scope(snapshot, ids)[:ID_BYTES]) for _, ids in rows}
    return descriptions.entries(snapshot.txn, b"".join(sorted(ids)))


def stems(entry: Entry) -> str:
    """`analysis.stems` of the text. A harvested description is read only now, to keep `add` fast."""
    return _analysed_stems(entry.text) if entry.stems is None else entry.stems


def documents(snapshot: Snapshot, names: list[str]) -> list[int]:
    """How many documents hold each term outside repeated text."""
    if not snapshot.sizes.documents:
        return [0] * len(names)
    return list(snapshot.counts_of(names).documents.tolist())


def label(snapshot: Snapshot, headword: str) -> str:
    """How a description spells its headword."""
    return next(
        spelling
        for name, spelling in entries(snapshot, Place.HEADWORD, headword, 1)[0].names
        if name == headword
    )
