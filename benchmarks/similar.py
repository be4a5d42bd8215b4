"""`similar` beside Whoosh and OpenSearch: how many of the first ten articles are linked with the given one?

python -m benchmarks.similar DATA [--opensearch PROGRAM]

A link counts in either direction. Both peers get stemming and stored term vectors. Whoosh is run with its
default of 5 terms and with 30. OpenSearch is warmed up, and asked over one open connection.
"""

import argparse
import csv
import gzip
import http.client
import json
import random
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import fmean, median

from whoosh import fields
from whoosh.analysis import StemmingAnalyzer
from whoosh.index import create_in

from benchmarks.related_peers import opensearch
from benchmarks.timing import table
from csm_search import Index
from csm_search.evaluation.collection import read_corpus

QUERIES, PLACES = 200, 10
PORT = 19310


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


def more_like_this(documents, warming):
    connection = http.client.HTTPConnection("127.0.0.1", PORT)

    def call(method, path, *lines):
        body = "".join(json.dumps(line) + "\n" for line in lines).encode()
        connection.request(method, f"/pages{path}", body, {"Content-Type": "application/json"})
        return json.load(connection.getresponse())

    def find(name):
        query = {"more_like_this": {"fields": ["text"], "like": [{"_id": name}]}}
        found = call("POST", "/_search", {"size": PLACES, "_source": False, "query": query})
        return [hit["_id"] for hit in found["hits"]["hits"]]

    text = {"type": "text", "analyzer": "english", "term_vector": "yes"}
    call("PUT", "", {"settings": {"number_of_replicas": 0}, "mappings": {"properties": {"text": text}}})
    pairs = (({"index": {"_id": d.id}}, {"text": f"{d.title}\n\n{d.text}"}) for d in documents)
    call("POST", "/_bulk?refresh=true", *(line for pair in pairs for line in pair))
    for name in warming:
        find(name)
    return find


def rows(data, program):
    documents = list(read_corpus([data / "retrieval" / "wikispeedia-subjects" / "corpus.jsonl.gz"]))
    linked = links(data, documents)
    queries = random.Random(1).sample(sorted(linked), QUERIES)
    with (
        tempfile.TemporaryDirectory() as folder,
        whoosh_searcher(documents, folder) as searcher,
        Index(Path(folder, "csm"), create=True) as index,
        ExitStack() as stack,
    ):
        index.add(documents)
        systems = {"similar": lambda name: [hit.id for hit in index.similar(name, PLACES)]}
        systems |= {f"Whoosh, {terms} terms": partial(more_like, searcher, terms) for terms in (5, 30)}
        if program:
            stack.enter_context(opensearch([], program, Path(folder, "opensearch"), PORT))
            systems["OpenSearch"] = more_like_this(documents, sorted(set(linked) - set(queries))[:1000])
        for system, find in systems.items():
            precisions, times = [], []
            for name in queries:
                start = time.perf_counter()
                precisions.append(len(linked[name].intersection(find(name))) / PLACES)
                times.append(time.perf_counter() - start)
            yield system, f"{fmean(precisions):.3f}", f"{1000 * median(times):.1f}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--opensearch", metavar="PROGRAM")
    arguments = parser.parse_args()
    table("Similar articles", ("", "P@10", "median ms"), rows(arguments.data, arguments.opensearch))
