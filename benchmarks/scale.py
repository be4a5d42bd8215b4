"""How building, adding and asking grow with the corpus, and what long use does to an index.

python -m benchmarks.scale [SIZE ...]
"""

import multiprocessing
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.synthetic import corpus, vocabulary
from benchmarks.timing import median_ms, seconds, table
from csm_search import Index

BANDS = ((10, 20), (100, 200))
CHURN = 10_000


def private_mb(process: psutil.Process) -> float:
    """Anonymous memory of a process and its children, shared pages counted once. The mapped index is not."""
    total = 0
    for member in (process, *process.children(recursive=True)):
        with suppress(OSError, IndexError):
            total += int(
                Path(f"/proc/{member.pid}/smaps_rollup").read_text().split("Pss_Anon:")[1].split()[0]
            )
    return total / 1000


def watched(function: Callable, *arguments: object) -> tuple[object, float]:
    """The result of a function in a new process, and that process's peak private memory."""
    context = multiprocessing.get_context("spawn")
    results = context.SimpleQueue()
    child = context.Process(target=_report, args=(results, function, arguments))
    child.start()
    peak, process = 0.0, psutil.Process(child.pid)
    while child.is_alive():
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, private_mb(process))
        time.sleep(0.25)
    if child.exitcode:
        raise SystemExit(f"{function.__name__} failed")
    return results.get(), peak


def _report(results, function: Callable, arguments: tuple) -> None:
    results.put(function(*arguments))


def build(path: Path, size: int) -> float:
    vocabulary()
    return seconds(lambda: Index(path, create=True).add(corpus(size)))


def queries(index: Index) -> list[list[str]]:
    """For each band, 100 words that are in that many documents."""
    words = vocabulary().tolist()
    random.Random(0).shuffle(words)

    found: list[list[str]] = [[] for _ in BANDS]
    for word in words:
        count = index.read(lambda snapshot, word=word: snapshot.holding([word]))[0]
        for band, (low, high) in zip(found, BANDS, strict=True):
            if low <= count <= high and len(band) < 100:
                band.append(word)
        if all(len(band) == 100 for band in found):
            break
    return found


def ask(path: Path, bands: list[list[str]]) -> list[float]:
    """Half of each band warms the process, and the other half is timed."""
    index = Index(path)
    times = [[median_ms(index.related, band[half::2]) for band in bands] for half in (0, 1)][1]
    for word in ("babababak", "bibababak"):  # in most documents: the most memory that a query can take
        index.related(word)
        index.search(word, expand=True)
    time.sleep(0.3)
    return times


def churn(folder: Path) -> None:
    """Half adds, half removals, each its own commit."""
    index, draw = Index(folder / "used", create=True), random.Random(0)
    live = {document.id: document for document in corpus(10_000)}
    index.add(live.values())
    for document in corpus(CHURN // 2, seed=2):
        index.add([live.setdefault(document.id, document)])
        index.remove([live.pop(draw.choice(list(live))).id])
    fresh = Index(folder / "fresh", create=True)
    fresh.add(live.values())
    bands = queries(fresh)
    assert all(index.related(word) == fresh.related(word) for band in bands for word in band[::2])
    rows = [
        [name, *(median_ms(one.related, band[1::2]) for band in bands), one.stats().bytes / 1e6]
        for name, one in (("a fresh build", fresh), (f"after {CHURN:,} single changes", index))
    ]
    table(
        "Long use, 10,000 documents", ["", *(f"`related` ms, in {a}-{b}" for a, b in BANDS), "file MB"], rows
    )


def main(sizes: list[int]) -> None:
    rows = []
    for size in sizes:
        with tempfile.TemporaryDirectory() as folder:
            took, build_mb = watched(build, Path(folder), size)
            index = Index(folder)
            times, reader_mb = watched(ask, Path(folder), queries(index))
            stats = index.stats()
            one_more = statistics.median(
                median_ms(index.add, [[document]]) for document in corpus(60, seed=1)
            )
            rows.append(
                [
                    f"{size:,}",
                    f"{stats.terms:,}",
                    stats.bytes / 1e6,
                    took,
                    build_mb,
                    one_more,
                    *times,
                    reader_mb,
                ]
            )
    asked = (f"`related` ms, in {low}-{high}" for low, high in BANDS)
    table(
        "Scale",
        ["documents", "terms", "file MB", "build s", "build MB", "one more, ms", *asked, "reader MB"],
        rows,
    )
    with tempfile.TemporaryDirectory() as folder:
        churn(Path(folder))


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [10_000, 100_000, 1_000_000])
