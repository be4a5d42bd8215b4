"""Small corpora, and the slow, obvious model that the index must agree with."""

import math
import random
from collections import Counter

from csm_search import Document

ENGLISH = [
    "tea",
    "kettle",
    "cup",
    "bus",
    "stop",
    "river",
    "bridge",
    "train",
    "garden",
    "stone",
    "lamp",
    "salt",
]
JAPANESE = ["茶", "急須", "駅", "線路", "寺院", "庭園", "選挙", "投票"]
WORDS = ENGLISH + JAPANESE


def documents(*texts):
    return [Document(str(number), text) for number, text in enumerate(texts)]


def random_words(draw):
    return draw.choices(WORDS, weights=[1 / (rank + 2) for rank in range(len(WORDS))], k=draw.randint(0, 12))


def random_text(draw):
    """Prose with phrases, compounds, verbs and several spellings of one term."""
    pieces = [
        *WORDS,
        "Tea",
        "cups",
        "the",
        "of",
        "の",
        "を使う。",
        "サーバ",
        "サーバー",
        "。",
        ",",
        "3日",
        "図書館",
    ]
    return "".join(
        draw.choice(pieces) + draw.choice(["", " ", " ", ", "]) for _ in range(draw.randint(0, 25))
    )


def random_history(index, draw, content, render, steps):
    """Add, replace, remove and compact at random, and yield the live documents after each step."""
    live = {}
    for _ in range(steps):
        ids = [f"d{draw.randrange(30)}" for _ in range(draw.randint(1, 6))]
        if (roll := draw.random()) < 0.6:
            given = [(name, content(draw)) for name in ids]
            index.add(Document(name, render(value)) for name, value in given)
            live.update(given)
        elif roll < 0.97:
            assert index.remove(ids).removed == len(live.keys() & set(ids))
            live = {name: value for name, value in live.items() if name not in ids}
        else:
            index.compact()
        yield live


def bulk(count, seed=0, words=60):
    """Documents with a large vocabulary, for tests that need the file to grow."""
    draw = random.Random(seed)
    for number in range(count):
        text = ", ".join(f"w{int(50_000 ** draw.random())}x" for _ in range(words))
        yield Document(f"{seed}-{number}", f"{text}, {'tea, kettle' if number % 3 else 'bus'}")


def everything(index):
    """All that a user can see of an index's counts, labels and scores."""
    stats = index.stats()
    terms = index.terms(raw=True)
    return (
        (stats.documents, stats.terms, stats.candidates, stats.postings, stats.weights),
        (stats.sentences, stats.repeated, stats.most_repeated, stats.fields),
        index.ids(),
        terms,
        index.terms(),
        [
            index.related(term.term, raw=raw)
            for term in terms[:: len(terms) // 25 + 1]
            for raw in (True, False)
        ],
        index.pairs(20),
    )


class DenseModel:
    """The paper's formulas over lists of words."""

    def __init__(self, texts, weights=None):
        self.rows = [Counter(words) for words in texts]
        self.terms = sorted({word for row in self.rows for word in row})
        frequencies = [[row[term] for row in self.rows if row[term]] for term in self.terms]
        self.weights = weights or tuple(
            sum(sum(tf <= most for tf in tfs) / len(tfs) for tfs in frequencies) / len(frequencies)
            if frequencies
            else 1
            for most in (1, 2)
        )

    def vector(self, *terms):
        return [min([0, *self.weights, 1][min(row[term], 3)] for term in terms) for row in self.rows]

    def shared(self, *terms):
        return sum(all(row[term] for term in terms) for row in self.rows)

    def csm(self, f, t):
        n = len(self.rows)
        if len(set(t)) <= 1:
            return 0.0
        product = sum(x * y for x, y in zip(f, t, strict=True))
        return (n * product - sum(f) * sum(t)) / math.sqrt(n * sum(y * y for y in t) - sum(t) ** 2)

    def related(self, *query):
        if self.shared(*query) == len(self.rows):
            return {}
        return {
            term: (self.csm(self.vector(*query), self.vector(term)), self.shared(*query, term))
            for term in self.terms
            if term not in query and self.shared(*query, term) and self.shared(term) < len(self.rows)
        }
