import io

import pytest

from csm_search.formats.options import MAX_PAGE_BYTES, ReadOptions, format_of
from csm_search.formats.reading import read_file, read_page
from csm_search.formats.sites.places import Asked, Sites


@pytest.fixture
def read(tmp_path):
    """Save a file and read it: `read("a.md", "text", selector="main")` gives its documents and problems."""

    def run(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_file(path, ReadOptions(**options)))

    return run


@pytest.fixture
def site(tmp_path):
    """Save files and read them as a site: each one's `Reading` by name. Later calls add to the same site."""

    def run(files, top=".", base_url=""):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(content)
        sites, folder, found = Sites(), tmp_path / top, {}
        for path in sorted(folder.rglob("*")):
            if (kind := format_of(path.name)) in MAX_PAGE_BYTES:
                place = sites.place(str(path), Asked(str(folder), str(folder), base_url, str(folder)))
                name = str(path.relative_to(folder))
                found[name] = read_page(io.BytesIO(path.read_bytes()), kind, name, ReadOptions(), place)
        return found

    return run
