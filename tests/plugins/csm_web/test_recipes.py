"""Follow the manual's recipes for Sphinx and Hugo, where they are installed, and click through to a page."""

import re
import shutil
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from tests.plugins.test_guides import DOCS, run
from tests.sites import PAGES, TYPED, WITH_IT


def sphinx():
    pages = {f"{name}.rst": re.sub("# (.*)", r"\1\n" + "=" * 20, text) for name, text in PAGES["ja"].items()}
    home = "Home\n====\n\n.. toctree::\n   :glob:\n\n   *\n"
    return pages | {"conf.py": 'templates_path = ["_templates"]\nlanguage = "ja"', "index.rst": home}


def hugo():
    pages = {f"content/{name}.md": text for name, text in PAGES["ja"].items()}
    layout = '<meta charset="utf-8"><nav>{{ partial "search.html" . }}</nav><main>{{ .Content }}</main>'
    return pages | {"hugo.toml": "", "layouts/all.html": layout}


@pytest.fixture(scope="module")
def site():
    if not any(map(shutil.which, ("sphinx-build", "hugo"))):
        pytest.skip("the recipes need sphinx-build or hugo on PATH")
    return SimpleNamespace(url=None)


@pytest.mark.parametrize(
    ("heading", "sources", "output", "start"),
    [("Sphinx", sphinx, "_build/html", "search.html"), ("Hugo", hugo, "public", "bus/")],
)
def test_a_recipe_runs_as_written(page, serving, tmp_path, heading, sources, output, start):
    recipe = (DOCS / "static-site.md").read_text(encoding="utf-8").partition(f"## {heading}\n")[2]
    template, script = re.findall(r"(?s)```\w+\n(.*?)```", recipe)[:2]
    if not shutil.which(program := script.split()[0]):
        pytest.skip(f"this recipe needs {program} on PATH")
    for name, text in (sources() | {re.search("reate `(.*?)`", recipe)[1]: template}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    run(script, tmp_path)
    with serving(Starlette(routes=[Mount("/", StaticFiles(directory=tmp_path / output, html=True))])) as url:
        page.goto(f"{url}/{start}?q={TYPED['ja']}")
        page.locator(".csm-related").get_by_text(WITH_IT["ja"]).click()
        page.locator(".csm-chosen a").first.click()
        page.wait_for_url(re.compile("/tea[0-9]"))
        expect(page.locator("body")).to_contain_text(WITH_IT["ja"])
