"""Fit the shipped hierarchy coefficients again.

python -m benchmarks.hierarchy_fit DATA [--wordnet FOLDER] [--output FILE]
"""

import argparse
import json
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import cycle, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks import wordnet
from csm_search import Document, Index, hierarchy
from csm_search.formats.lists.glossary import read_glossary
from csm_search.hierarchy.default.combined import Measured
from csm_search.hierarchy.models import MODELS, SHIPPED_FILE, Data, Model
from csm_search.hierarchy.paper.matrix import Expanded
from csm_search.hierarchy.training import Labelled, labelled, read_pairs
from csm_search.hierarchy.verdicts import Coefficients, Pair, Signs

GLOSSARIES = {"en": ("foldoc-en", "gcide-en"), "ja": ("wikipedia-ja",)}
SETS = [name for names in GLOSSARIES.values() for name in names]
PAIRS_AT_ONCE = 125
SMALL_SIZES = (1_000, 2_000, 5_000)
FROM_WORDNET = {"near": 3_000, "far": 750, "parts": 1_500, "other siblings": 1_500}
"""The most pairs of each kind that gcide-en gets besides its gold file's."""
GOLD_WEIGHT = 3_000

Sample = dict[str, tuple[Data, Signs]]
"""One glossary's pairs of each kind, as the default model sees them, and the right answers."""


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


def among_articles(described: list[tuple[str, str]], gold: Labelled) -> tuple[Data, Signs]:
    """The pairs again, with each description as an article: most sites have no glossary at all."""
    pairs = gold.pairs + siblings(gold)
    with TemporaryDirectory() as folder, Index(folder, create=True) as index:
        index.add(Document(str(number), text, title) for number, (title, text) in enumerate(described))
        found = index.read(lambda snapshot: Model().measure(snapshot, pairs))
    return found, np.pad(gold.signs, (0, len(pairs) - len(gold.pairs)))


def joined(parts: Sequence[Data]) -> Data:
    first = parts[0]
    arrays = ("values", "stated", "possible") if isinstance(first, Measured) else ("powers",)
    fields = {name: np.concatenate([getattr(part, name) for part in parts]) for name in arrays}
    if isinstance(first, Expanded):
        fields["markers"] = [markers for part in parts for markers in part.markers]
    return replace(first, **fields)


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


def sample(data: Path, name: str, folder: Path) -> Sample:
    described, gold = glossary(data, name), shuffled_gold(data, name)
    kinds = {"gold": gold.pairs, "siblings": siblings(gold)}
    if name == "gcide-en":  # FOLDOC mostly means other senses than WordNet does
        given = {frozenset(pair) for pairs in kinds.values() for pair in pairs}
        for kind, pairs in wordnet.pairs(folder, {headword.casefold() for headword, _ in described}).items():
            kinds[kind] = [pair for pair in pairs if frozenset(pair) not in given][: FROM_WORDNET[kind]]
        kinds["random"] = [(one[0], other[1]) for one, other in pairwise(kinds["near"] + kinds["far"])]
    signs = {kind: np.full(len(pairs), int(kind in ("near", "far"))) for kind, pairs in kinds.items()}
    signs["gold"] = gold.signs
    with index_of(described) as index:
        found = index.read(lambda s: {kind: (Model().measure(s, kinds[kind]), signs[kind]) for kind in kinds})
    if name != "gcide-en":  # a dictionary's senses are nothing like articles
        found["articles"] = among_articles(described, gold)
    return found | {"small": (joined(list(in_small_glossaries(described, gold.pairs))), gold.signs)}


def fit_default(samples: Iterable[Sample]) -> Coefficients:
    """One glossary alone teaches its own style, so all are used. A small gold file counts more often."""
    parts = []
    for found in samples:
        again = round(GOLD_WEIGHT / len(found["gold"][1]))
        parts += [*found.values(), *[found["gold"], found["siblings"]] * again]
    return Model().fit(joined([data for data, _ in parts]), np.concatenate([signs for _, signs in parts]))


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
    parser.add_argument("--wordnet", type=Path, default=wordnet.FOLDER)
    parser.add_argument("--output", type=Path, default=Path(hierarchy.__file__).with_name(SHIPPED_FILE))
    arguments = parser.parse_args()
    samples = [sample(arguments.data, name, arguments.wordnet) for name in SETS]
    fitted = {language: fit_paper(arguments.data, language) for language in GLOSSARIES}
    write(fitted | {"any": {"default": fit_default(samples)}}, arguments.output)


def write(fitted: dict[str, dict[str, Coefficients]], output: Path) -> None:
    """A line for each model, to four significant digits."""
    rounded = json.loads(json.dumps(fitted), parse_float=lambda text: float(f"{float(text):.4g}"))
    blocks = [
        f'"{language}": {{\n'
        + ",\n".join(f'  "{name}": {json.dumps(found, ensure_ascii=False)}' for name, found in models.items())
        + "\n}"
        for language, models in rounded.items()
    ]
    output.write_text("{" + ",\n".join(blocks) + "}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
