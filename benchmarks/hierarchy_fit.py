"""Fit the shipped hierarchy coefficients again.

python -m benchmarks.hierarchy_fit DATA [--output FILE]
"""

import argparse
import json
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import cycle, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from csm_search import Index, hierarchy
from csm_search.formats.lists.glossary import read_glossary
from csm_search.hierarchy.combined import Measured
from csm_search.hierarchy.matrix import Expanded
from csm_search.hierarchy.models import MODELS, SHIPPED_FILE, Data, Model
from csm_search.hierarchy.pairs import read_pairs
from csm_search.hierarchy.training import Labelled, labelled
from csm_search.hierarchy.verdicts import Coefficients, Pair, Signs

GLOSSARIES = {"en": ("foldoc-en", "gcide-en"), "ja": ("wikipedia-ja",)}
PAIRS_AT_ONCE = 125
SMALL_SIZES = (1_000, 2_000, 5_000)
LEAST_DIRECTION = 0.6
"""People ask about siblings, whose direction is in doubt."""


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


class Sample(NamedTuple):
    """One glossary's pairs, as the default model sees them."""

    whole: Data
    small: Data
    signs: Signs
    siblings: Data


def shuffled_gold(data: Path, name: str) -> Labelled:
    """Gold files list their hierarchical pairs first."""
    rows = gold_rows(data, name)
    random.Random(0).shuffle(rows)
    return labelled(rows)


def siblings(gold: Labelled) -> list[Pair]:
    """Terms that the gold file puts under one term, and does not link to each other."""
    members = defaultdict(list)
    for pair, sign in zip(*gold, strict=True):
        if sign:
            broad, narrow = pair[::sign]
            members[broad].append(narrow)
    given = set(map(frozenset, gold.pairs))
    return [pair for terms in members.values() for pair in pairwise(terms) if frozenset(pair) not in given]


def sample(data: Path, name: str) -> Sample:
    described, gold = glossary(data, name), shuffled_gold(data, name)
    both = measured("default", described, gold.pairs + siblings(gold))
    is_gold = np.arange(len(both.stated)) < len(gold.pairs)
    small = joined(list(in_small_glossaries(described, gold.pairs)))
    return Sample(both.take(is_gold), small, gold.signs, both.take(~is_gold))


def fit_default(samples: Mapping[str, Sample], language: str) -> Coefficients:
    """One glossary alone teaches its own style, so all are used. The language's own count twice."""
    used = [*samples.values(), *(samples[name] for name in GLOSSARIES[language] if name in samples)]
    data = joined([part for found in used for part in (found.whole, found.small, found.siblings)])
    signs = [part for f in used for part in (f.signs, f.signs, np.zeros(len(f.siblings.stated), np.int64))]
    fitted = Model().fit(data, np.concatenate(signs))
    return fitted | {"least direction": LEAST_DIRECTION}


def fit_paper(data: Path, language: str) -> dict[str, Coefficients]:
    golds = {name: shuffled_gold(data, name) for name in GLOSSARIES[language]}
    expanded = joined(
        [measured("frequency", glossary(data, name), gold.pairs) for name, gold in golds.items()]
    )
    signs = np.concatenate([gold.signs for gold in golds.values()])
    return {name: Model(name).fit(expanded, signs) for name in MODELS if name != "default"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--output", type=Path, default=Path(hierarchy.__file__).with_name(SHIPPED_FILE))
    arguments = parser.parse_args()
    samples = {name: sample(arguments.data, name) for names in GLOSSARIES.values() for name in names}
    fitted = {
        language: {"default": fit_default(samples, language), **fit_paper(arguments.data, language)}
        for language in GLOSSARIES
    }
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
