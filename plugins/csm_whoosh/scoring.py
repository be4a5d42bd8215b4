"""Evaluate a query over one Whoosh segment, a term at a time.

Whoosh's own matchers slow down with every clause, and skip documents that belong in the top ten when
clauses are boosted or optional. Whole arrays have neither fault.
"""

from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from whoosh.query import And, AndMaybe, AndNot, DisjunctionMax, Not, Or, Query, Term

from csm_whoosh.clauses import AddedClause, StandIns
from csm_whoosh.postings import Documents, Floats, Mask, Postings, read_postings


class Scores(NamedTuple):
    """One entry for each document of the segment."""

    hits: Mask
    score: Floats


class Segment:
    """One search's view of one segment. It reads each term once."""

    def __init__(self, searcher: Any, weighting: Any) -> None:
        self._searcher = searcher
        self._weighting = weighting
        self._postings: dict[tuple[str, str], Postings] = {}
        self._evaluated: dict[Query, Scores] = {}
        reader = searcher.reader()
        self.live = np.zeros(reader.doc_count_all(), np.bool_)
        self.live[list(reader.all_doc_ids()) if reader.has_deletions() else slice(None)] = True

    def evaluate(self, query: Query) -> Scores:
        """The query's hits and their scores; 0 for other documents."""
        kind = type(query)
        if kind is Term:
            documents, scores, _ = self._read(query.fieldname, query.text, self.live)
            return self._spread(documents, scores * query.boost)
        if kind is Not:
            hits = ~self.evaluate(query.query).hits
            return Scores(hits, hits.astype(np.float64))
        if kind in (AndNot, AndMaybe):
            left, right = self.evaluate(query.a), self.evaluate(query.b)
            hits = left.hits & ~right.hits if kind is AndNot else left.hits
            return Scores(hits, (left.score + right.score) * hits)
        if (kind in (And, DisjunctionMax) or (kind is Or and not query.scale)) and query.subqueries:
            join = np.logical_and if kind is And else np.logical_or
            add = np.maximum if kind is DisjunctionMax else np.add
            hits, score = reduce(
                lambda a, b: Scores(join(a.hits, b.hits), add(a.score, b.score)),
                map(self.evaluate, query.subqueries),
            )
            return Scores(hits, score * hits * query.boost)
        if query not in self._evaluated:
            self._evaluated[query] = self._stand_ins(query) if kind is StandIns else self._by_whoosh(query)
        return self._evaluated[query]

    def occurrences(self, clause: AddedClause, wanted: Mask) -> tuple[Documents, Floats]:
        """Where the clause's words stand side by side, in the wanted documents at least, and its scores."""
        words, offsets = clause.wording
        parts = [self._read(clause.fieldname, word, wanted) for word in words]
        if len(parts) == 1:
            return parts[0].documents, parts[0].scores
        documents = reduce(
            lambda a, b: np.intersect1d(a, b, assume_unique=True), (part.documents for part in parts)
        )
        places = [part.documents.searchsorted(documents) for part in parts]
        # A compound is one term, at least as rare as its rarest word.
        scores = np.max([part.scores[at] for part, at in zip(parts, places, strict=True)], axis=0)
        form = self._searcher.schema[clause.fieldname].format if len(documents) else None
        if not (form and form.supports("positions")):
            return documents, scores
        starts = [
            [{position - offset for position in form.decode_positions(part.values[i])} for i in at.tolist()]
            for part, at, offset in zip(parts, places, offsets, strict=True)
        ]
        adjacent = np.array([bool(set.intersection(*each)) for each in zip(*starts, strict=True)])
        return documents[adjacent], scores[adjacent]

    def _read(self, fieldname: str, word: str, wanted: Mask) -> Postings:
        """Hits are found before they are reranked, so a later call never wants more than an earlier one."""
        if (fieldname, word) not in self._postings:
            found = read_postings(self._searcher, self._weighting, fieldname, word, wanted)
            self._postings[fieldname, word] = found
        return self._postings[fieldname, word]

    def _stand_ins(self, query: StandIns) -> Scores:
        found = [self.occurrences(clause, self.live)[0] for clause in query.clauses]
        return self._spread(np.concatenate(found), 0.0)

    def _by_whoosh(self, query: Query) -> Scores:
        """Phrases, wildcards, ranges and every other kind of query mean what Whoosh makes of them."""
        matcher = query.matcher(self._searcher, self._searcher.context(weighting=self._weighting))
        documents, scores = [], []
        while matcher.is_active():
            documents.append(matcher.id())
            scores.append(matcher.score())
            matcher.next()
        return self._spread(np.array(documents, np.intp), np.array(scores))

    def _spread(self, documents: Documents, scores: Floats | float) -> Scores:
        spread = Scores(np.zeros_like(self.live), np.zeros(len(self.live)))
        spread.hits[documents] = True
        spread.score[documents] = scores
        return spread
