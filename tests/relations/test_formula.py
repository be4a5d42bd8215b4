"""Confidence, worked out the slow way from docs/formulas.md."""

import math
import random
from itertools import permutations

import numpy as np
import pytest

from csm_search import Document, Index

WORDS = [f"w{'o' * (n % 11)}{n}x" for n in range(120)]


def corpus(seed):
    """For each document, its sentences. The first is its title."""
    draw, weights = random.Random(seed), [1 / (rank + 3) for rank in range(len(WORDS))]
    texts = []
    for n in range(150):
        topic = WORDS[n % 7 :] + WORDS[: n % 7]
        texts.append([draw.choices(topic, weights, k=6) for _ in range(draw.choice([2, 3, 4, 6] * 8 + [50]))])
    return texts


def correlation(one, other):
    return np.corrcoef(one, other)[0, 1]


def expected(texts, query, weights):
    n, entry = len(texts), np.array([0, *weights, 1])
    tf = {word: np.array([sum(s.count(word) for s in text) for text in texts]) for word in WORDS}
    titled = {word: np.array([word in text[0] for text in texts]) for word in WORDS}
    length = np.array([len(text) for text in texts]) / np.mean([len(text) for text in texts])
    worth, uses = np.minimum(1, 6 / length), tf[query] + 5 * titled[query]
    about = worth * uses / (uses + 3 * (0.25 + 0.75 * length))
    focus = np.zeros(n, bool)
    focus[sorted(np.flatnonzero(tf[query]), key=lambda at: (-about[at], str(at)))[:100]] = True
    shared = {word: focus & (tf[word] > 0) for word in WORDS}
    least = max(2, math.isqrt(focus.sum()) // 2)
    df = {word: np.count_nonzero(tf[word]) for word in WORDS if shared[word].sum() >= least}
    vectors = np.array([shared[word] * math.log(n / df[word]) for word in df]).T
    products, norms = vectors @ vectors.T, np.linalg.norm(vectors, axis=1)

    def cosine(documents):
        first, second = np.array(list(permutations(np.flatnonzero(documents), 2))).T
        return products[first, second].sum() / (norms[first] * norms[second]).sum()

    near = [focus[at] and query in sentence for at, text in enumerate(texts) for sentence in text]
    trials, usual = worth[focus].sum(), cosine(focus)
    for word, held in df.items():
        both = shared[word]
        by_documents = correlation(about * focus, entry[np.minimum(tf[word], 3)])
        by_sentences = correlation(near, [word in sentence for text in texts for sentence in text])
        seen = min(worth[both].sum() / trials, 1 - 1e-12)
        chance = min(seen, 1 - (1 - held / n) ** max(1, (worth * length)[focus].sum() / trials))
        ratio = trials * (seen * math.log(seen / chance) + (1 - seen) * math.log((1 - seen) / (1 - chance)))
        factors = [
            1.35 * (max(by_documents, 0) + 0.01) ** 1.25,
            max(by_sentences, 0) + 0.04,
            (1 + ratio) ** 0.75 * n**0.6,
            math.sqrt(((tf[word][both] > 1).sum() + 0.5) / (both.sum() + 2)),
            1.5 ** (titled[word].any() + min(titled[word][both].sum(), 2)),
            math.exp(-6 / held) * max(1, held / (0.05 * (n + 100))) ** -0.25,
            max(1, (cosine(both) + 0.02) / (usual + 0.02)) ** -2,
            min(1, len(word) / 12) ** 0.25,
        ]
        yield word, math.prod(factors) / (math.prod(factors) + 1)


@pytest.mark.parametrize("seed", range(2))
def test_confidence_is_the_documented_formula(tmp_path, seed):
    texts, index = corpus(seed), Index(tmp_path, create=True)
    lines = [[", ".join(sentence) for sentence in text] for text in texts]
    index.add(Document(str(n), ". ".join(rest), title) for n, (title, *rest) in enumerate(lines))
    for query in (WORDS[6], WORDS[20], WORDS[80]):
        wanted = dict(expected(texts, query, (0.8, 0.9)))
        found = index.related(query, 50, weighted=(0.8, 0.9), min_confidence=0)
        assert len(found) >= 10
        assert [term.confidence for term in found] == pytest.approx([wanted[t.term] for t in found], rel=0.03)
        assert [t.score for t in found] == pytest.approx(
            [index.similarity(query, t.term, weighted=(0.8, 0.9)) for t in found]
        )
