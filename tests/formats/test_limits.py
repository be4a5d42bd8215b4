import gzip
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from csm_search import Document, Problem
from csm_search.formats.decoding import MAX_RECORD_CHARACTERS
from csm_search.formats.options import FORMATS, MAX_PAGE_BYTES, ReadOptions
from csm_search.formats.pages.blocks import MAX_DEPTH
from csm_search.formats.reading import read_articles, read_page
from csm_search.formats.sites.places import Place

PIECES = [
    *'{}[]",;:\t\n\r\\#*`|<>&\0 a茶',
    *[
        "---\n",
        "+++\n",
        "title: ",
        "url: //[",
        "draft",
        "!!! ",
        "[^1]",
        "{{",
        "\n: ",
        "\\udc80",
        "&#xD800;",
        "? ",
        "%PDF-",
    ],
    *[
        '{"id": 1, "text": "',
        '"}',
        "id,text\n",
        "id\ttext\n",
        "<DOC>",
        "</DOC>",
        "<DOCNO>",
        "</DOCNO>",
        "xmlns",
    ],
    *[
        f"<{end}{tag}>"
        for tag in ("h1", "h2", "dl", "dt", "dd", "a href=x", "main", "table", "th", "svg", "frameset")
        for end in ("", "/")
    ],
]
CONTENT = st.lists(
    st.sampled_from([piece.encode() for piece in PIECES]) | st.binary(max_size=3), max_size=30
).map(b"".join)


@pytest.mark.parametrize("kind", FORMATS)
@settings(max_examples=80)
@given(CONTENT | st.binary() | CONTENT.map(lambda data: gzip.compress(data, mtime=0)[:40]))
def test_any_bytes_give_documents_or_problems(kind, data):
    file, options = io.BytesIO(data), ReadOptions()
    if kind in MAX_PAGE_BYTES:
        items = read_page(file, kind, "a", options, Place(base_url="https://example.org/")).items
    else:
        items = read_articles(file, kind, "a", options)
    assert all(isinstance(item, Document | Problem) for item in items)


@pytest.mark.parametrize(
    ("name", "kind"), [("a.txt.gz", "text"), ("a.md.gz", "markdown"), ("a.html.gz", "html")]
)
def test_a_pages_size_counts_after_decompression(read, name, kind):
    (problem,) = read(name, gzip.compress(b"a" * 1_000_000) * (MAX_PAGE_BYTES[kind] // 1_000_000 + 1))
    assert "larger than the limit" in problem.cause


@pytest.mark.parametrize("name", ["a.jsonl.gz", "a.csv.gz", "a.trec.gz", "a.pdf.gz"])
def test_a_gzip_bomb_is_refused(read, name):
    (problem,) = read(name, gzip.compress(b"a" * 1_000_000) * 10_000)
    assert "decompresses to more than" in problem.cause


@pytest.mark.parametrize(
    ("name", "template", "after"),
    [
        ("a.jsonl", '{"id": 1, "text": "@"}\n{"id": 2, "text": "tea"}', ["tea"]),
        ("a.csv", "id,text\n1,@\n2,tea", ["tea"]),
        ("a.trec", "<DOC><DOCNO>1</DOCNO>\n@\n</DOC><DOC><DOCNO>2</DOCNO>tea</DOC>", ["tea"]),
        ("a.json", '[{"id": 1, "text": "@"}]', []),
    ],
)
def test_an_overlong_record_is_refused(read, name, template, after):
    problem, *rest = read(name, template.replace("@", "a" * (MAX_RECORD_CHARACTERS + 9)))
    assert "record is longer than" in problem.cause
    assert [document.text for document in rest] == after


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.html", "<div><!--</div>-->" * (MAX_DEPTH + 1), "nested more than"),
        ("a.md", "<div></b>" * 3_000, "nested more than"),
        ("a.md", ">" * 200 + " tea", "nested more than"),
        ("a.md", "```{note}\n" * 120 + "tea", "nested more than"),
        ("a.jsonl", '{"a":' * 100_000, "nested too deeply"),
        ("a.json", '[{"a":' * 100_000, "nested too deeply"),
        ("a.md", "+++\na = " + "[" * 5_000 + "\n+++\n", "front matter"),
        ("a.md", "---\n" + "a: b\n" * 30_000 + "---\n", "front matter is longer"),
        ("a.jsonl", "x\n" * 100_000, "gave up"),
    ],
    ids=range(9),
)
def test_endless_nesting_and_endless_faults_are_refused(read, name, content, cause):
    assert cause in read(name, content)[-1].cause


@pytest.mark.parametrize(
    ("markup", "cause"),
    [
        ("<li><dd>" * 200_000, "nested more than"),
        ("<div>" * 200_000 + "</div>" * 200_000, "nested more than"),
        ("<p " + " ".join(f"a{number}" for number in range(250_000)) + ">tea", "too slow"),
        ("<select>" + "<option>tea" * 100_000, "too slow"),
    ],
    ids=["unclosed", "closed", "attributes", "options"],
)
def test_html_that_would_take_minutes_to_parse_is_refused(read, markup, cause):
    (problem,) = read("a.html", markup)
    assert cause in problem.cause


def test_elements_that_the_parser_closes_do_not_count_as_nesting(read):
    (document,) = read("a.html", "<p><span>tea" * 2 * MAX_DEPTH)
    assert document.text.count("tea") == 2 * MAX_DEPTH


def test_nesting_up_to_the_limit_is_read(read):
    assert read("a.html", "<div>" * MAX_DEPTH + "tea" + "</div>" * MAX_DEPTH)[0].text == "tea"
