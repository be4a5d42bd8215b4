"""The Whoosh plugin beside Whoosh's own `key_terms` expansion: gain in MAP, speed, and overhead.

python -m benchmarks.whoosh_expansion DATA
"""

import random
import re
import sys
import tempfile
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from statistics import fmean, geometric_mean

import ir_measures
from whoosh.fields import ID, TEXT, Schema
from whoosh.index import create_in
from whoosh.qparser import AndGroup, OrGroup, QueryParser
from whoosh.query import Or, Query, Term
from whoosh.searching import Searcher

from benchmarks.corpora import articles
from benchmarks.timing import median_ms, table
from csm_search import Document, Index
from csm_search.evaluation.collection import Collection, read_collection, read_corpus
from csm_whoosh import ExpansionPlugin, analyzer

COLLECTIONS = ("cranfield", "cisi", "cacm", "med", "npl")
# Feedback documents and terms. The first pair is Whoosh's default.
KEY_TERMS = ((10, 5), (3, 5), (3, 10), (10, 30))
DEPTH = 1000
TITLES = 300
# Term vectors make `key_terms` as fast as it gets.
SCHEMA = Schema(id=ID(stored=True), body=TEXT(analyzer=analyzer(), vector=True))


def parser(group: type, index: Index | None = None) -> QueryParser:
    made = QueryParser("body", SCHEMA, group=group)
    if index:
        made.add_plugin(ExpansionPlugin(index, ["body"]))
    return made


def with_key_terms(searcher: Searcher, plain: QueryParser, documents: int, terms: int, text: str) -> Query:
    query = plain.parse(text)
    found = searcher.search(query, limit=documents).key_terms("body", documents, terms)
    return Or([query, *(Term("body", word, boost=weight) for word, weight in found)])


def whoosh_searcher(folder: Path, documents: Iterable[Document]) -> Searcher:
    ix = create_in(folder, SCHEMA)
    with ix.writer(limitmb=512) as writer:
        for document in documents:
            writer.add_document(id=document.id, body=f"{document.title}\n\n{document.text}")
    return ix.searcher()


def measure(
    searcher: Searcher, data: Collection, build: Callable[[str], Query]
) -> tuple[float, float, float]:
    """MAP, then the median ms from text to top ten: on first sight of each query, and on second."""
    # Topics are prose: their brackets and question marks are no query syntax.
    topics = {t: re.sub(r"\W+", " ", text).lower() for t, text in data.topics.items() if t in data.judgments}
    first, second = (median_ms(lambda text: searcher.search(build(text)), topics.values()) for _ in range(2))
    ids = [fields["id"] for fields in searcher.documents()]
    # Without a limit, since Whoosh's skipping can drop hits of a boosted `Or`.
    run = {
        topic: {
            ids[number]: score for score, number in searcher.search(build(text), limit=None).top_n[:DEPTH]
        }
        for topic, text in topics.items()
    }
    judgments = {topic: data.judgments[topic] for topic in topics}
    return ir_measures.calc_aggregate([ir_measures.AP], judgments, run)[ir_measures.AP], first, second


def compare(folder: Path) -> dict[str, tuple[float, float, float]]:
    data = read_collection(folder)
    documents = list(read_corpus(data.files))
    with (
        tempfile.TemporaryDirectory() as scratch,
        Index(Path(scratch, "csm"), create=True) as index,
        whoosh_searcher(Path(scratch), documents) as searcher,
    ):
        index.add(documents)
        plain = parser(OrGroup)
        systems = {"as typed": plain.parse, "ExpansionPlugin": parser(OrGroup, index).parse}
        for pair in KEY_TERMS:
            systems["key_terms, {} documents, {} terms".format(*pair)] = partial(
                with_key_terms, searcher, plain, *pair
            )
        return {name: measure(searcher, data, build) for name, build in systems.items()}


def report(results: list[dict[str, tuple[float, float, float]]]) -> None:
    rows = [
        [
            name,
            *(f"{each[name][0]:.3f}" for each in results),
            f"{fmean(each[name][0] / each['as typed'][0] - 1 for each in results):+.1%}",
        ]
        for name in results[0]
    ]
    table(f"MAP through Whoosh, OR grouping, top {DEPTH:,}", ["", *COLLECTIONS, "mean gain"], rows)
    for column, sight in ((1, "first"), (2, "second")):
        times = {name: [each[name][column] for each in results] for name in results[0]}
        rows = [
            [name, *row, f"{geometric_mean(row) / geometric_mean(times['ExpansionPlugin']):.1f}x"]
            for name, row in times.items()
        ]
        headings = ["", *COLLECTIONS, "the plugin is faster by"]
        table(f"Query text to top ten, median ms, {sight} sight of each query", headings, rows)


def overhead(file: Path) -> None:
    documents = articles(file)
    titles = [document.title for document in random.Random(0).sample(documents, TITLES)]
    with (
        tempfile.TemporaryDirectory() as scratch,
        Index(Path(scratch, "csm"), create=True) as index,
        whoosh_searcher(Path(scratch), documents) as searcher,
    ):
        index.add(documents)

        def search(made: QueryParser, allowed: set[int] | None, text: str) -> None:
            searcher.search(made.parse(text), filter=allowed)

        rows = []
        for name, group in (("AND", AndGroup), ("OR", OrGroup)):
            for seen, allowed in (("all", None), ("half", set(range(0, len(documents), 2)))):
                times = [median_ms(partial(search, parser(group, i), allowed), titles) for i in (None, index)]
                rows.append([name, seen, *times])
    headings = ["grouping", "documents allowed", "plain", "with the plugin"]
    table(f"Searching for {TITLES} titles of {file.name.partition('.')[0]}, median ms", headings, rows)


if __name__ == "__main__":
    report([compare(Path(sys.argv[1], "retrieval", name)) for name in COLLECTIONS])
    overhead(Path(sys.argv[1], "articles/kyoto-ja.jsonl.gz"))
