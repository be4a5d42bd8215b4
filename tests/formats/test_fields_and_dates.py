import json
from datetime import date, datetime

import pytest
from whoosh import fields, index

from csm_search import InputError
from csm_search.formats.options import ReadOptions
from csm_search.formats.records.whoosh import read_whoosh

DAY = date(2024, 3, 5)


@pytest.mark.parametrize(
    "written",
    [
        "2024-03-05",
        "2024-03-05T23:30:00-08:00",
        "2024-03-05 10:00:00 +0900",
        "2024/3/5 9:00",
        "2024.3.5",
        "20240305",
        "2024年3月5日",
        "２０２４年 ３月 ５日（火） 午後3時20分",
        "令和6年3月5日",
        "Tue, 05 Mar 2024 23:00:00 EST",
        "March 5th, 2024",
        "5-Mar-24",
        1709640000,
        1709640000000,
    ],
)
def test_a_date_may_be_spelt_in_many_ways(read, written):
    (document,) = read("a.jsonl", json.dumps({"id": 1, "text": "tea", "Day": written}), date_field="day")
    assert document.date == DAY


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("01/02/2024", "2024-01-02 or 2024-02-01"),
        ("24/03/05", "may be"),
        *[(text, "not a date") for text in ("soon", "March 5", "2024-13-45", "2024/13/01", "45356", "7")],
    ],
)
def test_a_doubtful_date_is_reported_once_and_costs_no_record(read, written, cause):
    *documents, problem = read("a.csv", f"id,text,day\n1,a,\n2,b,{written}\n3,c,{written}", date_field="day")
    assert [document.date for document in documents] == [None] * 3
    assert (problem.line, cause in problem.cause) == (3, True)


def test_a_pattern_gives_the_order(read):
    table = "id,text,day\n1,a,05/03/2024 9:00\n2,b,2024-03-05\n3,c,03/25/2024"
    *documents, problem = read("a.csv", table, date_field="day:%d/%m/%Y")
    assert [document.date for document in documents] == [DAY, DAY, None]
    assert "does not fit" in problem.cause


def test_a_record_has_only_the_fields_that_are_asked_for(read):
    record = {
        "id": 1,
        "text": "a",
        "Tags": "hot, green",
        "meta": {"desk": "Tea, etc"},
        "year": 2024,
        "author": "x",
    }
    assert read("a.jsonl", json.dumps(record))[0].fields == {}
    document, problem = read("a.jsonl", json.dumps(record), field=("tags", "meta.desk", "year", "secton"))
    assert document.fields == {"tags": ["hot", "green"], "meta.desk": "Tea, etc", "year": "2024"}
    assert "'secton'" in problem.cause


@pytest.mark.parametrize(
    ("name", "top"),
    [
        (
            "a.md",
            "---\ntags: [hot, green]\nauthor: {name: editor, email: x}\ntoken: x\ndate: 2024-03-05\n---",
        ),
        (
            "a.md",
            "+++\ndate = 2024-03-05\nextra.author = 'editor'\n[taxonomies]\ntags = ['hot', 'green']\n+++",
        ),
        ("a.md", "Tags: hot, green\nAuthor: editor\nDate: 2024-03-05 10:20\n"),
        (
            "a.html",
            """<meta property=article:tag content=hot><meta property=article:tag content=green>
            <meta name=author content=editor><meta name=csrf-token content=x>
            <meta property=article:published_time content=2024-03-05T09:00+09:00>""",
        ),
    ],
)
def test_every_section_of_a_page_has_its_fields_and_date_unasked(site, name, top):
    text = f"{top}\n{'tea ' * 600}\n\n<h2>Pots</h2>\n\npot"
    documents = site({f"news/old/{name}": text})[f"news/old/{name}"].items
    expected = {"author": "editor", "section": "news", "tags": ["hot", "green"]}
    assert [(document.fields, document.date) for document in documents] == [(expected, DAY)] * 2


def test_the_section_is_the_top_folder_of_the_content(site):
    files = {"content/a.md": "x", "content/news/a.md": "x", "content/news/b.md": "---\nsection: tea\n---\nx"}
    found = site({"hugo.toml": "", **files})
    assert [found[name].items[0].fields.get("section") for name in files] == [None, "news", "tea"]


def test_a_whoosh_index_gives_its_usual_fields_and_its_date(tmp_path):
    stored = {
        "id": fields.ID,
        "body": fields.TEXT,
        "tags": fields.KEYWORD,
        "key": fields.ID,
        "at": fields.DATETIME,
    }
    schema = fields.Schema(**{name: kind(stored=True) for name, kind in stored.items()})
    with index.create_in(tmp_path, schema).writer() as writer:
        writer.add_document(id="1", body="tea", tags="hot green", key="k", at=datetime(2024, 3, 5, 9))
    (document,) = read_whoosh(tmp_path, ReadOptions())
    assert (document.fields, document.date) == ({"tags": ["hot", "green"]}, DAY)
    assert next(read_whoosh(tmp_path, ReadOptions(field=("key",)))).fields["key"] == "k"
    with pytest.raises(InputError, match="stores no field 'kee'"):
        list(read_whoosh(tmp_path, ReadOptions(field=("kee",))))
