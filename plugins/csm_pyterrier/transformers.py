"""`Expander` adds the column `expansion` to queries, and `Retriever` searches with it."""

from typing import Any, Unpack

from csm_search import Filter, Index, SearchSettings, needs_extra

with needs_extra("pyterrier"):
    import pandas as pd
    import pyterrier as pt

EXPANSION = "expansion"


class Expander(pt.Transformer):
    """Queries to expanded queries. Given results, it takes those as feedback and does not search."""

    def __init__(
        self, index: Index, settings: SearchSettings | str = "default", **scope: Unpack[Filter]
    ) -> None:
        self.index, self.settings = index.within(**scope), settings

    def transform(self, inp: Any) -> Any:
        with pt.validate.any(inp) as accepted:
            accepted.query_frame(extra_columns=["query"])
            accepted.result_frame(extra_columns=["query", "score"])
        queries = _queries(inp)
        given = {qid: dict(zip(rows["docno"], rows["score"], strict=True)) for qid, rows in _results(inp)}
        terms = [
            self.index.expand(text, self.settings, feedback=given.get(qid))
            for qid, text in zip(queries["qid"], queries["query"], strict=True)
        ]
        return queries.assign(**{EXPANSION: pd.Series(terms, dtype=object)})

    def __repr__(self) -> str:
        return "CsmExpander"


class Retriever(pt.Transformer):
    """Queries to their best documents by BM25. Given results, it scores those documents again."""

    def __init__(
        self,
        index: Index,
        settings: SearchSettings | str = "default",
        num_results: int = 1000,
        **scope: Unpack[Filter],
    ) -> None:
        self.index, self.settings, self.num_results = index.within(**scope), settings, num_results

    def transform(self, inp: Any) -> Any:
        with pt.validate.any(inp) as accepted:
            accepted.query_frame(extra_columns=["query"])
            accepted.result_frame(extra_columns=["query"])
        queries = _queries(inp)
        given = {qid: set(rows["docno"]) for qid, rows in _results(inp)}
        found = []
        for query in queries.to_dict("records"):
            wanted = given.get(query["qid"])
            limit = self.num_results if wanted is None else len(self.index)
            hits = self.index.search(
                query["query"], limit, expand=query.get(EXPANSION, ()), settings=self.settings
            )
            found += [(query["qid"], hit.id, hit.score) for hit in hits if wanted is None or hit.id in wanted]
        scores = pd.DataFrame(found, columns=["qid", "docno", "score"])
        scores = scores.astype({"qid": inp["qid"].dtype, "docno": str, "score": float})
        if "docno" in inp:
            kept = inp.drop(columns=["score", "rank"], errors="ignore")
            results = kept.merge(scores, "left", ["qid", "docno"]).fillna({"score": 0.0})
        else:
            results = queries.merge(scores, on="qid")
        return pt.model.add_ranks(results).sort_values(["qid", "rank"], ignore_index=True)

    def __repr__(self) -> str:
        return "CsmRetriever"


def _queries(frame: Any) -> Any:
    """One row for each query, with the columns that belong to it."""
    if "docno" in frame:
        frame = frame[[name for name in frame if name == EXPANSION or name in pt.model.query_columns(frame)]]
    return frame.drop_duplicates("qid", ignore_index=True)


def _results(frame: Any) -> Any:
    return iter(frame.groupby("qid")) if "docno" in frame else ()
