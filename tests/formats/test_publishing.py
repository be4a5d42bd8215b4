"""Markers inside a file."""

import io
import json
import time
from datetime import UTC, datetime

import pytest

from csm_search import Document
from csm_search.formats.options import ReadOptions
from csm_search.formats.reading import read_articles
from csm_search.formats.refusals import Unpublished


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ("draft: true", "draft"),
        ("Draft: 'Yes' # for now", "draft"),
        ("draft:true", "draft"),
        ("title: Tea: a guide\ndraft: true", "draft"),
        ("draft：true", "draft"),
        ("published: false", "draft"),
        ("params:\n  private: true", "draft"),
        ("shared: &shared {draft: true}\n<<: *shared", "draft"),
        ("date: 2999-01-01", "scheduled"),
        ("date: 01/02/2999", "scheduled"),
        ("date:\n  created: 2999-01-01", "scheduled"),
        ("date: 2001-01-01\npublishDate: 2999-01-01T09:00:00+09:00", "scheduled"),
        ("published: true\npublished_at: 2999-01-01 09:00", "scheduled"),
        ("expiryDate: 2001-01-01", "expired"),
        ("hidden: true", "noindex"),
        ("robots: [noindex, nofollow]", "noindex"),
        ("search:\n  exclude: true", "noindex"),
        ("search_exclude: true", "noindex"),
        ("headless: true", "not rendered"),
        ("build:\n  render: never", "not rendered"),
        ("_build: {render: link}", "not rendered"),
        ("permalink: false", "not rendered"),
        ("password: sesame", "protected"),
        ("draft: false\npassword:\nstatus: new\ndate: 2001-01-01\nexpiryDate: 2999-01-01", ""),
        ("date: 2999-01-01\npublishDate: 2001-01-01", ""),
    ],
)
@pytest.mark.parametrize("name", ["a.md", "a.html", "a.txt"])
def test_front_matter_decides_whether_a_page_is_read(site, name, settings, reason):
    reading = site({name: f"---\n{settings}\n---\npot"})[name]
    assert (reading.left_out, [document.text for document in reading.items]) == (
        reason,
        [] if reason else ["pot"],
    )


@pytest.mark.parametrize(
    ("name", "top"),
    [
        ("a.md", "\ufeff\n---\ndraft: true\n---"),
        ("a.md", '---\n"draft": true\n---'),
        ("a.md", "+++\nin_search_index = false\n+++"),
        ("a.md", "+++\ndate = 2999-01-01\n+++"),
        ("a.md", '{"draft": true}'),
        ("a.md", "---\ndraft: true\n--"),
        ("a.md", "<!-- licence -->\n<!-- more -->\n---\ndraft: true\n---"),
        ("a.md", "title: Tea\ntags:\n- hot\npublished: false\n---"),
        ("a.md", "title: Tea\n\npublished: false\n\n---"),
        ("a.md", '"title": "Tea",\n"published": false\n;;;'),
        ("a.md", "Title: Tea\nSummary: One line\n    and another.\nStatus: draft\n"),
        ("a.md", "Title: Tea\nSummary: One line\nand another, not indented.\nStatus: draft\n"),
        ("a.md", "Title: Tea\nStatus: draft"),
        ("a.md", "<!--\n.. title: Tea\n.. status: draft\n-->"),
        ("a.md", '<meta name="robots" content="noindex">\n'),
        ("a.rst", ".. title: Tea\n.. status: draft\n"),
        ("a.rst", "Tea\n###\n\n:status: draft\n"),
        ("a.rst", ".. _tea:\n\n茶\n##\n\n:status: draft\n"),
        ("a.md", "Summary: One line\nand another.\nStatus: draft\n"),
        ("a.md", "<!-- .. status: draft -->"),
        ("a.rst", ":nosearch:\n"),
        ("a.html", '<meta name="status" content="draft">'),
    ],
)
def test_front_matter_is_found_however_it_is_written(site, name, top):
    assert site({name: f"{top}\npot"})[name].left_out


