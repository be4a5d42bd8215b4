"""Pairs of nouns from Princeton WordNet's files, which Debian has as wordnet-base."""

import random
from collections import defaultdict
from collections.abc import Container
from itertools import pairwise
from pathlib import Path

from csm_search.hierarchy.verdicts import Pair

FOLDER = Path("/usr/share/wordnet")
LONG_CHAIN = 5


def pairs(folder: Path, known: Container[str]) -> dict[str, list[Pair]]:
    """Shuffled pairs of known words in their commonest senses, the class or the whole first.

    "near" are one or two steps apart and "far" up to five. There are also "parts" and "other siblings".
    """
    words = defaultdict(list)
    for fields in _lines(folder / "index.noun"):
        if (word := fields[0].replace("_", " ")) in known:
            words[fields[-int(fields[2])]].append(word)
    pointers: dict[tuple[str, str], list[str]] = defaultdict(list)
    for fields in _lines(folder / "data.noun"):
        for mark, target in pairwise(fields):
            pointers[fields[0], mark].append(target)
    senses: dict[str, list[Pair]] = defaultdict(list)
    for sense in sorted(words):
        level = [sense]
        for steps in range(1, LONG_CHAIN + 1):
            level = [up for below in level for up in pointers[below, "@"]]
            senses["near" if steps <= 2 else "far"] += [(up, sense) for up in level]
        senses["parts"] += [(sense, part) for part in pointers[sense, "%p"]]
        senses["other siblings"] += pairwise(kind for kind in pointers[sense, "~"] if kind in words)
    draw, found = random.Random(0), {}
    for kind, linked in senses.items():
        spelled = {
            (draw.choice(words[a]), draw.choice(words[b])) for a, b in linked if a in words and b in words
        }
        found[kind] = draw.sample(sorted(spelled), len(spelled))
    return found


def _lines(file: Path) -> list[list[str]]:
    """The fields of each line, without the licence and the glosses."""
    lines = file.read_text(encoding="utf-8").splitlines()
    return [line.partition("|")[0].split() for line in lines if not line.startswith(" ")]
