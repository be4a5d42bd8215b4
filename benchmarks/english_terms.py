"""How many free English terms are nouns or noun phrases by a treebank's tags.

python -m benchmarks.english_terms DATA [dev|test]
"""

import gzip
import json
import re
import sys
from collections import Counter
from pathlib import Path

from csm_search.text.analysis import Analysis

NOUNS = {"NOUN", "PROPN"}
MODIFIERS = {"amod", "compound", "flat", "nummod"}


def located(sentence):
    """The start and end of each gold token."""
    spans, end = [], 0
    for token in sentence["tokens"]:
        start = max(sentence["text"].find(token, end), end)
        end = start + len(token)
        spans.append((start, end))
    return spans


def is_noun_phrase(sentence, tokens):
    """The last word is a noun, and the others are nouns, adjectives or their modifiers."""
    tags, relations = sentence["upos"], sentence["deprels"]
    words = [at for at in tokens if tags[at] != "PUNCT" and sentence["xpos"][at] != "POS"]
    return (
        bool(words)
        and tags[words[-1]] in NOUNS
        and all(tags[at] in NOUNS | {"ADJ"} or relations[at].partition(":")[0] in MODIFIERS for at in words)
    )


def gold_phrases(sentence, spans):
    """Each longest run of adjectives and nouns that ends in a noun."""
    letters = "".join("N" if tag in NOUNS else "A" if tag == "ADJ" else "-" for tag in sentence["upos"])
    return {(spans[run.start()][0], spans[run.end() - 1][1]) for run in re.finditer("A*N+", letters)}


def main(data, split="test"):
    tally, wrong = Counter(), []
    with gzip.open(Path(data, "gold/tagged-en.jsonl.gz"), "rt") as file:
        sentences = [sentence for sentence in map(json.loads, file) if sentence["split"] == split]
    for sentence in sentences:
        spans, analysis = located(sentence), Analysis(sentence["text"])
        free = {analysis.place(term.start, term.end) for term in analysis.terms if term.free}
        for start, end in free:
            tokens = [at for at, (low, high) in enumerate(spans) if low < end and high > start]
            tally["terms"] += 1
            if not is_noun_phrase(sentence, tokens):
                wrong.append(sentence["text"][start:end])
        phrases = gold_phrases(sentence, spans)
        tally.update(phrases=len(phrases), kept=len(phrases & free))
    print(f"Free terms that are noun phrases: {1 - len(wrong) / tally['terms']:.1%} of {tally['terms']:,}")
    print(f"Gold noun phrases kept whole: {tally['kept'] / tally['phrases']:.1%} of {tally['phrases']:,}")
    print("Some that are not:", ", ".join(wrong[:: len(wrong) // 40 + 1]))


if __name__ == "__main__":
    main(*sys.argv[1:])
