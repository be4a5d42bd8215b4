"""Read the benchmarks' data."""

import gzip
import json
from pathlib import Path

from csm_search import Document


def articles(file: Path) -> list[Document]:
    with gzip.open(file, "rt", encoding="utf-8") as lines:
        return [Document(row["id"], row["text"], row.get("title", "")) for row in map(json.loads, lines)]
