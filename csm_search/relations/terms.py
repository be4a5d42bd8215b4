"""The corpus's terms, as a list."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from csm_search.arrays import Numbers
from csm_search.limits import check_count
from csm_search.relations.choosing import is_showable
from csm_search.relations.cooccurrence import stands_free
from csm_search.relations.curation import Curation
from csm_search.store.snapshot import Snapshot
from csm_search.store.vocabulary import is_term


@dataclass(frozen=True, slots=True)
class Term:
    term: str
    key: str
    documents: int
    """Those whose own text holds it."""
    spellings: tuple[str, ...]
    """Most used first. Each document counts for the first spelling in it."""


def candidate_terms(
    snapshot: Snapshot, min_documents: int, raw: bool, keys: Iterable[str] | None = None
) -> Numbers:
    """The unblocked candidates: those with the given keys, else the whole terms, or with `raw` all."""
    if keys is None:
        numbers, counts = snapshot.frequent(min_documents)
        numbers = numbers[(counts.documents >= max(min_documents, 1)) & (raw | stands_free(counts))]
    else:
        numbers = np.array([term for key in keys if (term := snapshot.term(key)) is not None], np.intp)
    blocks = Curation(snapshot, []).blocks
    any_form = raw or keys is not None
    return numbers[
        [
            is_term(key) and not blocks(key) and (any_form or is_showable(snapshot, key))
            for key in snapshot.keys(numbers)
        ]
    ]


def terms(snapshot: Snapshot, min_documents: int, raw: bool) -> tuple[Term, ...]:
    check_count("min_documents", min_documents)
    numbers = candidate_terms(snapshot, min_documents, raw)
    sizes = snapshot.counts(numbers).documents.tolist()
    spelt = (
        (key, size, snapshot.spellings(key)) for key, size in zip(snapshot.keys(numbers), sizes, strict=True)
    )
    return tuple(Term(spellings[0], key, size, tuple(spellings)) for key, size, spellings in sorted(spelt))
