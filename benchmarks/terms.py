"""Related terms against three gold sets, and on noise.

python -m benchmarks.terms DATA
"""

import csv
import gzip
import json
import random
import sys
import tempfile
from pathlib import Path

from csm_search import Document, Index
from csm_search.evaluation.terms import TermsSettings, evaluate_terms

EVERY_QUERY = TermsSettings(queries=100_000)  # samples of 300 differ by 0.02
CORPORA = {
    "retrieval/wikispeedia-subjects/corpus.jsonl.gz": ("title", "links-wikispeedia-en", "associations-en"),
    "glossaries/foldoc-en.jsonl.gz": ("headword", "links-foldoc-en"),
}


def noise(size: int) -> list[Document]:
    """Documents of 3 to 25 sentences, whose words are drawn independently by Zipf's law."""
    draw, words = random.Random(0), [f"w{rank}x" for rank in range(3000)]
    weights = [1 / (rank + 5) for rank in range(len(words))]

    def sentence() -> str:
        return ", ".join(draw.choices(words, weights, k=draw.randint(4, 12)))

    return [Document(str(n), ". ".join(sentence() for _ in range(draw.randint(3, 25)))) for n in range(size)]


def main(data: Path, scratch: Path) -> None:
    for corpus, (title, *golds) in CORPORA.items():
        index = Index(scratch / title, create=True)
        with gzip.open(data / corpus, "rt", encoding="utf-8") as lines:
            index.add(
                Document(str(n), row["text"], row[title]) for n, row in enumerate(map(json.loads, lines))
            )
        for gold in golds:
            with gzip.open(data / f"gold/{gold}.tsv.gz", "rt", encoding="utf-8") as lines:
                rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
                pairs = [(row["first"], row["second"]) for row in rows]
            print(gold, evaluate_terms(index, pairs, EVERY_QUERY), flush=True)
    for size in (100, 1000):
        index = Index(scratch / str(size), create=True)
        index.add(noise(size))
        queries = random.Random(0).sample(index.terms(3), 300)
        shown = sum(len(index.related(query.term)) for query in queries)
        print(f"Noise of {size}: {shown / len(queries):.2f} terms a list")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder))
