"""Print the top ten for a seeded sample of queries, beside Whoosh's `key_terms`, for a reader to judge.

python -m benchmarks.term_samples SEED PATH
"""

import random
import subprocess
import sys
import tempfile
from pathlib import Path

from whoosh import analysis, fields, index, query

from csm_search import Index, analyze

QUERIES = 40
MIN_DOCUMENTS = 20


def nouns(text: str) -> list[str]:
    """Whoosh has no Japanese analyzer, so it gets our nouns and English words."""
    return [token.label.lower() for token in analyze(text) if token.candidate]


def main(seed: int, source: str, scratch: Path) -> None:
    subprocess.run([sys.executable, "-m", "indexer", "add", source, "--index", scratch / "ours"], check=True)
    ours = Index(scratch / "ours")
    body = fields.TEXT(analysis.SpaceSeparatedTokenizer(), vector=True, phrase=False)
    theirs = index.create_in(scratch, fields.Schema(body=body))
    with theirs.writer(limitmb=512) as writer:
        for document in map(ours.document, ours.ids()):
            writer.add_document(body=" ".join(nouns(f"{document.title}\n\n{document.text}")))
    full = pieces = 0
    with theirs.searcher() as searcher:
        for term in random.Random(seed).sample(ours.terms(MIN_DOCUMENTS), QUERIES):
            related = [found.term for found in ours.related(term.term)]
            hits = searcher.search(query.And([query.Term("body", word) for word in nouns(term.term)]))
            key_terms = [word for word, _ in hits.key_terms("body", docs=10, numterms=10)]
            full += len(related) == 10
            pieces += any(word in term.term.lower() for word in key_terms)
            print(f"{term.term}\n  ours:   {' | '.join(related)}\n  Whoosh: {' | '.join(key_terms)}")
    print(
        f"Of {QUERIES} lists: {full} of ours are full; {pieces} of Whoosh's hold the query or a piece of it."
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(int(sys.argv[1]), sys.argv[2], Path(folder))
