"""Other ways to get related terms. Each is built from the documents' words, and returns its top ten."""

import json
import os
import subprocess
import time
import urllib.error
import urllib.request
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from scipy import sparse

Words = list[list[str]]
Related = Callable[[str], object]


def plain_scipy(words: Words) -> Related:
    """Weighted CSM with the whole matrix and every term's moments ready in RAM."""
    numbers: dict[str, int] = {}
    cells = [
        (row, numbers.setdefault(word, len(numbers)), min(count, 3))
        for row, document in enumerate(words)
        for word, count in Counter(document).items()
    ]
    rows, columns, counts = np.array(cells, np.int32).T
    by_document = sparse.csr_array((np.array([0, 0.84, 0.95, 1])[counts], (rows, columns)))
    by_term, names, n = by_document.T.tocsr(), list(numbers), len(words)
    sums = by_term.sum(axis=1)
    spread = np.sqrt(n * by_term.power(2).sum(axis=1) - sums**2)

    def related(word: str) -> list[str]:
        term = numbers[word]
        vector = by_term[[term]]
        held = by_document[vector.indices]
        scores = (n * (vector.data @ held) - sums[term] * sums) / spread
        scores[np.bincount(held.indices, minlength=len(names)) < 3] = 0
        best = np.argpartition(-scores, 11)[:11]
        return [names[other] for other in best[np.argsort(-scores[best])] if other != term]

    return related


def xapian_eset(words: Words, folder: Path) -> Related:
    import xapian

    database = xapian.WritableDatabase(str(folder), xapian.DB_CREATE_OR_OVERWRITE)
    for document in words:
        entry = xapian.Document()
        for word, count in Counter(document).items():
            entry.add_term(word, count)
        database.add_document(entry)
    database.close()
    enquire = xapian.Enquire(reader := xapian.Database(str(folder)))

    def related(word: str) -> list[bytes]:
        matches = xapian.RSet()
        for posting in reader.postlist(word):
            matches.add_document(posting.docid)
        enquire.set_query(xapian.Query(word))
        return [item.term for item in enquire.get_eset(10, matches)]

    return related


def gensim_word2vec(words: Words) -> Related:
    from gensim.models import Word2Vec

    vectors = Word2Vec(words, workers=2, seed=1).wv
    vectors.fill_norms()
    return lambda word: vectors.most_similar(word, topn=10)


@contextmanager
def opensearch(words: Words, program: str, folder: Path, port: int = 19200) -> Iterator[Related]:
    """`significant_terms` on a one-shard server of our own, on loopback, stopped afterwards."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def call(method: str, path: str, *lines: object) -> dict:
        body = "".join(json.dumps(line) + "\n" for line in lines).encode() or None
        headers = {"Content-Type": "application/json"}
        with opener.open(
            urllib.request.Request(f"http://127.0.0.1:{port}{path}", body, headers, method=method)
        ) as r:
            return json.load(r)

    def related(word: str) -> list[str]:
        terms = {"significant_terms": {"field": "words", "size": 10}}
        query = {"size": 0, "query": {"term": {"words": word}}, "aggs": {"related": terms}}
        found = call("POST", "/articles/_search?request_cache=false", query)
        return [bucket["key"] for bucket in found["aggregations"]["related"]["buckets"]]

    folder.mkdir()
    user = "nobody" if os.geteuid() == 0 else None  # OpenSearch refuses to run as root
    if user:
        folder.chmod(0o777)
        folder.parent.chmod(0o755)
    settings = {"network.host": "127.0.0.1", "http.port": port, "transport.port": port + 1}
    settings |= {"discovery.type": "single-node", "path.data": folder / "data", "path.logs": folder / "logs"}
    command = [program, *(f"-E{name}={value}" for name, value in settings.items())]
    server = subprocess.Popen(command, user=user, cwd=folder, stdout=subprocess.DEVNULL)
    try:
        for _ in range(120):
            try:
                call("GET", "/_cluster/health?wait_for_status=yellow")
                break
            except urllib.error.URLError:
                if server.poll() is not None:
                    raise
                time.sleep(1)
        mapping = {"properties": {"words": {"type": "keyword"}}}
        call("PUT", "/articles", {"settings": {"number_of_replicas": 0}, "mappings": mapping})
        for start in range(0, len(words), 1000):
            documents = ({"words": sorted(set(document))} for document in words[start : start + 1000])
            call("POST", "/articles/_bulk", *(line for entry in documents for line in ({"index": {}}, entry)))
        call("POST", "/articles/_refresh")
        call("POST", "/articles/_forcemerge?max_num_segments=1")
        call("POST", "/articles/_refresh")
        yield related
    finally:
        server.terminate()
        server.wait()
