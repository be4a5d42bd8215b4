import pytest

from csm_search import Document

LONG = "Steep the leaves for three minutes. " * 40
ARTICLE = "<h1>Green tea</h1><p>Warm the pot.</p>"


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<ul><li>東京</li><li>大学</li></ul>", "東京\n\n大学"),
        ("<table><tr><td>東京<td>大学</table>", "東京\n\n大学"),
        ("<b>東京</b>大学", "東京大学"),
        ("東京<br>大学", "東京\n\n大学"),
        ("<p><span>東京</span>\n<span>大学</span>", "東京 大学"),
        ("<p>分類: <a href=a>東京</a><a href=b>大学</a>", "分類: 東京 大学"),
        ("<ruby>寺院<rp>(</rp><rt>じいん</rt><rp>)</rp></ruby>", "寺院"),
        ("<p>デー\n   タベース and crude\n oil", "データベース and crude oil"),
        ("<p>tea<script>x()</script><style>p{}</style><!-- note --><span hidden>secret</span>", "tea"),
        ("<p>Run <code>make</code></p><pre><code>int x;</code></pre><pre>a poem</pre>", "Run make\n\na poem"),
        ('<p>See the <a href="/x">kettle</a> or the <a href="/y">pot</a>.', "See the kettle or the pot."),
        ('<body style="display:none"><form><p>tea <button>Send</button></form>', "tea"),
    ],
)
def test_text_is_what_a_reader_sees(read, markup, text):
    assert [document.text for document in read("a.html", markup)] == [text]


SITES = {
    "semantic": """<header><p>Tea Shop</p></header><nav>Menu</nav>{}
        <aside>Offers</aside><footer>Terms</footer>""",
    "named": """<div id="header"><h1>Tea Shop</h1></div><ul class="globalNav"><li>Home</ul>{}
        <div id="sidebar"><h2>Archive</h2>May</div>
        <div class="site-footer">Privacy and other legal terms</div>""",
    "unnamed": """<p><a href="/">Home</a> | <a href="/about">About</a></p>{}""",
    "mkdocs": """<a class="md-skip" href="#x">Skip</a><header class="md-header">Tea Shop</header>
        <main class="md-main"><div class="md-sidebar md-sidebar--primary">Contents</div>
        <div class="md-content">
        <article>{}<aside class="md-source-file">May</aside></article></div></main><div>Made with</div>""",
    "sphinx": """<div class="related" role="navigation">index</div><section class="wy-nav-content-wrap">
        <div class="body" role="main"><section id="menu">{}</section></div></section>
        <div class="sphinxsidebar">Quick search</div><div class="footer">Created using</div>""",
    "hugo": """<header class="header">Tea Shop</header><main><article class="post-single">
        <div class="breadcrumbs">Posts</div><div class="post-meta">2 min</div><div class="toc">Contents</div>
        {}<ul class="post-tags"><li>drinks</ul></article></main>""",
    "wordpress": """<div id="page" class="site has-sidebar"><div id="masthead">Tea Shop</div>
        <article class="post category-menu tag-social"><div class="entry-content">{}
        <div class="sharedaddy">Share this</div></div></article>
        <div id="comments"><h2>2 replies</h2>Nice</div>
        <div class="widget-area">Recent</div></div>""",
    "wrapper": """<div class="sidebar-layout">{}<div class="sidebar">Archive</div></div>""",
}


@pytest.mark.parametrize("site", SITES)
def test_furniture_goes_without_configuration(read, site):
    page = f"<title>Green tea | Tea Shop</title>{SITES[site].format(ARTICLE)}"
    assert read("a.html", page) == [Document("a.html", "Warm the pot.", "Green tea")]


def test_an_articles_own_header_stays(read):
    page = "<article><header class='entry-header'><h1>Tea</h1><p>A lead.</p></header><p>Body.</p></article>"
    assert read("a.html", page) == [Document("a.html", "A lead.\n\nBody.", "Tea")]


