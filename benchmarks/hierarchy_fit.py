"""Fit the shipped hierarchy coefficients again.

python -m benchmarks.hierarchy_fit DATA [--output FILE]
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from csm_search import Index, hierarchy
from csm_search.formats.glossary import read_glossary
from csm_search.hierarchy.combined import Measured
from csm_search.hierarchy.matrix import Expanded
from csm_search.hierarchy.models import MODELS, SHIPPED_FILE, Data, Model
from csm_search.hierarchy.pairs import read_pairs
from csm_search.hierarchy.training import Labelled, labelled
from csm_search.hierarchy.verdicts import Coefficients

GLOSSARIES = {"en": ("foldoc-en", "gcide-en"), "ja": ("wikipedia-ja",)}


@contextmanager
def glossary_index(data: Path, name: str) -> Iterator[Index]:
    with TemporaryDirectory() as folder, Index(folder, create=True) as index:
        index.describe(read_glossary(data / "glossaries" / f"{name}.jsonl.gz"))
        yield index


def gold_rows(data: Path, name: str) -> list[tuple[str, str, str]]:
    return read_pairs(data / "gold" / f"hierarchy-{name}.tsv")


def measured(index: Index, gold: Labelled) -> dict[str, Data]:
    """Each model's data. The paper's models share theirs."""
    default, paper = index.read(lambda s: [Model(name).measure(s, gold.pairs) for name in MODELS[:2]])
    return {name: default if name == "default" else paper for name in MODELS}


def joined(parts: Sequence[Data]) -> Data:
    first = parts[0]
    arrays = ("values", "stated", "possible") if isinstance(first, Measured) else ("powers",)
    fields = {name: np.concatenate([getattr(part, name) for part in parts]) for name in arrays}
    if isinstance(first, Expanded):
        fields["markers"] = [markers for part in parts for markers in part.markers]
    return replace(first, **fields)


def fit(data: Path, names: Sequence[str]) -> dict[str, Coefficients]:
    sets, signs = [], []
    for name in names:
        gold = labelled(gold_rows(data, name))
        with glossary_index(data, name) as index:
            sets.append(measured(index, gold))
        signs.append(gold.signs)
    return {m: Model(m).fit(joined([found[m] for found in sets]), np.concatenate(signs)) for m in MODELS}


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
