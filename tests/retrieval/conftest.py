import pytest

from csm_search import Document, Index


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    """An index of these texts, with the ids d00, d01 and so on."""

    def build(*texts):
        index = Index(tmp_path_factory.mktemp("retrieval") / "index", create=True)
        index.add(Document(f"d{number:02}", text) for number, text in enumerate(texts))
        return index

    return build
