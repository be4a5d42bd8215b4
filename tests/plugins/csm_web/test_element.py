import re
import unicodedata
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from csm_search import Document, Index
from csm_web import Entry, ExportSettings, Offer, create_app, entries, export_static, similar_lists

MARKUP = '<img src=x onerror="window.hacked=1">'
# Pins give certain lists, and a document of one term adds nothing to them.
PINS = {
    "tea": ["cup", "kettle", "lemon"],
    "saucer": ["cup", "plate"],
    "bus": ["ticket"],
    "battery": ["charger"],
    "café": ["waiter"],
    "C++": ["compiler"],
    "trap": [MARKUP],
    "茶": ["急須"],
    "サーバー": ["データベース"],
    "交通": ["渋滞"],
    "事故": ["保険"],
}
TEXTS = [*PINS, *(term for terms in PINS.values() for term in terms), "Tea!", "TEA?", "ネコ"]
ARTICLES = {"/弦/index.html": "violin, bow", "/b/": "violin, bow, rosin", "/c/": "violin, viola"}

BOX = '<form action="/find"><input type="hidden" name="in" value="all"><input id="box" name="s"></form>'


@pytest.fixture(scope="module")
def site(tmp_path_factory, serving):
    """The application at /csm, an export at /terms, and pages from a folder."""
    folder = tmp_path_factory.mktemp("site")
    with Index(tmp_path_factory.mktemp("index"), create=True) as index:
        index.add(Document(f"d{n}", text, url=f"/articles/{n}") for n, text in enumerate(TEXTS))
        index.add([Document("odd", "ticket", url=" JavaScript:alert(1)")])
        index.describe([("ペルシャ猫", "ネコの品種の一つ。"), ("ネコ", "ネコ科の哺乳類。")])
        for term, others in PINS.items():
            for other in others:
                index.pin(term, other)
        index.alias("chai", "tea")
        index.add(Document(url, text, text, url, fields={"shelf": url[1]}) for url, text in ARTICLES.items())
        export_static(entries(index), folder / "terms", similar_lists(index))
        export_static(entries(index, ExportSettings(pages=5)), folder / "paged")
        routes = [Mount("/csm", create_app(index)), Mount("/", StaticFiles(directory=folder))]
        with serving(Starlette(routes=routes)) as url:
            yield SimpleNamespace(url=url, folder=folder, index=index)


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


def test_several_words_get_what_they_share_and_then_the_rarer_words_terms(page, visit):
    links = visit("terms", query="?s=tea　saucer")
    expect(links).to_have_text(["cup", "plate", "kettle", "lemon"])
    page.fill("#box", "bus ticket battery")
    expect(links).to_have_text(["charger"])


def test_unspaced_japanese_is_cut_into_words_that_the_export_holds(page, visit):
    links = visit("terms", query="?s=交通事故")
    expect(links).to_have_text(["渋滞", "保険"])
    page.fill("#box", "サーバーの事故について")
    expect(links).to_have_text(["データベース", "保険"])


def test_a_name_or_a_known_term_without_a_list_does_not_get_its_words_lists(page, site, visit):
    words = [Entry(word, (word,), 1, (Offer("related", "保険", "", 1),)) for word in ("事故", "カット")]
    export_static([*words, Entry("事故調査", ("事故調査",), 1)], site.folder / "known")
    links = visit("known")
    for typed, count in (
        ("事故現場", 1),
        ("事故調査", 0),
        ("カット", 1),
        ("ファイナルカットプロ", 0),
        ("事故", 1),
        ("事故調査 カット", 0),
    ):
        page.fill("#box", typed)
        expect(links).to_have_count(count)


def test_another_spelling_of_the_query_is_not_offered(page, visit):
    page.route("**/api/related*", lambda route: route.fulfill(json=[{"term": "TeaPot"}, {"term": "lid"}]))
    expect(visit(query="?s=tea pot")).to_have_text(["lid"])


