"""Measure the hierarchy.

python -m benchmarks.hierarchy DATA [models] [pairs] [broader] [speed] [harvest] [sample]
"""

import argparse
import csv
import random
import resource
import statistics
import subprocess
import sys
import time
from dataclasses import astuple, fields
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np

from benchmarks import hierarchy_fit, wordnet
from benchmarks.corpora import articles
from benchmarks.hierarchy_fit import SETS, Sample, fit_default, glossary, gold_rows, index_of
from benchmarks.timing import median_ms, seconds, table
from csm_search import Index
from csm_search.evaluation.hierarchy import HierarchyScore, evaluate_hierarchy, rates
from csm_search.hierarchy.models import Model, shipped
from csm_search.hierarchy.training import FOLDS, cross_validate, labelled, random_splits
from csm_search.hierarchy.verdicts import Coefficients, Signs
from csm_search.store.snapshot import Snapshot
from csm_search.text.identity import term_key
from csm_search.text.words import STEM

SEEDS = 10
SAMPLE = 60
SAMPLE_SEED = 2


def shown(values: tuple[object, ...]) -> list[object]:
    return [
        "" if value is None else f"{value:.3f}" if isinstance(value, float) else value for value in values
    ]


def models(data: Path) -> None:
    """The whole experiment, then the default model over more seeds."""
    model, seeded = Model(), []
    for name in SETS:
        gold = labelled(gold_rows(data, name))
        with index_of(glossary(data, name)) as index:
            scores = evaluate_hierarchy(index, gold_rows(data, name))
            found = index.read(lambda snapshot, pairs=gold.pairs: model.measure(snapshot, pairs))
        table(name, [field.name for field in fields(HierarchyScore)], (shown(astuple(s)) for s in scores))
        splits = (random_splits(gold.signs, seed) for seed in range(SEEDS))
        runs = np.array([rates(*cross_validate(model, found, gold.signs, split))[:2] for split in splits])
        seeded.append([name, *(f"{r.mean():.3f} ({r.min():.3f}-{r.max():.3f})" for r in runs.T)])
    table(f"The default model over {SEEDS} seeds", ("set", "accuracy", "found"), seeded)


def pairs(data: Path) -> None:
    pair_table({name: hierarchy_fit.sample(data, name, wordnet.FOLDER) for name in SETS})


def pair_table(samples: dict[str, Sample]) -> None:
    """The shipped default model, and its recipe fitted without the tested pairs or the tested glossary."""

    def fold(found: Sample, number: int, is_tested: bool) -> Sample:
        rows = {kind: (np.arange(len(found[kind][1])) % FOLDS == number) == is_tested for kind in found}
        return {kind: (data.take(rows[kind]), signs[rows[kind]]) for kind, (data, signs) in found.items()}

    folds = [fit_default(fold(found, n, False) for found in samples.values()) for n in range(FOLDS)]
    rows = []
    for name, found in samples.items():
        runs = {
            "shipped": [(shipped()["any"]["default"], found)],
            "unseen pairs": [(fitted, fold(found, n, True)) for n, fitted in enumerate(folds)],
            "unseen glossary": [(fit_default(samples[other] for other in SETS if other != name), found)],
        }
        rows += [[name, label, *shown(pair_rates(run))] for label, run in runs.items()]
    table("Pairs", ("set", "coefficients", "accuracy", "found", "far found", "siblings", "parts"), rows)


def pair_rates(run: list[tuple[Coefficients, Sample]]) -> tuple[float | None, ...]:
    """Siblings and parts are the shares wrongly called hierarchical."""

    def scores(kind: str) -> tuple[Signs, Signs]:
        right = np.concatenate([found[kind][1] for _, found in run])
        return right, np.concatenate([Model().predict(fitted, found[kind][0]).signs for fitted, found in run])

    right = {kind: np.equal(*scores(kind)).mean() for kind in run[0][1]}
    wrong = [1 - right[kind] if kind in right else None for kind in ("siblings", "parts")]
    return *rates(*scores("gold"))[:2], right.get("far"), *wrong


