"""Load `serve` over loopback with wrk: /api/related under Zipfian and under unrepeated queries, then every
endpoint while `add` writes.

python benchmarks/http_load.py DATA [--corpus kyoto-ja] [--seconds 60] [--workers 2]
"""

import argparse
import gzip
import json
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from urllib.parse import urlencode

from csm_search import Index

INDEXER = [sys.executable, "-m", "indexer"]
CONNECTIONS = 16
TERMS_PER_BAND = 1_000
ZIPF_REQUESTS = 1_000_000
ARTICLES_PER_ADD = 500
WRK_SCRIPT = """
local requests, at = {}, 0
function init(args)
  for path in io.lines(args[1]) do requests[#requests + 1] = wrk.format("GET", path) end
end
function request()
  at = at % #requests + 1
  return (requests[at]:gsub("UNIQUE", math.random(1e9)))
end
function done(summary, latency)
  local e = summary.errors
  print(summary.requests, e.connect + e.read + e.write + e.status + e.timeout, summary.duration,
        latency:percentile(50), latency:percentile(99), latency.max)
end
"""


def varied_terms(path: Path) -> list[str]:
    """Equal numbers of terms in 5 to 20 documents, in 21 to 400, and in more."""
    chance = random.Random(0)
    with Index(path) as index:
        every = index.terms(5)
    chosen = []
    for least, most in ((5, 20), (21, 400), (401, sys.maxsize)):
        if band := [term.term for term in every if least <= term.documents <= most]:
            chosen += chance.choices(band, k=TERMS_PER_BAND)
    chance.shuffle(chosen)
    return chosen


def zipfian(queries: list[str]) -> list[str]:
    """The query of rank r is asked 1/r times as often as the first."""
    distinct = list(dict.fromkeys(queries))
    weights = [1 / rank for rank in range(1, len(distinct) + 1)]
    return random.Random(0).choices(distinct, weights, k=ZIPF_REQUESTS)


def every_endpoint(terms: list[str]) -> Iterator[str]:
    for term, other in zip(terms, reversed(terms), strict=True):
        for name in ("related", "broader", "narrower", "expand", "search", "why"):
            yield f"/api/{name}?{urlencode({'q': term, 'other': other, 'expand': 'true'})}"


@contextmanager
def serving(index: Path, workers: int) -> Iterator[str]:
    command = [*INDEXER, "serve", "--index", str(index), "--port", "0", "--workers", str(workers), "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield json.loads(server.stdout.readline())["url"]
        finally:
            server.terminate()


def start_load(url: str, paths: list[str], seconds: int, folder: Path) -> subprocess.Popen[str]:
    script, listing = folder / "load.lua", folder / "paths.txt"
    script.write_text(WRK_SCRIPT)
    listing.write_text("\n".join(paths))
    options = ["-t1", f"-c{CONNECTIONS}", f"-d{seconds}s", "--timeout", "10s", "-s", str(script)]
    return subprocess.Popen(["wrk", *options, url, "--", str(listing)], stdout=subprocess.PIPE, text=True)


def report(label: str, load: subprocess.Popen[str]) -> bool:
    """Print wrk's figures, and say whether every request was answered."""
    last_line = load.communicate()[0].splitlines()[-1]
    requests, failed, microseconds, median, p99, worst = map(float, last_line.split())
    rate = requests / microseconds * 1e6
    print(
        f"{label}: {requests:,.0f} requests, {failed:,.0f} failed, {rate:,.0f} a second; "
        f"median {median / 1000:.0f} ms, 99% {p99 / 1000:.0f} ms, worst {worst / 1000:.0f} ms"
    )
    return requests > 0 and not failed


def add(index: Path, source: Path) -> None:
    subprocess.run(
        [*INDEXER, "add", str(source), "--index", str(index)], check=True, stdout=subprocess.DEVNULL
    )


def add_during(load: subprocess.Popen[str], index: Path, corpus: Path, folder: Path) -> int:
    """Add the corpus's articles again under new ids, a file at a time, until the load ends."""
    added = 0
    while load.poll() is None:
        with gzip.open(corpus, "rt", encoding="utf-8") as lines:
            while load.poll() is None and (batch := list(islice(lines, ARTICLES_PER_ADD))):
                copies = (json.loads(line) | {"id": f"copy-{added + n}"} for n, line in enumerate(batch))
                file = folder / f"more-{added}.jsonl"
                file.write_text("\n".join(map(json.dumps, copies)))
                add(index, file)
                added += len(batch)
    return added


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--corpus", default="kyoto-ja")
    parser.add_argument("--seconds", type=int, default=60, help="of each of the four loads")
    parser.add_argument("--workers", type=int, default=2)
    given = parser.parse_args()
    if not shutil.which("wrk"):
        sys.exit("this benchmark needs wrk on PATH")
    corpus = given.data / "articles" / f"{given.corpus}.jsonl.gz"

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        index = folder / "index"
        add(index, corpus)
        terms = varied_terms(index)
        related = [f"/api/related?{urlencode({'q': term})}" for term in terms]
        repeated = zipfian(related)
        # A parameter that changes each time keeps an answer from being found in the cache.
        unrepeated = [f"{path}&_=UNIQUE" for path in related]
        mixed = list(every_endpoint(terms))
        with serving(index, given.workers) as url:
            # A worker that is still starting would leave every connection to the other.
            start_load(url, mixed, 4, folder).communicate()
            time.sleep(1)
            loads = {"Zipfian, from cold": repeated, "Zipfian, warm": repeated, "never repeated": unrepeated}
            answered = [
                report(f"related, {label}", start_load(url, paths, given.seconds, folder))
                for label, paths in loads.items()
            ]
            load = start_load(url, mixed, given.seconds, folder)
            added = add_during(load, index, corpus, folder)
            answered.append(report(f"all endpoints, while add wrote {added:,} articles", load))
    sys.exit(0 if all(answered) else 1)


if __name__ == "__main__":
    main()
