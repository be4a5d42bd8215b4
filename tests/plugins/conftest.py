"""A real server and a real browser, for the plugins that put terms on a page."""

import os
import shutil
import socket
import threading
from contextlib import contextmanager

import pytest
import uvicorn

# A new process for each page would take most of the tests' time.
_LIGHT_BROWSER = ["--disable-gpu", "--disable-site-isolation-trials", "--renderer-process-limit=1"]


@pytest.fixture(scope="session")
def serving():
    """`with serving(app) as url:` runs an ASGI application on loopback."""

    @contextmanager
    def serving(app):
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none"))
        with socket.create_server(("127.0.0.1", 0)) as listener:
            thread = threading.Thread(target=server.run, args=([listener],))
            thread.start()
            try:
                yield f"http://127.0.0.1:{listener.getsockname()[1]}"
            finally:
                server.should_exit = True
                thread.join()

    return serving


@pytest.fixture(scope="module")
def tab(site):
    """One for each module: Playwright keeps an event loop running, which Django's tests would refuse."""
    # FIREFOX names a stock Firefox to use instead. Playwright 1.62 drives Firefox 153; 1.66 cannot.
    firefox = os.environ.get("FIREFOX")
    if not (program := shutil.which(firefox or "chromium") or shutil.which("chromium-browser")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("the browser tests need chromium on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=15_000)
    with sync_playwright() as playwright:
        if firefox:
            browser = playwright.firefox.launch(executable_path=program, channel="moz-firefox")
        else:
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