@pytest.mark.parametrize(
    "body", ["<p>pot", "<h1>Tea Shop</h1><p>pot", "<h1>Tea Shop</h1><h2>Green tea</h2><p>pot"]
)
def test_the_sites_name_is_not_part_of_the_page(read, body):
    assert read("a.html", f"<title>Green tea - Tea Shop</title>{body}") == [
        Document("a.html", "pot", "Green tea")
    ]


def test_selectors_override_the_guess(read):
    page = "<main>teaser</main><aside id='story'><div>tea<p class='ad'>buy</p></div></aside>"
    (document,) = read("a.html", page, selector="#story, #story div", exclude_selector=".ad")
    assert document.text == "tea"
    assert [found.text for found in read("a.html", page, selector="main, p", exclude_selector="aside")] == [
        "teaser"
    ]
    assert [found.text for found in read("a.html", page, selector="main, p", exclude_selector=".ad")] == [
        "teaser"
    ]


def test_a_long_page_is_cut_at_headings_with_their_anchors(read):
    page = f"""<link rel="canonical" href="https://example.org/tea"><h1>Tea</h1><p>{LONG}
        <h2 id="own">One<a class="headerlink" href="#own">¶</a></h2><p>{LONG}
        <section id="wrapped"><span id="label"></span><h2>Two</h2><p>b</section>
        <h2><a name="inside"></a>Three</h2><p>c</p><a name="before"></a> <h2>Four</h2><p>d
        <h2>Bare</h2><h3>淹れ方</h3><p>e<h2 id="own">Again</h2><p>f"""
    documents = read("a.html", page)
    assert [(document.id, document.title) for document in documents] == [
        ("a.html", "Tea"),
        ("a.html#own", "One — Tea"),
        ("a.html#wrapped", "Two — Tea"),
        ("a.html#inside", "Three — Tea"),
        ("a.html#before", "Four — Tea"),
        ("a.html#淹れ方", "淹れ方 — Tea"),
        ("a.html#own-1", "Again — Tea"),
    ]
    assert documents[1].url == "https://example.org/tea#own"
    assert documents[5].text == "e\n\nBare"


def test_xhtml_empty_elements_close(read):
    page = f"""<html xmlns="http://www.w3.org/1999/xhtml"><head><script src="a.js"/></head>
        <h2><a id="a"/>One</h2><p>{LONG}</p><h2><a id="b"/>Two</h2><p>{LONG}</p></html>"""
    assert [document.id for document in read("a.xhtml", page)] == ["a.xhtml", "a.xhtml#b"]


def test_definition_lists_become_descriptions(read):
    page = """<dl><dt>猫<dt>ネコ<dd><p>哺乳類。<p>補足。<dd>動物。<dt>Parameters:<dd>none
        <dt>tea<dd>A drink.<dl><dt>sencha<dd>A green tea.</dl></dl>"""
    assert read("a.html", page)[0].descriptions == (
        ("猫", "哺乳類。"),
        ("ネコ", "哺乳類。"),
        ("猫", "動物。"),
        ("ネコ", "動物。"),
        ("tea", "A drink."),
        ("sencha", "A green tea."),
    )


@pytest.mark.parametrize(
    ("head", "documents"),
    [
        ('<meta name="robots" content="noindex">', 0),
        ('<META NAME="ROBOTS" CONTENT="follow,NOINDEX">', 0),
        ('<meta name="robots" content="none">', 0),
        ('<meta http-equiv="refresh" content="0; url=/new">', 0),
        ('<meta name="robots" content="index, max-image-preview:none">', 1),
        ('<meta http-equiv="Content-Type" content="text/html">', 1),
        ('<noscript><meta http-equiv="refresh" content="0; url=/plain"></noscript>', 1),
    ],
)
def test_pages_that_ask_not_to_be_found_stay_out(read, head, documents):
    found = read("a.html", f"<head>{head}</head>{ARTICLE}")
    assert [document.title for document in found] == ["Green tea"] * documents


