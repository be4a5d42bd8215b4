from playwright.sync_api import expect


def test_an_example_leads_to_results_and_back_returns(page, site):
    page.goto("/csm/")
    expect(page.locator("#size")).to_have_text(f"{len(site.index)} documents")
    page.locator("#examples").get_by_role("link", name="kettle").click()
    expect(page.locator("#related button")).to_have_text([t.term for t in site.index.related("kettle")])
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
    page.locator("#related").get_by_role("button", name="kettle").click()
    dialog = page.get_by_role("dialog", name="tea and kettle")
    expect(dialog.locator("dd")).to_have_text(["2", "2", "0", str(len(site.index) - 4)])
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
    page.locator("#related").get_by_role("button", name=site.markup).click()
    expect(page.locator("#evidence")).to_contain_text("This pair is pinned.")
    assert page.locator("main img, dialog img, a[href*='alert']").count() == 0


def test_a_failure_is_shown_in_its_panel(page):
    page.route("**/api/related?*", lambda route: route.fulfill(status=503, json={"error": "no index"}))
    page.goto("/csm/?q=tea")
    expect(page.get_by_role("alert")).to_contain_text("no index")
    expect(page.locator("#plain li").first).to_be_visible()


def test_it_fits_a_phone(page):
    desktop = page.viewport_size
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto("/csm/?q=trap")
    expect(page.get_by_role("status")).to_contain_text("trap")
    width = page.evaluate("document.documentElement.scrollWidth")
    page.set_viewport_size(desktop)
    assert width == 320
