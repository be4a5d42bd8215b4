"""How well queries are understood and synonyms are learnt.

python -m benchmarks.synonyms typos INDEX GOLD [SEED]           GOLD: kind, form and standard, in TSV
python -m benchmarks.synonyms readings INDEX [SEED]
python -m benchmarks.synonyms restraint INDEX [SEED]
python -m benchmarks.synonyms recall INDEX GOLD
python -m benchmarks.synonyms abbreviations INDEX GOLD          GOLD: the indexed abstracts, with their pairs
python -m benchmarks.synonyms sample INDEX [SEED]               pairs for a reader to judge

Each prints what it got wrong, and then its figures.
"""

import csv
import gzip
import json
import random
import re
import sys
import time
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import combinations
from statistics import median

import fugashi

from csm_search import Index, analyze

_TO_HIRAGANA = {code + 0x60: code for code in range(ord("ぁ"), ord("ゖ") + 1)}
_KANA = [kana for kana in map(chr, range(ord("あ"), ord("ろ") + 1)) if kana not in "ぃぅぇぉっゃゅょ"]


def _gold(path: str) -> list[dict[str, str]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def _understood(index: Index, pairs: Sequence[tuple[str, str]], key: Callable[[str], object]) -> None:
    right, seconds = 0, []
    for typed, meant in pairs:
        start = time.process_time()
        text = index.interpret(typed).text
        seconds.append(time.process_time() - start)
        right += (is_right := key(text) == key(meant))
        if not is_right:
            print(f"{typed} > {text} ({meant})", end="; ")
    print(f"\nunderstood {right} of {len(pairs)}; median {1000 * median(seconds):.1f} ms")


def typos(index: Index, gold: str, seed: str = "1") -> None:
    """A word counts as understood if search would match it by the right word's stem."""
    texts = (f"{document.title} {document.text}" for document in map(index.document, index.ids()))
    held = Counter(word for text in texts for word in set(re.findall("[a-z]+", text.lower())))
    rows = [row for row in _gold(gold) if row["kind"] == "typo" and held[row["standard"]] >= 10]
    pairs = [(row["form"], row["standard"]) for row in random.Random(seed).sample(rows, 300)]
    _understood(index, pairs, lambda text: [token.key for token in analyze(text)])


def readings(index: Index, seed: str = "1") -> None:
    tagger = fugashi.Tagger()
    terms = [term.term for term in index.terms(10) if re.fullmatch("[ァ-ー一-鿿]{2,}", term.term)]
    pairs = [
        ("".join(word.feature.kana or word.surface for word in tagger(term)).translate(_TO_HIRAGANA), term)
        for term in random.Random(seed).sample(terms, 200)
    ]
    _understood(index, pairs, index.term_key)


def restraint(index: Index, seed: str = "1") -> None:
    rng = random.Random(seed)
    terms = rng.sample(index.terms(), 2000)
    changed = [f"{t.term} > {found.text}" for t in terms if (found := index.interpret(t.term)).changes]
    print(*changed, f"changed {len(changed)} of {len(terms)} real terms", sep="; ")
    katakana = [chr(ord(kana) + 0x60) for kana in _KANA]
    for letters in ("abcdefghijklmnopqrstuvwxyz", _KANA, katakana):
        words = ["".join(rng.choices(letters, k=rng.randint(4, 8))) for _ in range(300)]
        listed = [word for word in words if index.related(word)]
        print(*listed, f"{len(listed)} of {len(words)} nonsense words get a list", sep="; ")


def _pairs(index: Index) -> list[tuple[str, str]]:
    start = time.process_time()
    groups = index.synonym_groups()
    print(f"{len(groups)} groups in {time.process_time() - start:.1f} s")
    return sorted({pair for group in groups for pair in combinations(group.terms, 2)})


def recall(index: Index, gold: str) -> None:
    """Forms that are one term to the index are left out, since they need no synonym."""
    common = {index.term_key(term.term) for term in index.terms(5, raw=True)}
    wanted = {}
    for row in _gold(gold):
        keys = frozenset(map(index.term_key, (row["form"], row["standard"])))
        if len(keys) == 2 and keys <= common:
            wanted[keys] = f"{row['form']} = {row['standard']}"
    missed = wanted.keys() - {frozenset(map(index.term_key, pair)) for pair in _pairs(index)}
    print(*sorted(map(wanted.__getitem__, missed)), sep="; ")
    print(f"found {len(wanted) - len(missed)} of {len(wanted)}")


def abbreviations(index: Index, gold: str) -> None:
    with gzip.open(gold, "rt", encoding="utf-8") as lines:
        wanted = {
            frozenset(map(index.term_key, pair)) for line in lines for pair in json.loads(line)["pairs"]
        }
    groups = [group for group in index.synonym_groups() if "abbreviation" in group.kinds]
    pairs = (
        frozenset(map(index.term_key, pair)) for group in groups for pair in combinations(group.terms, 2)
    )
    found = {pair for pair in pairs if len(pair) == 2}
    for name, pairs_in_error in (("wrong", found - wanted), ("missed", wanted - found)):
        print(name, *sorted(" = ".join(sorted(pair, key=len)) for pair in pairs_in_error), sep="; ")
    right = len(found & wanted)
    print(f"precision {right / len(found):.3f}, recall {right / len(wanted):.3f} of {len(wanted)} pairs")


def sample(index: Index, seed: str = "1") -> None:
    pairs = _pairs(index)
    print(*(" = ".join(pair) for pair in random.Random(seed).sample(pairs, min(100, len(pairs)))), sep="\n")
    print(f"of {len(pairs)} pairs")


if __name__ == "__main__":
    measures = {each.__name__: each for each in (typos, readings, restraint, recall, abbreviations, sample)}
    measures[sys.argv[1]](Index(sys.argv[2]), *sys.argv[3:])
