from pathlib import Path

import pytest

from csm_search import Index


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
