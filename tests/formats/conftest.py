import pytest

from csm_search.formats.options import ReadOptions
from csm_search.formats.reading import read_file


@pytest.fixture
def read(tmp_path):
    """Save a file and read it: `read("a.md", "text", selector="main")` gives its documents and problems."""

    def run(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_file(path, ReadOptions(**options)))

    return run
