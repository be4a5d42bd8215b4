"""Try each stated limit from just below and just above, under a cap on memory and time.

python -m benchmarks.limits
"""

import gzip
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.timing import table

MEMORY_CAP = 4 << 30
SECONDS_CAP = 120
JAPANESE = "京都の寺院と庭園を、茶道の歴史とともに紹介する。"
ENGLISH = "The price of crude oil rose in New York. "


def fill(unit: str, characters: int) -> str:
    return (unit * (characters // len(unit) + 1))[:characters]


def record(text: str, name: str = "a", **more: object) -> str:
    return json.dumps({"id": name, "text": text, **more}, ensure_ascii=False) + "\n"


PADDED = record("tea", other="x" * 10_000).encode()

# The limit's name, the file's name, the limit, and the file's content at a given size.
CASES: list[tuple[str, str, int, Callable[[int], str | bytes]]] = [
    ("Japanese document", "a.jsonl", 20_000_000, lambda n: record(fill(JAPANESE, n))),
    ("English document", "a.jsonl", 20_000_000, lambda n: record(fill(ENGLISH, n))),
    ("Id", "a.jsonl", 2_000, lambda n: record("tea", "x" * n)),
    ("Record", "a.jsonl", 32_000_000, lambda n: record("tea", other="x" * n)),
    ("Text file", "a.txt", 20_000_000, lambda n: fill(ENGLISH + "\n", n)),
    ("HTML file", "a.html", 20_000_000, lambda n: fill(f"<p>{ENGLISH}</p>", n)),
    ("Markdown file", "a.md", 5_000_000, lambda n: fill(f"{ENGLISH}\n\n", n)),
    ("Front matter", "a.md", 100_000, lambda n: f"---\nnote: {'x' * n}\n---\ntea"),
    ("HTML nesting", "a.html", 2_000, lambda n: "<div>" * n + "tea"),
    ("Markdown nesting", "a.md", 49, lambda n: "- " * n + "tea"),
    ("JSON nesting", "a.jsonl", 1_000, lambda n: f'{{"id": "a", "text": "tea", "x": {"[" * n}{"]" * n}}}'),
    ("Gzip inflation", "a.jsonl.gz", 32_000_000, lambda n: gzip.compress(PADDED * (n // len(PADDED)))),
    ("Bad records in a row", "a.jsonl", 1_000, lambda n: record("tea") + "{\n" * n + record("cup", "b")),
]


def _cap() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS_CAP, SECONDS_CAP))


def attempt(name: str, content: str | bytes) -> str:
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / name).write_bytes(content.encode() if isinstance(content, str) else content)
        with (Path(folder) / "report").open("w+") as report:
            start = time.perf_counter()
            command = [sys.executable, "-m", "indexer", "add", name, "--json"]
            process = subprocess.Popen(
                command, cwd=folder, stdout=report, stderr=subprocess.DEVNULL, preexec_fn=_cap
            )
            _, _, usage = os.wait4(process.pid, 0)
            took = time.perf_counter() - start
            report.seek(0)
            result = json.loads(report.read() or "null")
    outcome = "CRASHED" if result is None else f"{result['added']} added, {len(result['problems'])} refused"
    return f"{outcome}; {took:.1f} s, {usage.ru_maxrss / 1000:,.0f} MB"


def rows() -> Iterator[list[str]]:
    for title, name, limit, content in CASES:
        yield [title, f"{limit:,}", *(attempt(name, content(int(limit * share))) for share in (0.9, 1.1))]


if __name__ == "__main__":
    table("Limits", ["Limit", "Size", "At 90%", "At 110%"], rows())
