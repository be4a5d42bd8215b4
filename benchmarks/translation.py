"""How often the top related term in English is a dictionary translation of a Japanese noun.

python -m benchmarks.translation DATA
"""

import csv
import gzip
import sys
import tempfile
from collections import defaultdict
from functools import cache
from pathlib import Path

from benchmarks.corpora import articles
from csm_search import Index, analyze
from csm_search.text.identity import stems_of
from csm_search.text.words import STEM

MIN_PAIRS = 20


@cache
def held(index: Index, word: str) -> int:
    """The documents with an English word's stem."""
    return index.read(lambda snapshot: snapshot.holding([STEM + stems_of(word)]))[0]


def main(data: Path) -> None:
    glosses: dict[str, set[str]] = defaultdict(set)
    with gzip.open(data / "gold/edict-ja-en.tsv.gz", "rt", encoding="utf-8") as lines:
        for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
            glosses[row["japanese"]].add(row["english"])
    with tempfile.TemporaryDirectory() as folder, Index(folder, create=True) as index:
        index.add(articles(data / "parallel/kyoto-ja-en.jsonl.gz"))
        nouns = [term for term in index.terms(MIN_PAIRS, raw=True) if len(analyze(term.term)) == 1]
        gold = {noun: {stems_of(g) for g in glosses[noun.term] if held(index, g)} for noun in nouns}
        gold = {noun: stems for noun, stems in gold.items() if stems}

        def dice(noun):
            every = index.related(noun.term, 10**6, language="en", raw=True)
            return sorted(every, key=lambda c: -c.documents / (noun.documents + held(index, c.term)))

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
            right = sum(stems_of(top.term) in keys for noun, keys in gold.items() for top in method(noun)[:1])
            print(f"{right / len(gold):.1%}  {name}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
