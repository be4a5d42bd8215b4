from types import SimpleNamespace

import pytest
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from csm_search import Document, Index
from csm_web import create_app

MARKUP = '<img src=x onerror="window.hacked=1">'
TEXTS = [
    "tea, kettle, cup",
    "tea, kettle, cup, saucer",
    "tea, cup, lemon",
    "tea, lemon, honey",
    "bus, ticket, driver",
    "bus, ticket, timetable",
    "battery, charger",
    "battery, charger, café",
    "C++, compiler",
    "茶と急須と湯",
    "茶と急須",
    "サーバーとデータベース",
    "サーバーとデータベースと障害",
    "ペルシャ猫と毛並み",
]
GLOSSARY = [
    ("ペルシャ猫", "ネコの品種の一つ。"),
    ("ネコ", "ネコ科の哺乳類。"),
    ("哺乳類", "脊椎動物の一群。犬やネコなど。"),
]


def fill(path):
    index = Index(path, create=True)
    index.add(Document(f"d{n}", text, url=f"/articles/{n}") for n, text in enumerate(TEXTS))
    index.add(
        [Document("odd", f"𠮷𠮷 {MARKUP} trap, snare", title=f"<b>{MARKUP}", url=" JavaScript:alert(1)")]
    )
    index.describe(GLOSSARY)
    index.pin("trap", MARKUP)
    return index


@pytest.fixture
def index(tmp_path):
    with fill(tmp_path / "secret-place") as index:
        yield index


@pytest.fixture(scope="session")
def unchanged_index(tmp_path_factory):
    """For the tests that only read."""
    with fill(tmp_path_factory.mktemp("index")) as index:
        yield index


@pytest.fixture(scope="session")
def site(tmp_path_factory, unchanged_index, serving):
    """A real server: the application mounted at /csm, and pages from a folder."""
    folder = tmp_path_factory.mktemp("site")
    index = unchanged_index
    app = Starlette(routes=[Mount("/csm", create_app(index)), Mount("/", StaticFiles(directory=folder))])
    with serving(app) as url:
        yield SimpleNamespace(url=url, folder=folder, index=index, markup=MARKUP)
