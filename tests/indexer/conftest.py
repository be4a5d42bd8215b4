from pathlib import Path

import pytest

from csm_search import Index
from indexer.sources import fingerprints


@pytest.fixture
def files_settle_at_once(monkeypatch):
    """Otherwise a file that was just written is read again, which would hide one that has to be."""
    monkeypatch.setattr(fingerprints, "_FINE_TICK_NS", 0)


@pytest.fixture
def write(tmp_path):
    """Save files below `tmp_path`: `write({"docs/a.md": "tea"})`."""

    def save(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text, "utf-8")

    return save


@pytest.fixture
def indexed():
    """The documents in the working folder's index, by id."""

    def documents(path=Path(".csm-index")):
        with Index(path) as index:
            return {name: index.document(name) for name in index.ids()}

    return documents


@pytest.fixture
def texts(indexed):
    """Their texts, by id."""
    return lambda *path: {name: document.text for name, document in indexed(*path).items()}
