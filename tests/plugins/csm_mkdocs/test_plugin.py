"""Real MkDocs sites, built by MkDocs and visited in a browser."""

import json
import re
import socket
import subprocess
import sys
import time
from contextlib import suppress
from types import SimpleNamespace

import httpx
import pytest
from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.exceptions import Abort
from playwright.sync_api import expect
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from tests.sites import PAGES, TYPED, WITH_IT

THEMES = {
    "mkdocs": "{name: mkdocs, highlightjs: false, locale: LANG}",
    "material": "{name: material, font: false, language: LANG, features: [navigation.instant]}",
}
BOXES = {"mkdocs": "#mkdocs-search-query", "material": ".md-search__input"}


def project(folder, pages, theme="mkdocs", lang="en", more="plugins: [csm-search]"):
    (folder / "docs").mkdir(parents=True)
    for name, text in {"index": "# Home", **pages}.items():
        (folder / f"docs/{name}.md").write_text(text, encoding="utf-8")
    settings = f"site_name: Test\ntheme: {THEMES[theme].replace('LANG', lang)}\n{more}"
    (folder / "mkdocs.yml").write_text(settings)
    return folder


def built(folder, **settings):
    build(load_config(str(folder / "mkdocs.yml"), strict=True, **settings))
    return folder / "site"


def exported(site):
    return "".join(file.read_text(encoding="utf-8") for file in site.glob("csm/csm-terms-*.json")).lower()


def pages_with(word):
    """The English tea pages, each with a last sentence of its own that holds the word."""
    return {
        name: f"{text}\n\nOn page {name[-1]} the {word} is full of tea."
        for name, text in PAGES["en"].items()
        if name.startswith("tea")
    }


@pytest.fixture(scope="module")
def site(tmp_path_factory, serving):
    folder = tmp_path_factory.mktemp("sites")
    with serving(Starlette(routes=[Mount("/", StaticFiles(directory=folder, html=True))])) as url:
        yield SimpleNamespace(url=url, folder=folder)


@pytest.fixture
def search(page, site, tmp_path):
    """Type into the search box of a site that is served below the root. Gives the terms' links."""

    def search(theme, lang):
        name = f"{theme}-{lang}"
        if not (site.folder / name).exists():
            folder = project(tmp_path, PAGES[lang], theme, lang)
            built(folder, site_dir=str(site.folder / name), site_url=f"{site.url}/{name}/")
        page.goto(f"/{name}/bus/")
        if theme == "mkdocs":
            page.click("[data-bs-target='#mkdocs_search_modal']")
            expect(page.locator(BOXES[theme])).to_be_focused()
        page.locator(BOXES[theme]).press_sequentially(TYPED[lang])
        return page.locator(".csm-related a")

    return search


@pytest.mark.parametrize("lang", ["en", "ja"])
@pytest.mark.parametrize("theme", THEMES)
def test_a_term_leads_to_a_page_that_holds_it(page, search, theme, lang):
    term = WITH_IT[lang]
    search(theme, lang).get_by_text(term, exact=True).click()
    expect(page.locator(BOXES[theme])).to_have_value(term)
    page.locator(".csm-chosen a").first.click()
    page.wait_for_url(re.compile(f"/{theme}-{lang}/tea[0-9]/"))
    expect(page.locator("[role=main], .md-content")).to_contain_text(term)


def test_in_material_enter_opens_the_top_result(page, search):
    expect(search("material", "en").first).to_be_visible()
    expect(page.locator(".md-search-result__link").first).to_have_attribute("href", re.compile("/tea[0-9]/"))
    top = page.locator(".md-search-result__link").first.get_attribute("href")
    page.keyboard.press("Enter")
    page.wait_for_url(top)


def test_in_material_the_keyboard_reaches_a_term_and_its_page(page, search):
    terms = search("material", "ja")
    expect(terms.first).to_be_visible()
    page.keyboard.press("Tab")
    expect(terms.first).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(".csm-chosen a").first).to_be_focused()
    page.keyboard.press("Enter")
    page.wait_for_url(re.compile("/tea[0-9]/"))


