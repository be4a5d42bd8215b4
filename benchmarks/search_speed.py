"""Unexpanded search against bm25s, from query text to the top ten, one query at a time; and expansion's cost.

python -m benchmarks.search_speed DATA

English bm25s uses its own tokenizer, stop words and the Snowball stemmer. It has none for Japanese, so it
gets ours there. Each side answers every query once as new, then all again.
"""

import argparse
import random
import statistics
import tempfile
import time
from itertools import islice
from pathlib import Path

import bm25s
import Stemmer

from benchmarks.corpora import articles
from benchmarks.synthetic import corpus
from benchmarks.timing import median_ms, table
from csm_search import Document, Index, analyze
from csm_search.evaluation import read_collection
from csm_search.evaluation.collection import read_corpus

COLLECTIONS = ("cranfield", "npl", "scifact", "amagasaki")
ARTICLES = ("reuters-en", "kyoto-ja")
JAPANESE = ("amagasaki", "kyoto-ja")


def bm25s_search(documents, japanese):
    stemmer = Stemmer.Stemmer("english")

    def tokens(texts):
        if japanese:
            return [[token.key for token in analyze(text)] for text in texts]
        return bm25s.tokenize(texts, stopwords="en", stemmer=stemmer, return_ids=False, show_progress=False)

    engine = bm25s.BM25(k1=1.2, b=0.75)
    engine.index(tokens([f"{d.title}\n\n{d.text}" for d in documents]), show_progress=False)
    return lambda query: engine.retrieve(tokens([query]), k=10, show_progress=False)


def workloads(data):
    for name in COLLECTIONS:
        collection = read_collection(data / "retrieval" / name)
        yield name, list(read_corpus(collection.files)), list(collection.topics.values())
    for name in ARTICLES:
        documents = articles(data / "articles" / f"{name}.jsonl.gz")
        titles = sorted({document.title for document in documents if analyze(document.title)})
        yield name, documents, random.Random(1).sample(titles, 300)


def rows(data):
    for name, documents, queries in workloads(data):
        peer = bm25s_search(documents, name in JAPANESE)
        with tempfile.TemporaryDirectory() as folder, Index(Path(folder, "index"), create=True) as index:
            index.add(documents)
            # The analyzer remembers words, which should favour neither side.
            for query in queries:
                analyze(query)
            searches = [median_ms(search, queries) for _ in range(2) for search in (peer, index.search)]
            expanded = (index.expand, lambda query: index.search(query, expand=True))
            times = [*searches, *(median_ms(action, queries) for action in expanded)]
        yield name, *(f"{ms:.3f}" for ms in times)


def one_hit_rows(sizes=(1_000, 10_000, 100_000)):
    with tempfile.TemporaryDirectory() as folder, Index(Path(folder, "index"), create=True) as index:
        documents = corpus(max(sizes))
        for size in sizes:
            index.add(islice(documents, size - len(index)))
            times = []
            for number in range(20):
                index.add([Document("new", f"needle{number}, haystack")])
                times.append([processor_ms(index.search, word) for word in (f"needle{number}", "haystack")])
            yield size, *(f"{statistics.median(column):.3f}" for column in zip(*times, strict=True))


def processor_ms(search, query):
    start = time.process_time()
    search(query)
    return 1000 * (time.process_time() - start)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    headings = ("", "bm25s, new", "search, new", "bm25s, again", "search, again", "expand", "expanded search")
    table("Search, median ms", headings, rows(parser.parse_args().data))
    table("One hit, median ms", ("documents", "just after a commit", "the next search"), one_hit_rows())
