import pytest

from csm_search import Document, Index


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    """An index of these texts, with the ids d00, d01 and so on. Equal texts each count."""

    def build(*texts, plain=True):
        index = Index(tmp_path_factory.mktemp("retrieval") / "index", create=True)
        index.set_plain_counts(plain)
        index.add(Document(f"d{number:02}", text) for number, text in enumerate(texts))
        return index

    return build