def broader(data: Path) -> None:
    """The top answer agrees if it ends with the gold term, or the gold term with it."""
    with (data / "gold" / "broader-wikipedia-ja.tsv").open(encoding="utf-8") as file:
        gold = [(row["term"], row["broader"]) for row in csv.DictReader(file, delimiter="\t")]
    with index_of(glossary(data, "wikipedia-ja")) as index:
        answers = [(top.term, right) for term, right in gold for top in index.broader(term, 1)]
    agreeing = sum(top.endswith(right) or right.endswith(top) for top, right in answers)
    row = shown((len(gold), len(answers) / len(gold), agreeing / len(gold)))
    table("The top broader term", ("headwords", "answered", "agreeing"), [row])


def speed(data: Path) -> None:
    """Queries run in a process of their own, so that its peak memory is theirs."""
    with index_of(glossary(data, "gcide-en")) as index:
        program = "import sys; from benchmarks.hierarchy import queries; queries(*sys.argv[1:])"
        subprocess.run([sys.executable, "-c", program, str(data), str(index.path)], check=True)


def queries(data: str, folder: str) -> None:
    """Warm means after as many calls with other terms."""
    pairs = [row[:2] for row in gold_rows(Path(data), "gcide-en")]
    random.Random(0).shuffle(pairs)
    with Index(folder) as index:
        calls = {
            "classify": lambda pair: index.classify(*pair),
            "broader": lambda pair: index.broader(pair[0]),
            "narrower": lambda pair: index.narrower(pair[0]),
        }
        rows = [
            [name, median_ms(call, pairs[::2]), median_ms(call, pairs[1::2])] for name, call in calls.items()
        ]
        write = seconds(lambda: index.describe([("Zorilla", "A small mammal of Africa.")]))
        read = seconds(lambda: index.classify("mammal", "zorilla"))
    table("gcide-en, median ms", ("call", "warming", "warm"), rows)
    peak = next(line for line in Path("/proc/self/status").read_text().splitlines() if "VmHWM" in line)
    print(f"\nPeak memory {int(peak.split()[1]) / 1024:.0f} MB")
    print(f"One new description: {1000 * write:.0f} ms, and {1000 * read:.0f} ms for the next classify")


def harvest(data: Path) -> None:
    """The processor time of `add`, workers included, with and without harvesting."""

    def processor_time() -> float:
        workers = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + workers.ru_utime + workers.ru_stime

    def add(documents: list) -> float:
        with TemporaryDirectory() as folder, Index(folder, create=True) as index:
            start = processor_time()
            index.add(documents)
            return processor_time() - start

    rows = []
    for name in ("kyoto-ja", "reuters-en"):
        documents, times = articles(data / "articles" / f"{name}.jsonl.gz"), []
        for _ in range(3):
            with patch("csm_search.ingest.loading.harvest", lambda *_: []):
                bare = add(documents)
            times.append((bare, add(documents)))
        bare, full = map(statistics.median, zip(*times, strict=True))
        rows.append([name, bare, full, f"{full / bare - 1:.1%}"])
    table("Processor seconds of add, median of three", ("articles", "without", "with", "cost"), rows)


def sample(data: Path) -> None:
    """Direct links to read, after only `add`."""
    for name in ("portal-ja", "kyoto-ja", "mdn-ja"):
        with TemporaryDirectory() as folder, Index(folder, create=True) as index:
            index.add(articles(data / "articles" / f"{name}.jsonl.gz"))
            links = sorted(direct_links(index))
        drawn = random.Random(SAMPLE_SEED).sample(links, min(SAMPLE, len(links)))
        table(f"{name}: {len(links):,} links", ("term", "broader", "score"), map(shown, drawn))


def direct_links(index: Index) -> list[tuple[str, str, float]]:
    """Those of every headword, and of every term that two documents hold."""

    def labels(snapshot: Snapshot) -> list[str]:
        terms, counts = snapshot.frequent(2)
        keys = snapshot.keys(terms[counts.free > 0])
        return [snapshot.label(key) for key in keys if not key.startswith(STEM)]

    terms = {term_key(term): term for term in (*index.read(labels), *index.headwords())}
    return [(t, up.term, up.score) for t in terms.values() for up in index.broader(t, 99) if up.steps == 1]


def main() -> None:
    parts = {part.__name__: part for part in (models, pairs, broader, speed, harvest, sample)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", choices=[[], *parts])
    arguments = parser.parse_args()
    for name in arguments.parts or parts:
        parts[name](arguments.data)


if __name__ == "__main__":
    main()