@pytest.mark.parametrize(
    ("markup", "title", "text"),
    [
        ('<div id="contentWithSidebar"><p>pot</div><p>cup and saucer', "", "pot\n\ncup and saucer"),
        ("<title>Tea | Shop</title><header><h1>Tea</h1></header><article>pot</article>", "Tea", "pot"),
        ("<title>Shop</title><header><h1>Tea</h1></header><article>a pot</article>", "Shop", "Tea\n\na pot"),
        (
            "<title>Tea</title><header><h1><a href=/>Shop</a></h1></header><article>pot</article>",
            "Tea",
            "pot",
        ),
        ("<div><button aria-controls=a>Why?</button></div><div id=a hidden>Heat.</div>", "", "Why?\n\nHeat."),
        ('<button>Why?</button><div style="display:none">Heat.</div>', "", "Why?\n\nHeat."),
        ("---\ntitle: Tea\n---\n{% include top.html %}<p>pot {{ site.name }}</p>", "Tea", "pot"),
    ],
)
def test_content_that_looks_like_furniture_is_kept(read, markup, title, text):
    assert read("a.html", markup) == [Document("a.html", text, title)]


def test_a_defined_term_is_kept_whatever_its_id(read):
    (page,) = read("a.html", '<dl><dt id="tea.get_copyright">notice<dd>Gives the notice of a pot.')
    assert page.descriptions == (("notice", "Gives the notice of a pot."),)


def test_a_section_is_kept_whatever_its_id(read):
    (page,) = read("a.html", '<p>A long text.<div class="sect2" id="TEA-COMMENTS"><h3>Notes</h3>pot</div>')
    assert page.text == "A long text.\n\nNotes\n\npot"


def test_only_anchors_that_exist_are_given(read):
    page = f"""<link rel="canonical" href="/tea"><h1>Tea</h1><p>{LONG * 2}</p>
        <div id="BASICS"><div><div> <h2>Basics</h2></div></div><p>a</p><h3>Notes</h3><p>b</p></div>
        <h2 id="BASICS">Again</h2><p>c"""
    assert [document.url for document in read("a.html", page)] == ["/tea", "/tea#BASICS", "/tea", "/tea"]


def test_a_sections_heading_is_described_by_its_first_paragraph(read):
    _, section = read("a.html", f"<h1>動物</h1><p>{LONG * 2}<h2>ネコ</h2><p>哺乳類。<p>眠る。")
    assert (section.title, section.descriptions) == ("ネコ — 動物", (("ネコ", "哺乳類。"),))


def test_a_notes_heading_starts_no_section(read):
    note = '<div class="note"><h3 class="title">Note</h3><p>Mind the gap.</p></div>'
    page = f'<h1>Types</h1><p>{LONG}<p>{LONG}<h2 id="serial">Serial Types</h2>{note}<p>They count up.</p>'
    _, section = read("a.html", page)
    assert (section.title, section.text) == (
        "Serial Types — Types",
        "Note\n\nMind the gap.\n\nThey count up.",
    )


@pytest.mark.parametrize(
    ("title", "text"), [("brew(1)", "NAME\n\nbrew - make tea\n\n"), ("Pots", "brew(1) Manual Page\n\n")]
)
def test_a_header_with_the_pages_title_and_a_section_is_content(read, title, text):
    header = "<div id=header><h1>brew(1) Manual Page</h1><h2>NAME</h2><p>brew - make tea</div>"
    (page,) = read("a.html", f"<title>{title}</title>{header}<div id=content>{LONG}</div>")
    assert page.text == text + LONG.strip()


def test_a_header_is_the_sites_if_the_page_has_a_headline_of_its_own(read):
    header = "<title>Acme</title><header><h1>Acme</h1><h2>Pots since 1990</h2><p>Call us.</header>"
    (page,) = read("a.html", f"{header}<main><h1>Hours</h1><p>We open at nine.</main>")
    assert (page.title, page.text) == ("Hours", "We open at nine.")


def test_a_term_and_its_definition_may_each_stand_in_a_div(read):
    page = "<dl><div><dt>tea</dt></div><div><dd>A drink.</dd></div></dl>"
    assert read("a.html", page)[0].descriptions == (("tea", "A drink."),)
