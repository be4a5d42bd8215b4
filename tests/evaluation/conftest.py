import json
import random

import pytest

THEMES = {
    "1": ["tea", "kettle", "cup", "leaf"],
    "2": ["bus", "road", "driver", "ticket"],
    "3": ["寺院", "仏像", "僧侶", "本堂"],
}
TOPICS = {"1": "tea", "2": "bus road", "3": "寺院", "4": "zzzz", "5": "cup"}


def _documents():
    draw = random.Random(3)
    every = [word for words in THEMES.values() for word in words]
    return {
        f"{theme}-{number}": "、".join(draw.choices(words, k=4) + draw.choices(every, k=1))
        for theme, words in THEMES.items()
        for number in range(15)
    }


DOCUMENTS = _documents()
QRELS = [(name[0], name, 1 + len(name) % 2) for name in DOCUMENTS] + [
    ("4", "1-1", 1),
    ("1", "gone", 1),
    ("9", "1-1", 1),
]


@pytest.fixture(scope="session")
def beir(tmp_path_factory):
    """Topic 4 finds nothing, 5 is unjudged, 9 has no topic, and one judged document is missing."""
    folder = tmp_path_factory.mktemp("beir")
    for name, texts in (("corpus", DOCUMENTS), ("queries", TOPICS)):
        lines = (json.dumps({"_id": key, "text": text}) + "\n" for key, text in texts.items())
        (folder / f"{name}.jsonl").write_text("".join(lines))
    (folder / "qrels").mkdir()
    for split, rows in (("test", QRELS), ("train", QRELS[:1])):
        lines = ("\t".join(map(str, row)) + "\n" for row in [("query-id", "corpus-id", "score"), *rows])
        (folder / "qrels" / f"{split}.tsv").write_text("".join(lines))
    return folder


@pytest.fixture
def trec(tmp_path):
    """The same collection, with the documents in the opposite order and the topics' numbers padded."""
    folder = tmp_path / "trec"
    folder.mkdir()
    documents = (
        f"<DOC>\n<DOCNO>{key}</DOCNO>\n{text}\n</DOC>\n" for key, text in reversed(DOCUMENTS.items())
    )
    topics = (f"<top>\n<num> Number: 00{key}\n<title> {text}\n</top>\n" for key, text in TOPICS.items())
    (folder / "docs.trec").write_text("".join(documents), "utf-8")
    (folder / "topics.txt").write_text("".join(topics), "utf-8")
    (folder / "qrels.txt").write_text("".join(f"{q} 0 {d} {grade}\n" for q, d, grade in QRELS))
    return folder
