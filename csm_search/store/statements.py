"""Read back what sentences say of pairs of terms."""

from typing import NamedTuple

import numpy as np

from csm_search.store import vocabulary
from csm_search.store.snapshot import Snapshot
from csm_search.text.statements import statement_key


class Stated(NamedTuple):
    key: str
    """For `Snapshot.label`, which gives its commonest spelling, and `Snapshot.postings`."""
    first: str
    second: str
    documents: int
    """How many in scope say so in their own text."""


def stated(snapshot: Snapshot, kind: str, first: str | None = None) -> list[Stated]:
    """The statements of a kind, all or about one term, in order of key."""
    found = vocabulary.starting_with(snapshot.txn, statement_key(kind, *filter(None, [first])))
    documents = snapshot.counts(np.array(list(found.values()), np.intp)).documents.tolist() if found else []
    return [
        Stated(key, key.split("\t")[1], key.split("\t")[2], count)
        for key, count in zip(found, documents, strict=True)
        if count
    ]
