"""The processor time of the costliest requests that the API's limits allow, none of them from the cache.

python benchmarks/request_cost.py DATA [--corpus kyoto-ja]
"""

import argparse
import datetime
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from starlette.testclient import TestClient

from csm_search import Document, Index, read_file
from csm_web.parameters import MAX_CHARACTERS
from csm_web.server import Site

TARGET_MS = 100
FIRST_DAY = datetime.date(2020, 1, 1)
DAYS = 1_000
REQUESTS = [
    "related?limit=100",
    "related?limit=100&language=en",
    "related?limit=100&min_confidence=0&direction=general",
    "search?limit=100",
    "search?limit=100&expand=true",
    "why?limit=10&other={common}",
    "why?limit=10&other={rare}",
    *(f"{name}?limit=100" for name in ("expand", "broader", "narrower")),
    *(f"{name}?" for name in ("interpret", "synonyms", "tree", "neighbourhood", "examples", "overview")),
    "similar?limit=20",
]


def dated(corpus: Path) -> Iterator[Document]:
    documents = (found for found in read_file(corpus) if isinstance(found, Document))
    for number, document in enumerate(documents):
        yield replace(document, url=f"/{document.title}", date=FIRST_DAY + datetime.timedelta(number % DAYS))


def report(index: Index) -> None:
    terms = [term.term for term in sorted(index.terms(20, raw=True), key=lambda term: -term.documents)]
    texts = (document.text for document in map(index.document, index.ids()[::100]))
    kinds = {
        "commonest": terms[:5],
        "100th": terms[99:104],
        "common terms": [" ".join(terms)[:MAX_CHARACTERS]],
        "passages": [text[:MAX_CHARACTERS] for text in texts if len(text) > MAX_CHARACTERS][:5],
    }
    with TestClient(Site(index.path, (), (), True, {}, "")(), base_url="http://localhost") as client:

        def cost(request: str, query: str) -> float:
            url = client.base_url.join("/api/" + request.format(common=terms[5], rare=terms[len(terms) // 4]))
            url = url.copy_merge_params({"q": query, "url": f"/{query}"[:MAX_CHARACTERS]})
            start = time.process_time()
            client.get(url).raise_for_status()
            return (time.process_time() - start) * 1000

        for request in REQUESTS:  # imports and the dictionary load once for each process
            cost(request, terms[-1])
        print(f"Worst ms, against {TARGET_MS}: " + ", ".join(kinds))
        for request in REQUESTS:
            print(request, *(f"{max(cost(request, q) for q in queries):.0f}" for queries in kinds.values()))
        for share in (0.1, 0.7, 0.99):
            since = FIRST_DAY + datetime.timedelta(round(DAYS * (1 - share)))
            print(f"related, new filter over {share:.0%}: {cost(f'related?since={since}', terms[99]):.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--corpus", default="kyoto-ja")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Index(folder, create=True) as index:
        index.add(dated(given.data / "articles" / f"{given.corpus}.jsonl.gz"))
        report(index)


if __name__ == "__main__":
    main()
