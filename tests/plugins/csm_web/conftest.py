import shutil
import socket
import threading
from types import SimpleNamespace

import pytest
import uvicorn
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from csm_search import Document, Index
from csm_web import create_app, entries, export_static

# A new process for each page would take most of the tests' time.
_LIGHT_BROWSER = ["--disable-gpu", "--disable-site-isolation-trials", "--renderer-process-limit=1"]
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
def site(tmp_path_factory, unchanged_index):
    """A real server: the application mounted at /csm, an export at /terms, and pages from a folder."""
    folder = tmp_path_factory.mktemp("site")
    index = unchanged_index
    export_static(entries(index), folder / "terms")
    app = Starlette(routes=[Mount("/csm", create_app(index)), Mount("/", StaticFiles(directory=folder))])
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        yield SimpleNamespace(url=url, folder=folder, index=index, markup=MARKUP)
        server.should_exit = True
        thread.join()


@pytest.fixture(scope="module")
def tab(site):
    """One for each module: Playwright keeps an event loop running, which Django's tests would refuse."""
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("the browser tests need chromium on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=15_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_LIGHT_BROWSER)
        tab = browser.new_page(base_url=site.url)
        tab.set_default_timeout(15_000)
        yield tab
        browser.close()


@pytest.fixture
def page(tab):
    """The tab, failing the test if a script throws or users' markup runs."""
    errors = []

    def note(error):
        errors.append(error)

    tab.on("pageerror", note)
    yield tab
    tab.remove_listener("pageerror", note)
    tab.unroute_all(behavior="ignoreErrors")
    assert errors == []
    assert tab.evaluate("window.hacked") is None
