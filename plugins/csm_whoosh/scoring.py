"""Evaluate a query over one Whoosh segment, a term at a time.

Whoosh's own matchers slow down with every clause, and skip documents that belong in the top ten when
clauses are boosted or optional. Whole arrays have neither fault.
"""

from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from whoosh.query import And, AndMaybe, AndNot, DisjunctionMax, Not, Or, Query, Term
from whoosh.scoring import BM25F

from csm_whoosh.clauses import AddedClause, FreeTerm, StandIns
from csm_whoosh.postings import Documents, Floats, Mask, SegmentPostings

Found = tuple[Documents, Floats]


class Scores(NamedTuple):
    """One entry for each document of the segment."""

    hits: Mask
    score: Floats


class Segment:
    """One search's view of one segment. It scores each term once."""

    def __init__(self, searcher: Any, weighting: Any) -> None:
        self._searcher = searcher
        self._weighting = weighting
        self._words: dict[tuple[str, str], Found] = {}
        self._damping: dict[str, Floats | None] = {}
        self._evaluated: dict[Query, Scores] = {}
        reader = searcher.reader()
        self.postings = SegmentPostings(reader)
        self.live = np.ones(reader.doc_count_all(), np.bool_)
        if reader.has_deletions():
            self.live[list(reader.segment().deleted_docs())] = False

    def evaluate(self, query: Query, stand_ins: StandIns | None = None) -> Scores:
        """The query's hits and their scores; 0 for other documents. Deleted ones may be among the hits."""
        kind = type(query)
        if kind in (Term, FreeTerm):
            documents, scores = self._word(query.fieldname, query.text)
            found = self._spread(documents, scores * query.boost)
            if stand_ins and kind is FreeTerm and query.widens:
                for clause in stand_ins.get((query.fieldname, query.text), ()):
                    found.hits[self.occurrences(clause)[0]] = True
            return found
        if kind is Not:
            hits = ~self.evaluate(query.query).hits
            return Scores(hits, hits.astype(np.float64))
        if kind in (AndNot, AndMaybe):
            left, right = self.evaluate(query.a, stand_ins), self.evaluate(query.b)
            hits = left.hits & ~right.hits if kind is AndNot else left.hits
            return Scores(hits, (left.score + right.score) * hits)
        if (kind in (And, DisjunctionMax) or (kind is Or and not query.scale)) and query.subqueries:
            join = np.logical_and if kind is And else np.logical_or
            add = np.maximum if kind is DisjunctionMax else np.add
            hits, score = reduce(
                lambda a, b: Scores(join(a.hits, b.hits), add(a.score, b.score)),
                (self.evaluate(part, stand_ins) for part in query.subqueries),
            )
            return Scores(hits, score * hits * query.boost)
        if query not in self._evaluated:
            self._evaluated[query] = self._spread(*self._by_whoosh(query))
        return self._evaluated[query]

    def occurrences(self, clause: AddedClause) -> Found:
        """The documents that hold the clause, and its scores there before its boost."""
        parts = [self._word(clause.fieldname, word) for word in clause.wording.words]
        if len(parts) == 1:
            return parts[0]
        documents = self.postings.compound(clause.fieldname, clause.wording)
        documents = documents[self.live[documents]]
        # A compound is one term, at least as rare as its rarest word.
        return documents, reduce(np.maximum, (scores[held.searchsorted(documents)] for held, scores in parts))

    def _word(self, fieldname: str, word: str) -> Found:
        if (fieldname, word) not in self._words:
            if fieldname not in self._damping:
                self._damping[fieldname] = self._bm25_damping(fieldname)
            if (damping := self._damping[fieldname]) is None:
                return self._words.setdefault((fieldname, word), self._by_whoosh(Term(fieldname, word)))
            documents, weights = self.postings.word(fieldname, word)
            scale = self._searcher.get_parent().idf(fieldname, word) * (self._weighting.K1 + 1)
            self._words[fieldname, word] = documents, weights / (weights + damping[documents]) * scale
        return self._words[fieldname, word]

    def _bm25_damping(self, fieldname: str) -> Floats | None:
        """Each document's length term in `whoosh.scoring.bm25`. None if the field scores otherwise."""
        schema, weighting = self._searcher.schema, self._weighting
        if not (type(weighting) is BM25F and fieldname in schema and schema[fieldname].scorable):
            return None
        average = self._searcher.get_parent().avg_field_length(fieldname) or 1
        b: float = weighting._field_B.get(fieldname, weighting.B)
        return float(weighting.K1) * (1 - b + b / float(average) * self.postings.lengths(fieldname))

    def _by_whoosh(self, query: Query) -> Found:
        """Phrases, wildcards, ranges and every other kind of query mean what Whoosh makes of them."""
        matcher = query.matcher(self._searcher, self._searcher.context(weighting=self._weighting))
        documents, scores = [], []
        while matcher.is_active():
            documents.append(matcher.id())
            scores.append(matcher.score())
            matcher.next()
        return np.array(documents, np.intp), np.array(scores, np.float64)

    def _spread(self, documents: Documents, scores: Floats) -> Scores:
        spread = Scores(np.zeros(len(self.live), np.bool_), np.zeros(len(self.live)))
        spread.hits[documents] = True
        spread.score[documents] = scores
        return spread
