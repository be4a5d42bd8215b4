"""Read a term's postings from one Whoosh segment into arrays, scored as Whoosh would score them."""

from collections.abc import Sequence
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from whoosh.codec.whoosh3 import W3LeafMatcher
from whoosh.matching import FilterMatcher
from whoosh.reading import TermNotFound
from whoosh.scoring import BM25FScorer, bm25

Documents = NDArray[np.intp]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

# For each open reader and field, the lengths of the documents that were scored so far; NaN for the rest.
_lengths: WeakKeyDictionary[Any, dict[str, Floats]] = WeakKeyDictionary()


class Postings(NamedTuple):
    documents: Documents
    scores: Floats
    values: Sequence[bytes] = ()
    """Each posting's positions, still encoded."""


_NONE = Postings(np.empty(0, np.intp), np.empty(0))


def read_postings(searcher: Any, weighting: Any, fieldname: str, word: str, wanted: Mask) -> Postings:
    """The word's postings in the wanted documents, which must be live."""
    reader = searcher.reader()
    try:
        term = searcher.schema[fieldname].to_bytes(word)
        matcher = reader.postings(fieldname, term)
    except (KeyError, ValueError, TermNotFound):
        return _NONE
    if type(matcher) is FilterMatcher:
        matcher = matcher.child
    if type(matcher) is not W3LeafMatcher:
        return _step_through(searcher.postings(fieldname, term, weighting), wanted)
    documents, weights, values = _read_blocks(matcher, wanted)
    if not len(documents):
        return _NONE
    scorer = weighting.scorer(searcher, fieldname, term)
    if type(scorer) is not BM25FScorer:
        return _step_through(searcher.postings(fieldname, term, weighting), wanted)
    lengths = _field_lengths(reader, fieldname, documents)
    return Postings(documents, bm25(scorer.idf, weights, lengths, scorer.avgfl, scorer.B, scorer.K1), values)


def _read_blocks(matcher: Any, wanted: Mask) -> tuple[Documents, Floats, list[bytes]]:
    """Whole blocks at a time: Whoosh's public interface costs several calls for every posting."""
    numbers: list[int] = []
    weights: list[float] = []
    values: list[bytes] = []
    start = 0
    while matcher.is_active():
        end = matcher.block_max_id() + 1
        if wanted[start:end].any():
            matcher.id(), matcher.weight(), matcher.value()
            numbers += matcher._ids
            weights += matcher._weights
            values += matcher._values
        start = end
        matcher._next_block()
    documents = np.array(numbers, np.intp)
    kept = np.flatnonzero(wanted[documents])
    if len(kept) < len(values):
        values = [values[place] for place in kept.tolist()]
    return documents[kept], np.array(weights)[kept], values


def _step_through(matcher: Any, wanted: Mask) -> Postings:
    """For any codec and weighting model."""
    documents, scores, values = [], [], []
    while matcher.is_active():
        if wanted[matcher.id()]:
            documents.append(matcher.id())
            scores.append(matcher.score())
            values.append(matcher.value())
        matcher.next()
    return Postings(np.array(documents, np.intp), np.array(scores, np.float64), values)


def _field_lengths(reader: Any, fieldname: str, documents: Documents) -> Floats:
    fields = _lengths.setdefault(reader, {})
    if fieldname not in fields:
        fields[fieldname] = np.full(reader.doc_count_all(), np.nan)
    lengths = fields[fieldname]
    unknown = documents[np.isnan(lengths[documents])]
    lengths[unknown] = [reader.doc_field_length(number, fieldname, 1) or 1 for number in unknown.tolist()]
    return lengths[documents]
