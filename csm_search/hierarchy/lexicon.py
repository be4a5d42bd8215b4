"""The descriptions of one snapshot, read term by term and remembered until the next commit."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import TypeVar

from csm_search.hierarchy import analysis
from csm_search.hierarchy.names import stem_of
from csm_search.store import descriptions
from csm_search.store.descriptions import ID_BYTES, Entry, Place
from csm_search.store.snapshot import Snapshot

Value = TypeVar("Value")
Lookup = Callable[[Snapshot, str], Value]

_analysed_stems = lru_cache(maxsize=20_000)(analysis.stems)


def remembered(size: int) -> Callable[[Lookup[Value]], Lookup[Value]]:
    """Keep up to `size` of a function's results for all readers of a commit. Nobody may change them."""

    def decorate(function: Lookup[Value]) -> Lookup[Value]:
        @wraps(function)
        def recall(snapshot: Snapshot, term: str) -> Value:
            memo = snapshot.txn.memo
            known: dict[str, Value] = memo.get(function) or memo.setdefault(function, {})
            if (value := known.get(term)) is None:
                if len(known) >= size:
                    known.clear()
                value = known[term] = function(snapshot, term)
            return value

        return recall

    return decorate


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
    if not snapshot.totals.documents:
        return [0] * len(names)
    return snapshot.holding(map(stem_of, names))


def label(snapshot: Snapshot, headword: str) -> str:
    """How a description spells its headword."""
    return next(
        spelling
        for name, spelling in entries(snapshot, Place.HEADWORD, headword, 1)[0].names
        if name == headword
    )
