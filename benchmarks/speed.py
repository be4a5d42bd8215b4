"""Time csm-search beside its peers in one run.

python -m benchmarks.speed DATA [--opensearch PROGRAM] [--only related]
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks import indexing_speed, related_speed
from benchmarks.corpora import articles
from csm_search import Index


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--opensearch", metavar="PROGRAM", help="the server's start script")
    parser.add_argument("--only", choices=["related", "japanese", "english"])
    parser.add_argument("--seed", type=int, default=2027)
    options = parser.parse_args()
    kyoto = options.data / "articles/kyoto-ja.jsonl.gz"
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        if options.only in (None, "english"):
            indexing_speed.build(options.data / "articles/reuters-en.jsonl.gz", "en", scratch)
        if options.only in (None, "japanese"):
            indexing_speed.start_up(
                articles(kyoto), indexing_speed.build(kyoto, "ja", scratch), "茶道", scratch
            )
        if options.only in (None, "related"):
            documents = articles(kyoto)
            index = Index(scratch / "related", create=True)
            index.add(documents)
            related_speed.run(documents, index, scratch, options.opensearch, options.seed)


if __name__ == "__main__":
    main()
