"""The descriptions of one snapshot, read term by term and remembered until the next commit."""

from functools import lru_cache

from csm_search.hierarchy import analysis
from csm_search.store import descriptions
from csm_search.store.descriptions import ID_BYTES, Entry, Place
from csm_search.store.snapshot import Snapshot

_analysed_stems = lru_cache(maxsize=20_000)(analysis.stems)


def entries(snapshot: Snapshot, place: Place, name: str, limit: int | None = None) -> list[Entry]:
    """The descriptions with the term in this place. Ids are digests, so the first few are a fair sample."""
    ids = descriptions.row(snapshot.txn, place, name)
    return descriptions.entries(snapshot.txn, ids if limit is None else ids[: limit * ID_BYTES])


def count(snapshot: Snapshot, place: Place, name: str) -> int:
    return len(descriptions.row(snapshot.txn, place, name)) // ID_BYTES


def stems(entry: Entry) -> str:
    """`analysis.stems` of the text. A harvested description is read only now, to keep `add` fast."""
    return _analysed_stems(entry.text) if entry.stems is None else entry.stems


def documents(snapshot: Snapshot, names: list[str]) -> list[int]:
    """How many documents hold each term."""
    if not snapshot.sizes.documents:
        return [0] * len(names)
    return snapshot.holding(names)


def label(snapshot: Snapshot, headword: str) -> str:
    """How a description spells its headword."""
    return next(
        spelling
        for name, spelling in entries(snapshot, Place.HEADWORD, headword, 1)[0].names
        if name == headword
    )
