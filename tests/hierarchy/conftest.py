import pytest

from csm_search import Index


@pytest.fixture
def index(tmp_path):
    with Index(tmp_path / "index", create=True) as opened:
        yield opened
