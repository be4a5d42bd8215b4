import re
import shlex

import pytest
from playwright.sync_api import expect

from csm_search import Document, Rule
from csm_web import create_app

SHOWN = "#related .term"


@pytest.fixture
def own(index, serving):
    """The address of a server that stands alone, and may edit an index of this test's own."""
    with serving(create_app(index, edit_key="key")) as url:
        yield url


def settled(page, q):
    expect(page.get_by_role("status")).to_have_text(f"Showing results for {q}")


def test_an_example_leads_to_results_and_back_returns(page, site):
    page.goto("/csm/")
    expect(page.locator("#size")).to_have_text(f"{len(site.index)} documents")
    page.locator("#examples").get_by_role("link", name="kettle").click()
    expect(page.locator(SHOWN)).to_have_text([t.term for t in site.index.related("kettle")])
    page.get_by_role("searchbox").press("Enter")  # the same search again is no further step
    page.go_back()
    expect(page.locator("#results")).to_be_hidden()


def test_both_rankings_stand_side_by_side_with_highlights(page, site):
    page.goto("/csm/")
    page.get_by_role("searchbox").fill("kettle")
    page.keyboard.press("Enter")
    for panel, expand in (("#plain", False), ("#expanded", True)):
        ids = [hit.id for hit in site.index.search("kettle", expand=expand)]
        expect(page.locator(f"{panel} a.title")).to_have_text(ids)
    expect(page.locator("#plain mark")).to_have_text(["kettle", "kettle"])
    left, right = (page.locator(panel).bounding_box() for panel in ("#plain", "#expanded"))
    assert left["x"] + left["width"] < right["x"]


def test_a_click_on_a_related_term_shows_why(page, site):
    page.goto("/csm/?q=tea")
    page.locator("#related").get_by_role("button", name="kettle", exact=True).click()
    dialog = page.get_by_role("dialog", name="tea and kettle")
    why = site.index.why("tea", "kettle")
    names = ("both", "only_first", "only_second", "neither")
    counts = [str(getattr(scale, name)) for name in names for scale in (why, why.sentences)]
    expect(dialog.locator("td")).to_have_text(counts)
    expect(dialog.locator("mark").first).to_have_text("tea")
    page.keyboard.press("Escape")
    expect(dialog).to_be_hidden()


def test_the_picture_shows_which_term_includes_which(page):
    page.goto("/csm/?q=kettle")
    expect(page.locator("#neighbourhood").get_by_title("tea includes kettle")).to_be_visible()
    expect(page.locator("#neighbourhood").get_by_title("kettle includes saucer")).to_be_visible()
    expect(page.locator("#neighbourhood .spoke")).to_have_count(page.locator("#neighbourhood button").count())


def test_the_hierarchy_shows_both_directions(page):
    page.goto("/csm/?q=ネコ")
    expect(page.locator("#hierarchy")).to_contain_text("哺乳類")
    expect(page.locator("#hierarchy")).to_contain_text("ペルシャ猫")


def test_markup_is_text_and_a_script_address_is_no_link(page, site):
    page.goto("/csm/?q=trap")
    expect(page.locator("#plain span.title")).to_have_text(f"<b>{site.markup}")
    expect(page.locator("#plain .snippet")).to_contain_text(site.markup)
    expect(page.locator("#plain mark")).to_have_text(["trap"])
    page.locator("#related").get_by_role("button", name=site.markup, exact=True).click()
    expect(page.locator("#evidence")).to_contain_text("This pair is pinned.")
    assert page.locator("main img, dialog img, a[href*='alert']").count() == 0


def test_a_failure_is_shown_in_its_panel(page):
    page.route("**/api/related?*", lambda route: route.fulfill(status=503, json={"error": "no index"}))
    page.goto("/csm/?q=tea")
    expect(page.get_by_role("alert")).to_contain_text("no index")
    expect(page.locator("#plain li").first).to_be_visible()
    expect(page.get_by_role("status")).to_contain_text("Could not load")


def test_it_fits_a_phone(page):
    desktop = page.viewport_size
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto("/csm/?q=trap")
    expect(page.get_by_role("status")).to_contain_text("trap")
    width = page.evaluate("document.documentElement.scrollWidth")
    page.set_viewport_size(desktop)
    assert width == 320


def test_the_last_querys_rows_cannot_be_clicked_while_the_next_loads(page):
    page.goto("/csm/?q=tea")
    settled(page, "tea")
    page.route("**/api/interpret?*", lambda _: None)
    page.get_by_role("searchbox").fill("bus")
    page.keyboard.press("Enter")
    page.locator(SHOWN).first.click(force=True)
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_added_terms_open_by_keyboard_and_a_moved_hit_names_its_terms(page, site):
    page.goto("/csm/?q=saucer")
    settled(page, "saucer")
    page.locator("#expansion summary").press("Enter")
    rows = [f"{t.term}{t.origin}.*{t.weight:.3f}" for t in site.index.expand("saucer")]
    expect(page.locator("#expansion tbody tr:visible")).to_have_text(list(map(re.compile, rows)))
    expect(page.locator("#expanded li", has_text="d0").locator(".reason")).to_contain_text("kettle")