def test_it_follows_a_box_or_an_address_that_changes_without_typing(page, site, visit):
    links = visit(query="?s=battery")
    expect(links).to_have_text(["charger"])
    page.evaluate("history.pushState(null, '', '?s=compiler')")
    expect(links).to_have_text(["C++"])
    page.evaluate("history.back()")
    expect(links).to_have_text(["charger"])
    page.evaluate("box.value = 'bus'")
    expect(links).to_have_text(["ticket"])
    page.evaluate("location.hash = 'further-down'")
    page.wait_for_timeout(300)
    assert links.all_inner_texts() == ["ticket"]
    page.evaluate("box.form.reset()")
    expect(links).to_have_count(0)


def test_old_terms_go_while_the_server_hangs(page, visit):
    links = visit(query="?s=tea")
    expect(links.first).to_be_visible()
    page.route("**/api/**", lambda route: None)
    page.fill("#box", "bus")
    expect(links).to_have_count(0)


def test_the_manuals_script_tag_does_not_hold_up_the_sites_own_scripts(page, site):
    manual = (Path(__file__).parents[3] / "docs/element.md").read_text(encoding="utf-8")
    tag = re.sub('src=".*?"', 'src="/hung.js"', re.search("<script .*</script>", manual)[0])
    (site.folder / "hung.html").write_text(f"{tag}<script type=module>document.title = 'ran'</script>")
    page.route("**/hung.js", lambda route: None)
    page.goto("/hung.html", wait_until="commit")
    expect(page).to_have_title("ran")


def test_a_link_carries_the_forms_filter_as_it_is_now(page, visit):
    links = visit(query="?s=bus")
    expect(links).to_have_count(1)
    page.evaluate("box.form.elements.in.value = 'news'")
    links.click()
    page.wait_for_url("**/find?in=news&s=ticket")


@pytest.mark.parametrize("source", ["csm", "paged"])
def test_with_pages_a_term_leads_to_the_pages_that_hold_it(page, site, visit, source):
    visit(source, 'for="box" pages', "?s=bus").filter(has_text="ticket").click()
    found = page.get_by_role("list", name="Pages").get_by_role("link")
    expect(found).to_have_attribute("href", f"{site.url}/articles/{TEXTS.index('ticket')}")
    expect(found).to_be_focused()
    assert page.input_value("#box") == "ticket"


def test_markup_in_a_term_is_text(page, visit, source):
    expect(visit(source, query="?s=trap").first).to_have_text(MARKUP)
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
    if page.context.browser.browser_type.name != "chromium":
        pytest.skip("only Chromium lets a test drive its IME")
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


def test_an_open_page_follows_each_new_export(page, site, visit):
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
    export(3_001)
    page.fill("#box", "語5")
    expect(links).to_have_text(["5/3001"])


@pytest.mark.parametrize(
    ("typed", "meant", "term"),
    [
        ("chai", "tea", "kettle"),
        ("chai saucer", "tea saucer", "cup"),
        ("さーばー", "サーバー", "データベース"),
    ],
)
def test_it_says_when_the_query_was_read_as_another(page, visit, source, typed, meant, term):
    expect(visit(source, query=f"?s={typed}").get_by_text(term)).to_be_visible()
    expect(page.locator(".csm-meant")).to_have_text(f"Showing terms for {meant}")
    page.fill("#box", meant)
    expect(page.locator(".csm-meant")).to_have_count(0)


def test_a_filter_is_followed_and_an_export_does_not_pretend_to(page, visit):
    links = visit(attributes='query="violin" where="shelf=b; shelf=弦" show="" pages')
    expect(links).to_have_text(["violin, bow", "violin, bow, rosin"])
    page.locator("csm-related").evaluate("element => element.setAttribute('where', 'shelf=c')")
    expect(links).to_have_text(["violin, viola"])
    with page.expect_console_message(lambda message: "cannot be filtered" in message.text):
        expect(visit("terms", 'query="tea" since="90d"')).to_have_count(0)


def test_it_lists_the_pages_like_the_one_that_it_is_on(page, site, visit, source):
    links = visit(source, "similar")
    page.evaluate("history.pushState(null, '', '/弦/?utm_source=x#top')")
    expect(links).to_have_text(["violin, bow, rosin", "violin, viola"])
    expect(links.first).to_have_attribute("href", f"{site.url}/b/")
    expect(links.first).to_have_attribute("title", "bow, violin")
    page.evaluate("history.pushState(null, '', '/elsewhere/')")
    expect(links).to_have_count(0)