def test_what_is_unpublished_or_kept_from_search_stays_out(tmp_path):
    pages = dict(PAGES["en"])
    for name, text in pages_with("kyusu").items():
        pages[name] = text.replace("On page", "## Aside { data-search-exclude }\n\nOn page")
        pages[f"draft-{name}"] = text.replace("kyusu", "samovar")
        pages[f"old-{name}"] = text.replace("kyusu", "gaiwan")
        pages[f"quiet-{name}"] = "---\nsearch:\n  exclude: true\n---\n" + text.replace("kyusu", "tetsubin")
    more = "plugins: [csm-search, search]\nmarkdown_extensions: [attr_list]\n"
    more += "draft_docs: draft*\nexclude_docs: old*"
    terms = exported(built(project(tmp_path, pages, "material", more=more)))
    assert WITH_IT["en"] in terms
    assert re.findall("kyusu|samovar|gaiwan|tetsubin", terms) == []


def test_a_long_pages_terms_lead_to_its_sections(tmp_path):
    padding = " ".join(f"Step {n} is done." for n in range(150))
    long = "\n\n".join(f"#{text}" for text in PAGES["en"].values())
    long = long.replace("## Gifts", "<h2>Gifts</h2>")  # which gets no id
    site = built(project(tmp_path, {"guide": f"# Guide\n\n{padding}\n\n{long}"}), use_directory_urls=False)
    anchors = set(re.findall(r'"\.\./guide\.html#(.*?)"', exported(site)))
    assert anchors
    assert anchors <= set(re.findall('id="(.*?)"', (site / "guide.html").read_text(encoding="utf-8")))


def test_the_rules_file_is_applied_and_a_bad_row_stops_the_build(tmp_path, caplog):
    folder = project(tmp_path, PAGES["en"], more="plugins: [{csm-search: {rules: rules.csv}}]")
    rules = "action,term,other\npin,tea,violin\nblock,kettle,\nalias,chai,tea\n"
    (folder / "rules.csv").write_text(rules)
    terms = exported(built(folder))
    assert '"tea":[["violin"' in terms
    assert '"chai":{"meant":"tea"}' in terms
    assert '"kettle"' not in terms
    (folder / "rules.csv").write_text(f"{rules}pinn,tea,bus\n")
    with pytest.raises(Abort):
        built(folder)
    assert "rules.csv, line 5" in caplog.text


def test_mkdocs_serve_follows_an_edit_and_leaves_out_the_drafts_that_it_shows(tmp_path):
    drafts = {f"draft-{name}": text for name, text in pages_with("samovar").items()}
    more = "plugins: [{csm-search: {rules: rules.csv}}]\ndraft_docs: draft*"
    folder = project(tmp_path, PAGES["en"] | drafts, more=more)
    (folder / "rules.csv").write_text("action,term,other\n")
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    client = httpx.Client(base_url=f"http://{address}/csm/", timeout=60, trust_env=False)

    def served_with(word, edit=lambda: None):
        for attempt in range(600):
            # MkDocs starts to watch a moment after it starts to serve.
            if attempt % 50 == 0:
                edit()
            with suppress(httpx.ConnectError, json.JSONDecodeError):
                count = client.get("csm-terms.json").json()["shards"]
                terms = "".join(client.get(f"csm-terms-{count}-{n}.json").text for n in range(count))
                if word in terms:
                    return terms
            time.sleep(0.1)
        pytest.fail(f"{word} is not served")

    def edit():
        for name, text in pages_with("cauldron").items():
            (folder / f"docs/{name}.md").write_text(text)

    command = [sys.executable, "-m", "mkdocs", "serve", "--livereload", "-q", "-a", address]
    with client, subprocess.Popen(command, cwd=folder) as server:
        try:
            assert "samovar" not in served_with(WITH_IT["en"])
            served_with("cauldron", edit)
            served_with(
                '"chai"', lambda: (folder / "rules.csv").write_text("action,term,other\nalias,chai,tea")
            )
        finally:
            server.terminate()


def test_similar_pages_are_listed_under_a_page(page, site, tmp_path):
    folder = project(tmp_path, PAGES["en"], more="plugins: [csm-search: {similar: 2}]")
    built(folder, site_dir=str(site.folder / "similar"))
    page.goto("/similar/tea1/")
    links = page.get_by_role("list", name="Similar pages").get_by_role("link")
    expect(links).to_have_count(2)
    links.first.click()
    page.wait_for_url(re.compile("/similar/tea[02-9]/"))
