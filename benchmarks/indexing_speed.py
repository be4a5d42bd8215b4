"""`add` beside its peers: a whole corpus, one more article, the index's size, and the commands' start-up."""

import random
import statistics
import subprocess
import sys
from functools import partial
from pathlib import Path

from benchmarks import indexing_peers as peers
from benchmarks.corpora import articles
from benchmarks.timing import folder_bytes, median_ms, seconds, table
from csm_search import Document, Index

SINGLE_ADDS = 40


def command(*arguments: object) -> float:
    """The seconds that a Python process with these arguments takes."""
    line = [sys.executable, *map(str, arguments)]
    return seconds(lambda: subprocess.run(line, check=True, capture_output=True))


def build(file: Path, language: str, scratch: Path) -> Index:
    """Time a build of the file, then single adds on top of it. Returns our index."""
    documents = articles(file)
    times, adders = {}, {}
    ours = [
        command("-m", "indexer", "add", file, "--index", scratch / f"{language}-{run}") for run in range(3)
    ]
    times["csm-search, the whole command"] = statistics.median(ours)

    def library(run: int) -> None:
        Index(scratch / f"{language}-library-{run}", create=True).add(documents)

    times["csm-search, `Index.add`"] = median_ms(library, range(3)) / 1000
    if language == "ja":
        times["bare MeCab, one core"] = seconds(lambda: peers.bare_mecab(documents))
    for name, peer in (("Whoosh", peers.whoosh), ("Xapian", peers.xapian), ("tantivy", peers.tantivy)):
        folder = scratch / f"{language}-{name}"
        times[name] = seconds(lambda: adders.update({name: peer(documents, folder, language)}))  # noqa: B023
    vectors = partial(peers.whoosh, documents, scratch / f"{language}-vectors", language, for_size=True)
    times["Whoosh with term vectors"] = seconds(vectors)
    rows = ([name, time, f"{time / times['csm-search, `Index.add`']:.2f}x"] for name, time in times.items())
    table(f"Indexing {file.name}, {len(documents):,} articles", ["", "seconds", "against `Index.add`"], rows)

    _one_more(Index(scratch / f"{language}-1"), documents, adders)
    built, compacted = Index(scratch / f"{language}-0").stats(), Index(scratch / f"{language}-2").compact()
    sizes = {
        "csm-search, as built": built.bytes - built.text_bytes,
        "csm-search, after `compact`": compacted.bytes - compacted.text_bytes,
        "Whoosh with term vectors": folder_bytes(scratch / f"{language}-vectors"),
    }
    table("Size without the stored text", ["", "MB"], ([name, size / 1e6] for name, size in sizes.items()))
    return Index(scratch / f"{language}-0")


def _one_more(index: Index, documents: list[Document], adders: dict[str, peers.AddOne]) -> None:
    """The articles are taken out first, so that they bring new terms as new articles do."""
    draw = random.Random(1)
    extra = draw.sample(documents, SINGLE_ADDS)
    index.remove([document.id for document in extra])
    extra = [Document(f"new {document.id}", document.text, document.title) for document in extra]
    queries = draw.sample([term.term for term in index.terms(100) if term.documents <= 400], 2 * SINGLE_ADDS)
    warm = median_ms(index.related, queries[SINGLE_ADDS:])
    commits, firsts = [], []
    for document, query in zip(extra, queries, strict=False):
        commits.append(median_ms(index.add, [[document]]))
        firsts.append(median_ms(index.related, [query]))
    times = {"csm-search": statistics.median(commits)}
    times |= {name: median_ms(add, extra) for name, add in adders.items()}
    rows = ([name, time, f"{time / times['csm-search']:.2f}x"] for name, time in times.items())
    table("One more article, analysed and committed", ["", "median ms", "against ours"], rows)
    print(f"\nThe first query after a commit: {statistics.median(firsts):.2f} ms. Warm: {warm:.2f} ms.")


def start_up(documents: list[Document], index: Index, query: str, scratch: Path) -> None:
    site = scratch / "site"
    for number, document in enumerate(documents[:10_000]):
        (site / str(number // 100)).mkdir(parents=True, exist_ok=True)
        (site / str(number // 100) / f"{number}.txt").write_text(document.text, encoding="utf-8")
    add = ("-m", "indexer", "add", site, "--index", scratch / "site.csm")
    command(*add)
    lines = {
        "Python importing numpy and scipy.sparse": ("-c", "import numpy, scipy.sparse"),
        "`add` of 10,000 unchanged files": add,
        "`related`": ("-m", "indexer", "related", query, "--index", index.path),
    }
    rows = ([name, statistics.median(command(*line) for _ in range(5))] for name, line in lines.items())
    table("Whole commands", ["", "seconds"], rows)
