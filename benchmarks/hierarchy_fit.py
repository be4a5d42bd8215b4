"""Fit the shipped hierarchy coefficients again.

python -m benchmarks.hierarchy_fit DATA [--output FILE]
"""

import argparse
import json
import random
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from csm_search import Index, hierarchy
from csm_search.formats.glossary import read_glossary
from csm_search.hierarchy.combined import Measured
from csm_search.hierarchy.matrix import Expanded
from csm_search.hierarchy.models import MODELS, SHIPPED_FILE, Data, Model
from csm_search.hierarchy.pairs import read_pairs
from csm_search.hierarchy.training import labelled
from csm_search.hierarchy.verdicts import Coefficients, Pair

GLOSSARIES = {"en": ("foldoc-en", "gcide-en"), "ja": ("wikipedia-ja",)}
PAIRS_AT_ONCE = 125
SMALL_SIZES = (1_000, 2_000, 5_000)


def glossary(data: Path, name: str) -> list[tuple[str, str]]:
    return list(read_glossary(data / "glossaries" / f"{name}.jsonl.gz"))


@contextmanager
def index_of(pairs: Iterable[tuple[str, str]]) -> Iterator[Index]:
    with TemporaryDirectory() as folder, Index(folder, create=True) as index:
        index.describe(pairs)
        yield index


def gold_rows(data: Path, name: str) -> list[tuple[str, str, str]]:
    return read_pairs(data / "gold" / f"hierarchy-{name}.tsv")


def measured(model: str, described: Iterable[tuple[str, str]], pairs: list[Pair]) -> Data:
    with index_of(described) as index:
        return index.read(lambda snapshot: Model(model).measure(snapshot, pairs))


def in_small_glossaries(described: list[tuple[str, str]], pairs: list[Pair]) -> Iterator[Data]:
    """The pairs again, a few at a time, among few descriptions: most sites have fewer than a dictionary."""
    draw = random.Random(0)
    for start, size in zip(range(0, len(pairs), PAIRS_AT_ONCE), cycle(SMALL_SIZES)):
        batch = pairs[start : start + PAIRS_AT_ONCE]
        terms = {term.casefold() for pair in batch for term in pair}
        own = [pair for pair in described if pair[0].casefold() in terms]
        yield measured("default", own + draw.sample(described, size), batch)


def joined(parts: Sequence[Data]) -> Data:
    first = parts[0]
    arrays = ("values", "stated", "possible") if isinstance(first, Measured) else ("powers",)
    fields = {name: np.concatenate([getattr(part, name) for part in parts]) for name in arrays}
    if isinstance(first, Expanded):
        fields["markers"] = [markers for part in parts for markers in part.markers]
    return replace(first, **fields)


def fit(data: Path, names: Sequence[str]) -> dict[str, Coefficients]:
    default, paper, signs = [], [], []
    for name in names:
        described, gold = glossary(data, name), labelled(gold_rows(data, name))
        # Gold files list their hierarchical pairs first.
        order = np.random.default_rng(0).permutation(len(gold.pairs))
        pairs = [gold.pairs[place] for place in order]
        default += [measured("default", described, pairs), *in_small_glossaries(described, pairs)]
        paper.append(measured("frequency", described, pairs))
        signs.append(gold.signs[order])
    twice = np.concatenate([np.tile(found, 2) for found in signs])
    return {
        name: Model(name).fit(
            *((joined(default), twice) if name == "default" else (joined(paper), np.concatenate(signs)))
        )
        for name in MODELS
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--output", type=Path, default=Path(hierarchy.__file__).with_name(SHIPPED_FILE))
    arguments = parser.parse_args()
    fitted = {language: fit(arguments.data, names) for language, names in GLOSSARIES.items()}
    # Four significant digits come out the same on any machine.
    rounded = json.loads(json.dumps(fitted), parse_float=lambda text: float(f"{float(text):.4g}"))
    blocks = [
        f'"{language}": {{\n'
        + ",\n".join(f'  "{name}": {json.dumps(found, ensure_ascii=False)}' for name, found in models.items())
        + "\n}"
        for language, models in rounded.items()
    ]
    arguments.output.write_text("{" + ",\n".join(blocks) + "}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
