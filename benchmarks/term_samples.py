"""Print the lists of a seeded sample of likely subjects as JSON, for a reader to judge.

python -m benchmarks.term_samples INDEX SEED COUNT
"""

import json
import random
import sys

import numpy as np

from csm_search import Index


def subjects(index: Index) -> list[str]:
    """The terms that two titles name, that documents repeat, and that are neither rare nor everywhere."""
    terms = index.terms(5 if len(index) < 300 else 12)
    counts = index.read(lambda snapshot: snapshot.counts(np.array([snapshot.term(t.key) for t in terms])))
    is_subject = (counts.titles >= 2) & (counts.twice + counts.more >= 0.3 * counts.documents)
    is_subject &= counts.documents < 0.15 * len(index)
    return [terms[at].term for at in is_subject.nonzero()[0]]


def main(path: str, seed: str, count: str) -> None:
    with Index(path) as index:
        found = subjects(index)
        queries = random.Random(int(seed)).sample(found, min(int(count), len(found)))
        lists = {query: [term.term for term in index.related(query)] for query in queries}
    json.dump(lists, sys.stdout, ensure_ascii=False, indent=1)


if __name__ == "__main__":
    main(*sys.argv[1:])
