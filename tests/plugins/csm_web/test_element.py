import unicodedata

import pytest
from playwright.sync_api import expect

from csm_web import Entry, Offer, export_static

BOX = '<form action="/find"><input type="hidden" name="in" value="all"><input id="box" name="s"></form>'


@pytest.fixture(params=["csm", "terms"], ids=["api", "static"])
def source(request):
    return request.param


@pytest.fixture
def visit(page, site, request):
    """Open a page of a site that has the script and one element."""

    def visit(source="csm", attributes='for="box"', query="", lang="en", style=""):
        name = f"{abs(hash((request.node.name, attributes)))}.html"
        (site.folder / name).write_text(
            f'<!doctype html><html lang="{lang}"><meta charset="utf-8"><style>{style}</style>'
            f'<script src="/{source}/csm-related.js"></script><csm-related {attributes}></csm-related>{BOX}',
            encoding="utf-8",
        )
        page.goto(f"/{name}{query}")
        return page.locator("csm-related a")

    return visit


def related(site, query):
    return [found.term for found in site.index.related(query, 8)]


def test_it_follows_the_box_and_links_into_its_form(page, site, visit, source):
    links = visit(source)
    page.fill("#box", "tea")
    expect(links).to_have_text(related(site, "tea"))
    page.fill("#box", "compiler")
    expect(links).to_have_text(["C++"])
    assert links.get_attribute("href") == f"{site.url}/find?in=all&s=C%2B%2B"


def test_it_follows_the_address_and_shows_the_hierarchy_in_the_pages_language(page, visit, source):
    visit(source, 'search="/search/{q}"', "?q=ネコ", lang="ja-JP")
    expect(page.get_by_role("list", name="上位語")).to_contain_text("哺乳類")
    narrower = page.get_by_role("list", name="下位語").get_by_role("link", name="ペルシャ猫")
    assert narrower.evaluate("link => decodeURI(link.pathname)") == "/search/ペルシャ猫"


def test_spelling_variants_are_found(page, site, visit, source):
    links = visit(source)
    decomposed = unicodedata.normalize("NFD", "データベース")
    for typed in ("ＴＥＡ", "ｻｰﾊﾞｰ", decomposed, "サーバ", "Batteries", "cafe", "「茶」", "c++"):
        page.locator("csm-related").evaluate("(element, q) => element.setAttribute('query', q)", typed)
        assert related(site, typed)
        expect(links).to_have_text(related(site, typed))


def test_several_words_get_the_terms_that_they_share(visit, source):
    expect(visit(source, query="?s=kettle　saucer").filter(has_text="cup")).to_have_count(1)


def test_markup_in_a_term_is_text(page, site, visit, source):
    expect(visit(source, query="?s=trap").first).to_have_text(site.markup)
    assert page.locator("img").count() == 0


def test_with_nothing_to_offer_it_takes_no_room(page, visit, source):
    links = visit(source, query="?s=tea", style="csm-related { display: block; padding: 1em; border: solid }")
    expect(links.first).to_be_visible()
    page.fill("#box", "constructor")
    expect(links).to_have_count(0)
    assert page.locator("csm-related").evaluate("e => [e.offsetHeight, e.textContent]") == [0, ""]


def test_a_failed_request_clears_the_terms(page, visit):
    links = visit(query="?s=tea")
    expect(links.first).to_be_visible()
    page.route("**/api/**", lambda route: route.fulfill(status=503))
    page.fill("#box", "bus")
    expect(links).to_have_count(0)


def test_a_slow_answer_never_replaces_a_newer_one(page, site, visit):
    held = []
    page.route("**/api/related?q=tea*", lambda route: held.append(route))
    links = visit()
    with page.expect_request("**/api/related?q=tea*"):
        page.fill("#box", "tea")
    page.fill("#box", "bus")
    expect(links).to_have_text(related(site, "bus"))
    held[0].fulfill(json=[{"term": "stale"}])
    page.wait_for_timeout(100)
    assert links.all_inner_texts() == related(site, "bus")


def test_nothing_is_asked_until_the_ime_has_finished(page, site, visit):
    links = visit()
    page.focus("#box")
    ime = page.context.new_cdp_session(page)
    ime.send("Input.imeSetComposition", {"text": "ちゃ", "selectionStart": 2, "selectionEnd": 2})
    page.wait_for_timeout(300)
    assert page.input_value("#box") == "ちゃ"
    assert (
        page.evaluate("performance.getEntriesByType('resource').filter(r => r.name.includes('api/'))") == []
    )
    ime.send("Input.insertText", {"text": "茶"})
    expect(links).to_have_text(related(site, "茶"))


def test_it_works_by_keyboard_and_speaks_to_a_screen_reader(page, visit):
    visit(attributes='for="box" limit="2" show="related"', query="?s=tea")
    expect(page.get_by_role("status")).to_have_text("Suggested searches: 2")
    first = page.get_by_role("navigation", name="Suggested searches").get_by_role("link").first
    term = first.inner_text()
    page.keyboard.press("Tab")
    expect(first).to_be_focused()
    page.keyboard.press("Enter")
    page.wait_for_url(f"**/find?in=all&s={term}")


def test_the_sites_styles_win(page, visit):
    links = visit(query="?s=tea", style="a { color: rgb(1, 2, 3) } div { gap: 7px }")
    expect(links.first).to_have_css("color", "rgb(1, 2, 3)")
    expect(page.get_by_role("list").first).to_have_css("gap", "7px")


def test_a_script_can_take_over_a_click(page, visit):
    links = visit(query="?s=compiler")
    page.evaluate("addEventListener('csm-select', e => { e.preventDefault(); window.chosen = e.detail })")
    links.click()
    assert page.evaluate("window.chosen") == {"term": "C++", "kind": "related"}


def test_an_open_page_survives_a_new_export_with_other_shards(page, site, visit):
    def export(size):
        found = [
            Entry(f"語{n}", (f"語{n}",), 1, (Offer("related", f"{n}/{size}", "", 1),)) for n in range(size)
        ]
        export_static(found, site.folder / "many")

    export(1_000)
    links = visit("many", query="?s=語1")
    expect(links).to_have_text(["1/1000"])
    export(3_000)
    page.fill("#box", "語5")
    expect(links).to_have_text(["5/3000"])