def test_prose_that_opens_with_a_colon_is_kept(read):
    assert read("a.md", "Note: tea is hot.\n\npot")[0].text == "Note: tea is hot.\n\npot"
    assert "Agenda" in read("a.md", "Date: 2001-01-01\n\n# Agenda\n\n- tea\n\n---\npot")[0].text
    assert read("a.html", "<!--\nTitle: Theme\n--><h1>Tea</h1>pot")[0].title == "Tea"
    assert "jammed" in read("a.txt", "Status: open\nFault: jammed")[0].text


def test_a_reading_says_when_it_goes_stale(site, monkeypatch):
    start, end = (datetime(year, 1, 1, tzinfo=UTC).timestamp() for year in (2100, 2101))
    page = {"a.md": "---\ndate: 2100-01-01T09:00+09:00\nexpiryDate: 2101-01-01T00:00Z\n---\npot"}
    for now, expected in [(start - 1, ("scheduled", start)), (start, ("", end)), (end, ("expired", None))]:
        monkeypatch.setattr(time, "time", lambda now=now: now)
        assert site(page)["a.md"][1:] == expected


@pytest.mark.parametrize(
    ("name", "part"),
    [
        ("a.md", "{% comment %}\n\nsecret\n\n{% endcomment %}"),
        ("a.md", "{%- comment -%}secret{%- endcomment -%}{# secret #}{{/* secret */}}"),
        ("a.md", "## Staff { data-search-exclude }\n\nsecret\n\n### Deeper\n\nsecret"),
        ("a.md", "secret\n{: data-search-exclude }"),
        ("a.md", "<div data-nosnippet markdown>\n\nsecret\n\n</div>"),
        ("a.html", "{% comment %}<p>secret</p>{% endcomment %}"),
        ("a.html", "<h2 data-search-exclude>Staff</h2>secret<h3>Deeper</h3><p>secret</p>"),
        ("a.html", "<div><h2 data-search-exclude>Staff</h2></div><p>secret</p>"),
        ("a.html", "<span data-nosnippet>secret</span>"),
    ],
)
@pytest.mark.parametrize("selector", ["", "body"])
def test_a_marked_part_stays_out(read, name, part, selector):
    (document,) = read(name, f"<p>tea</p>\n\n{part}\n\n<h2>Pots</h2>", selector=selector)
    assert document.text == "tea\n\nPots"


def test_an_excluded_section_ends_at_a_wrapped_heading_or_with_its_element(read):
    hidden = "<h2 data-search-exclude>Staff</h2>secret"
    page = f"{hidden}<div><p>secret</p><h2>Pots</h2>pot</div><section>{hidden}</section>cup"
    assert read("a.html", f"<h1>Tea</h1>{page}")[0].text == "Pots\n\npot\n\ncup"


def test_a_template_comment_in_plain_text_stays_out(read):
    assert read("a.txt", "tea{% comment %} secret{% endcomment %}")[0].text == "tea"


def test_a_comment_tag_that_is_only_mentioned_hides_nothing(read):
    assert "hides" in read("a.md", "`{% comment %}` hides text up to `{% endcomment %}`.")[0].text


@pytest.mark.parametrize(
    ("marks", "public"),
    [
        ({"draft": True}, False),
        ({"Published": 0}, False),
        ({"status": "draft"}, False),
        ({"status": "private"}, False),
        ({"status": "future"}, False),
        ({"status": "pending", "content": {"rendered": ""}}, False),
        ({"content": {"protected": True}}, False),
        ({"status": "publish", "content": {"rendered": "", "protected": False}, "password": ""}, True),
        ({"status": "closed", "draft": False}, True),
        ({"status": "pending", "date": "2999-01-01"}, True),
    ],
)
def test_a_record_that_is_not_public_is_named_by_its_id(marks, public):
    line = json.dumps({"id": 7, "text": "tea", **marks}).encode()
    (item,) = read_articles(io.BytesIO(line), "jsonl", "a", ReadOptions())
    assert (type(item), item.id) == (Document if public else Unpublished, "7")


def test_a_tables_columns_mark_its_rows(read):
    table = "id,text,Status,Is Draft\n1,a,open,\n2,b,Draft,\n3,c,closed,TRUE\n4,d,下書き,\n"
    assert [document.id for document in read("a.csv", table)] == ["1"]
