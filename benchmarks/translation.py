"""How often the top related term in English is a dictionary translation of a Japanese noun.

python -m benchmarks.translation DATA
"""

import csv
import gzip
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from benchmarks.corpora import articles
from csm_search import Index, analyze

MIN_PAIRS = 20


def main(data: Path) -> None:
    glosses: dict[str, set[str]] = defaultdict(set)
    with gzip.open(data / "gold/edict-ja-en.tsv.gz", "rt", encoding="utf-8") as lines:
        for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
            glosses[row["japanese"]].add(row["english"])
    with tempfile.TemporaryDirectory() as folder, Index(folder, create=True) as index:
        index.add(articles(data / "parallel/kyoto-ja-en.jsonl.gz"))
        terms, term_key = index.terms(raw=True), index.term_key
        sizes = {term.key: term.documents for term in terms}
        nouns = [term for term in terms if term.documents >= MIN_PAIRS and len(analyze(term.term)) == 1]
        gold = {noun: set(map(term_key, glosses[noun.term])) & sizes.keys() for noun in nouns}
        gold = {noun: keys for noun, keys in gold.items() if keys}

        def dice(noun):
            every = index.related(noun.term, len(sizes), language="en", raw=True)
            return sorted(
                every, key=lambda c: -c.documents / (noun.documents + sizes.get(term_key(c.term), 1e9))
            )

        methods = {
            "related --language en": lambda noun: index.related(noun.term, language="en"),
            "the same, --raw": lambda noun: index.related(noun.term, language="en", raw=True),
            "--raw --direction specific": lambda noun: index.related(
                noun.term, language="en", raw=True, direction="specific"
            ),
            "Dice": dice,
        }
        print(
            f"{len(gold):,} nouns in {MIN_PAIRS}+ sentence pairs with a one-word gloss that is in the corpus"
        )
        for name, method in methods.items():
            right = sum(term_key(top.term) in keys for noun, keys in gold.items() for top in method(noun)[:1])
            print(f"{right / len(gold):.1%}  {name}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
