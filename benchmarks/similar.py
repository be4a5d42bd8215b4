"""`similar` beside Whoosh's `more_like`: how many of the first ten articles are linked with the given one?

python -m benchmarks.similar DATA

A link counts in either direction. Whoosh gets stemming and stored term vectors, and is run with its default
of 5 terms and with 30. Times are processor time.
"""

import argparse
import csv
import gzip
import random
import tempfile
import time
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import fmean, median

from whoosh import fields
from whoosh.analysis import StemmingAnalyzer
from whoosh.index import create_in

from benchmarks.timing import table
from csm_search import Index
from csm_search.evaluation.collection import read_corpus

QUERIES, PLACES = 200, 10


def links(data, documents):
    ids, linked = {document.title: document.id for document in documents}, defaultdict(set)
    with gzip.open(data / "gold" / "links-wikispeedia-en.tsv.gz", "rt", encoding="utf-8") as lines:
        for row in csv.DictReader(lines, delimiter="\t"):
            first, second = ids.get(row["first"]), ids.get(row["second"])
            if first and second and first != second:
                linked[first].add(second)
                linked[second].add(first)
    return linked


def whoosh_searcher(documents, folder):
    text = fields.TEXT(StemmingAnalyzer(), phrase=False, vector=True)
    index = create_in(folder, fields.Schema(id=fields.ID(stored=True), text=text))
    with index.writer(limitmb=512) as writer:
        for document in documents:
            writer.add_document(id=document.id, text=f"{document.title}\n\n{document.text}")
    return index.searcher()


def more_like(searcher, terms, name):
    hits = searcher.more_like(searcher.document_number(id=name), "text", top=PLACES, numterms=terms)
    return [hit["id"] for hit in hits]


def rows(data):
    documents = list(read_corpus([data / "retrieval" / "wikispeedia-subjects" / "corpus.jsonl.gz"]))
    linked = links(data, documents)
    queries = random.Random(1).sample(sorted(linked), QUERIES)
    with (
        tempfile.TemporaryDirectory() as folder,
        whoosh_searcher(documents, folder) as searcher,
        Index(Path(folder, "csm"), create=True) as index,
    ):
        index.add(documents)
        systems = {"similar": lambda name: [hit.id for hit in index.similar(name, PLACES)]}
        systems |= {f"Whoosh, {terms} terms": partial(more_like, searcher, terms) for terms in (5, 30)}
        for system, find in systems.items():
            precisions, times = [], []
            for name in queries:
                start = time.process_time()
                precisions.append(len(linked[name].intersection(find(name))) / PLACES)
                times.append(time.process_time() - start)
            yield system, f"{fmean(precisions):.3f}", f"{1000 * median(times):.1f}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    table("Similar articles", ("", "P@10", "median ms"), rows(parser.parse_args().data))
