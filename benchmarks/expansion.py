"""Expansion's gains and losses on twelve test collections.

python -m benchmarks.expansion DATA             expansion beside the standard methods
python -m benchmarks.expansion DATA variants    every system and the recall preset, on the classic five
python -m benchmarks.expansion DATA hierarchy   what narrower and broader terms add, given a glossary
python -m benchmarks.expansion DATA short       short queries on whole sites: titles and broader terms
python -m benchmarks.expansion DATA holdout     choose settings without one collection, then test on it
"""

import argparse
import csv
import random
from dataclasses import replace
from itertools import product
from pathlib import Path
from statistics import fmean

from csm_search import SearchSettings
from csm_search.evaluation import Collection, Table, evaluate_retrieval, read_collection
from csm_search.evaluation.collection import read_corpus
from csm_search.retrieval.settings import PRESETS

CLASSIC = ("cranfield", "cisi", "cacm", "med", "npl")
OTHERS = ("scifact", "nfcorpus", "amagasaki", "jsquad", "jaquad", "mdn-ja-tags", "wikispeedia-subjects")
GLOSSARIES = dict.fromkeys(("cacm", "cisi"), "foldoc-en") | dict.fromkeys(OTHERS[2:6], "wikipedia-ja")
MOST_HURT, WORST_LOSS = 0.20, -0.01


def measure(data, systems, own, with_glossary=False, names=CLASSIC + OTHERS, most_queries=None):
    """For each collection, each system's share of queries hurt against unexpanded search, and its row."""
    results = {}
    for name in names:
        glossary = data / "glossaries" / f"{GLOSSARIES.get(name, 'gcide-en')}.jsonl.gz"
        collection = read_collection(data / "retrieval" / name)
        if most_queries and name in OTHERS:
            judged = [topic for topic in collection.topics.items() if topic[0] in collection.judgments]
            sample = random.Random(1).sample(judged, min(most_queries, len(judged)))
            collection = replace(collection, topics=dict(sample))
        named = None if systems is None else ["unexpanded", *systems]
        report = evaluate_retrieval(collection, systems=named, own=own, glossaries=[glossary] * with_glossary)
        before = {query: answer.figures["AP"] for query, answer in report.runs["unexpanded"].items()}
        hurt = {
            system: fmean(answer.figures["AP"] < 0.9 * before[query] for query, answer in run.items())
            for system, run in report.runs.items()
        }
        results[name] = hurt, {row.system: row for row in report.summary.rows}
    return results


def gain(results, system, names):
    return fmean(results[name][1][system].gain or 0 for name in names)


def hurt(results, system, names):
    return fmean(results[name][0][system] for name in names)


def print_maps(results):
    others = [name for name in OTHERS if name in results]
    rows = [
        (
            system,
            *(results[name][1][system].map for name in CLASSIC),
            gain(results, system, CLASSIC),
            max(hurt(results, system, [name]) for name in results),
            *(results[name][1][system].map for name in others),
        )
        for system in results[CLASSIC[0]][1]
    ]
    formats = ("", *[".3f"] * len(CLASSIC), "+.1%", ".1%", *[".3f"] * len(others))
    print(Table(("system", *CLASSIC, "gain", "most hurt", *others), formats, tuple(rows)).markdown())


def systems(data):
    print_maps(measure(data, ["rm3", "bo1", "csm"], {}))


def variants(data):
    print_maps(measure(data, None, {"csm, recall preset": PRESETS["recall"]}, names=CLASSIC))


def hierarchy(data):
    own = {"csm with broader terms": SearchSettings(broader=3)}
    print_maps(measure(data, ["hierarchy-only", "csm-no-hierarchy", "csm"], own, with_glossary=True))


def short(data):
    """A title asks for its own article. A broader term asks for those titled with its narrower terms."""
    sites = ("kyoto-ja", "mdn-ja", "wikinews-ja", "reuters-en")
    for name, kind in (("kyoto-ja", "broader terms"), *((site, "titles") for site in sites)):
        corpus = data / "articles" / f"{name}.jsonl.gz"
        titled = {}
        for document in read_corpus([corpus]):
            titled.setdefault(document.title, {})[document.id] = 1
        if kind == "titles":
            judgments = {
                title: titled[title] for title in random.Random(3).sample(sorted(filter(None, titled)), 500)
            }
        else:
            judgments = {}
            with (data / "gold" / "broader-wikipedia-ja.tsv").open(encoding="utf-8") as lines:
                for row in csv.DictReader(lines, delimiter="\t"):
                    if row["term"] in titled:
                        judgments.setdefault(row["broader"], {}).update(titled[row["term"]])
        report = evaluate_retrieval(
            Collection(name, (corpus,), {query: query for query in judgments}, judgments),
            systems=["unexpanded", "hierarchy-only", "csm-no-hierarchy", "csm"],
        )
        print(f"{name}, {report.summary.queries} {kind}\n\n{report.table().markdown()}", flush=True)


def holdout(data):
    """The chosen setting has the best classic gain of those within the limits on the other collections."""
    grid = {
        f"strength={s} smoothing={m} max_likeness={k}": replace(
            PRESETS["default"], strength=s, smoothing=m, max_likeness=k
        )
        for s, m, k in product((5.5, 8.5, 11), (0.4, 0.7), (0.5, 0.62))
    }
    results = measure(data, [], grid, most_queries=150)
    rows = []
    for left_out in results:
        classic, others = ([name for name in names if name != left_out] for names in (CLASSIC, OTHERS))
        safe = [
            system
            for system in grid
            if max(hurt(results, system, [name]) for name in classic + others) <= MOST_HURT
            and min(gain(results, system, [name]) for name in others) >= WORST_LOSS
        ]
        best = max(safe or grid, key=lambda system: gain(results, system, classic))
        rows.append((left_out, best, gain(results, best, [left_out]), hurt(results, best, [left_out])))
    means = (fmean(row[column] for row in rows[: len(CLASSIC)]) for column in (2, 3))
    rows.insert(len(CLASSIC), ("mean of the five", "", *means))
    headings = ("left out", "chosen on the others", "gain", "hurt")
    print(Table(headings, ("", "", "+.1%", ".1%"), tuple(rows)).markdown())
    gains = [gain(results, system, CLASSIC) for system in grid]
    print(f"The {len(grid)} settings gain from {min(gains):+.1%} to {max(gains):+.1%} on the five.")


if __name__ == "__main__":
    experiments = {
        "systems": systems,
        "variants": variants,
        "hierarchy": hierarchy,
        "short": short,
        "holdout": holdout,
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("experiment", nargs="?", default="systems", choices=experiments)
    arguments = parser.parse_args()
    experiments[arguments.experiment](arguments.data)