def test_without_editing_a_correction_gives_a_command_that_makes_it(page, site, cli, index):
    page.goto("/csm/?q=trap")
    page.get_by_role("button", name=f"Unpin {site.markup}").click()
    program, *arguments = shlex.split(page.locator("#change code").inner_text())
    assert (program, cli(*arguments, "--index", index.path).code, index.rules()) == ("csm-search", 0, ())
    page.get_by_label("A missing term").fill("-it's $HOME")
    page.keyboard.press("Enter")
    expect(page.locator("#change code")).to_have_text("csm-search pin -- 'trap' '-it'\\''s $HOME'")


def test_a_click_blocks_and_the_rules_are_listed_downloaded_and_undone(page, index, own):
    index.alias("chai", "tea")
    before = set(index.rules())
    page.goto(f"{own}/?q=chai")
    expect(page.locator("#locked")).to_be_visible()
    expect(page.locator("#reading")).to_contain_text("Showing terms for tea")
    page.goto(f"{own}/?q=chai#key=key")
    expect(page.locator("#locked")).to_be_hidden()
    assert "key" not in page.url
    page.get_by_role("button", name="Block cup for tea").click()
    expect(page.locator("#reading")).to_contain_text("cup and tea are blocked")
    expect(page.locator(SHOWN, has_text="cup")).to_have_count(0)
    assert set(index.rules()) - before == {Rule("block", "cup", "tea")}
    page.get_by_role("button", name="Rules").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert '"block","cup","tea"' in download.value.path().read_text()
    page.get_by_role("dialog").get_by_role("button", name="Undo: cup and tea").click()
    expect(page.locator(SHOWN, has_text="cup")).to_have_count(1)
    assert set(index.rules()) == before


def test_queries_are_walked_and_corrected_by_keyboard(page, index, own):
    index.pin("bus", "lemon")
    before = set(index.rules())
    page.goto(f"{own}/#key=key")
    page.get_by_label("commonest queries").fill("tea\t120\n\nbus\t80\nlemon\t5")
    page.get_by_role("button", name="Start").press("Enter")
    settled(page, "tea")
    page.keyboard.press("n")
    settled(page, "bus")
    page.keyboard.type("jb")
    expect(page.locator(SHOWN, has_text="lemon")).to_have_count(0)
    expect(page.locator(SHOWN).first).to_be_focused()
    page.keyboard.press("u")  # brings back the pin that the block replaced
    expect(page.locator(SHOWN).first).to_have_text("lemon")
    assert set(index.rules()) == before
    expect(page.locator(SHOWN).first).to_be_focused()
    page.keyboard.press("x")
    expect(page.locator(SHOWN, has_text="lemon")).to_have_count(0)
    page.keyboard.press("n")
    expect(page.locator("#reading")).to_contain_text("lemon is blocked: it is never offered")


def test_a_filter_holds_across_searches_and_the_count_stays_current(page, index, own):
    page.goto(f"{own}/?q=tea")
    settled(page, "tea")
    expect(page.locator("#plain .path").first).to_contain_text("/articles/")
    expect(page.locator("#plain a")).to_have_count(0)  # the path is the site's, not this server's
    index.add(
        Document(f"n{n}", text, fields={"shop": "north"}) for n, text in enumerate(["tea, scone", "jam"])
    )
    page.get_by_role("searchbox").press("Enter")
    expect(page.locator("#size")).to_have_text(f"{len(index)} documents")
    page.get_by_role("button", name="Filter").click()
    page.get_by_role("link", name="north 2").click()
    expect(page.locator(SHOWN)).to_have_text(["scone"])
    page.get_by_role("searchbox").fill("scone")
    page.keyboard.press("Enter")
    settled(page, "scone")
    expect(page.locator("#size")).to_have_text("2 documents")
    page.get_by_role("link", name="Remove the filter shop=north").click()
    expect(page.locator("#size")).to_have_text(f"{len(index)} documents")


def test_a_long_hierarchy_opens_and_a_pin_alone_is_no_inclusion(page, index, own):
    index.describe((f"{letter}{letter}ong", "A kind of tea.") for letter in "bcdfghklmn")
    index.pin("tea", "bus")
    page.goto(f"{own}/?q=tea")
    expect(page.locator("#hierarchy a")).to_have_count(8)
    page.get_by_role("button", name="Show all").click()
    expect(page.locator("#hierarchy a")).to_have_count(10)
    page.locator("#neighbourhood").get_by_title(re.compile("Neither of .*bus")).click()
    expect(page.locator("#evidence")).to_contain_text("No document holds both")
    expect(page.locator("#evidence .bar")).to_have_count(0)


def test_an_empty_list_can_show_the_guesses_below_the_cut(page):
    page.route("**/api/related?q=bus", lambda route: route.fulfill(json=[]))
    page.goto("/csm/?q=bus")
    with page.expect_request("**/api/related?q=bus&min_confidence=0"):
        page.get_by_role("button", name="Show the guesses").click()
    expect(page.locator("#related")).to_contain_text(re.compile("visitors see only.*ticket"))
