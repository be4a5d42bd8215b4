"""Clocks and reports shared by the benchmarks."""

import random
import statistics
import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

BANDS = ("5-20 documents", "100-400", "over 10%")


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def median_ms(action: Callable[[Any], object], inputs: Iterable[Any]) -> float:
    """Each input is timed once, the first time it is asked."""
    return 1000 * statistics.median(seconds(lambda value=value: action(value)) for value in inputs)


def draw_bands(frequencies: Mapping[str, int], documents: int, size: int, seed: int) -> list[list[str]]:
    """A seeded sample of terms from each of `BANDS`."""
    draw = random.Random(seed)
    limits = ((5, 20), (100, 400), (documents // 10 + 1, documents - 1))
    pools = [
        sorted(term for term, count in frequencies.items() if low <= count <= high) for low, high in limits
    ]
    return [draw.sample(pool, min(size, len(pool))) for pool in pools]


def folder_bytes(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


def table(title: str, headings: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    """Print a Markdown table."""
    headings = list(headings)
    print(f"\n### {title}\n\n| {' | '.join(headings)} |\n|{'---|' * len(headings)}")
    for row in rows:
        cells = (
            f"{cell:,.{2 if cell < 10 else 1}f}" if isinstance(cell, float) else str(cell) for cell in row
        )
        print(f"| {' | '.join(cells)} |", flush=True)
