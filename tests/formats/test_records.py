import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from csm_search import Document, InputError, Problem
from csm_search.formats.lists.glossary import read_glossary
from csm_search.formats.lists.terms import read_terms
from csm_search.formats.records.fields import Field
from csm_search.formats.records.streaming import read_records

CLEAN = [Document("007", "tea, kettle", "Tea"), Document("2", "茶と急須", "茶")]
ONE = '{"id": "007", "title": "Tea", "text": "tea, kettle"}'
TWO = '{"_id": 2, "Title": "茶", "TEXT ": "茶と急須", "extra": {"a": 1}}'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", f"{ONE}\n\n  \n{TWO}"),
        ("a.jsonl", f"{ONE}\r\ufeff{TWO}\r"),
        ("a.jsonl", f"[{ONE},\n{TWO}]"),
        ("a.json", f"{ONE}\n{TWO}\n"),
        ("a.JSON", f"[\n  {ONE},\n  {TWO},\n]\n"),
        ("a.json", json.dumps(json.loads(ONE), indent=2) + TWO),
        ("a.csv", 'id,title,text\n007,Tea,"tea, kettle"\n2,茶,茶と急須\n'),
        ("a.csv", 'Text, ID ,Title,\r\n"tea, kettle", 007, Tea,\r\n,,,\r\n\r\n茶と急須,2,茶,'),
        ("a.csv", "sep=;\nArticles of May\n\nid;title;text\n007;Tea;tea, kettle\n2;茶;茶と急須\n"),
        ("a.csv", "id\ttitle\ttext\n007\tTea\ttea, kettle\nid\ttitle\ttext\n2\t茶\t茶と急須\n"),
        ("a.tsv", "_id\ttitle\ttext\n007\tTea\ttea, kettle\n2\t茶\t茶と急須\n"),
    ],
)
def test_files_as_people_save_them_give_the_clean_result(read, name, content):
    assert read(name, content) == CLEAN


def test_fields_can_be_named_nested_and_combined(read):
    record = {"key": 1, "head": {"plain": "Tea"}, "lead": "hot", "body": ["cup", "pot"], "link": "/tea"}
    fields = {
        "id_field": "key",
        "title_field": "head.plain",
        "text_field": ("lead", "body"),
        "url_field": "link",
    }
    assert read("a.json", json.dumps([record]), **fields) == [
        Document("1", "hot\n\ncup\n\npot", "Tea", "/tea")
    ]


def test_a_misspelt_optional_field_is_reported(read):
    document, problem = read("a.jsonl", ONE, title_field="titel")
    assert (document.text, "'titel'" in problem.cause) == ("tea, kettle", True)


def test_numbers_name_the_columns_of_a_table_without_a_header(read):
    assert read("a.tsv", "7\ttea\n8\tcup\n", id_field="1", text_field=("2",)) == [
        Document("7", "tea"),
        Document("8", "cup"),
    ]


def test_html_from_a_cms_is_read_as_html_but_a_mention_of_tags_is_not(read):
    texts = ["<p>tea &amp; <b>cake</b></p><p>cup</p>", "<p> opens a paragraph."]
    documents = read("a.json", json.dumps([{"id": text, "text": text} for text in texts]))
    assert [document.text for document in documents] == ["tea & cake\n\ncup", texts[1]]


def test_a_markdown_link_is_read_as_its_text_and_nothing_else_is_lost(read):
    post = "A [survey][link] and [a page](/p.html).\n\n    m[i][j](x)\n[link]: https://example.com/a"
    texts = [post, "Report\n\n    It fell [1].\n\n[1]: https://example.com/study"]
    documents = read("a.json", json.dumps([{"id": text, "text": text} for text in texts]))
    assert [d.text.strip() for d in documents] == ["A survey and a page.\n\n    m[i][j](x)", texts[1]]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"id": 1, "text": ', "not valid JSON"),
        ('{"id": 1, "body": "tea"}', "no field 'text' (found: id, body)"),
        ('{"text": "tea"}', "no field 'id' or '_id'"),
        ('{"id": null, "text": "tea"}', "id must have"),
        ('{"id": 1, "text": {"a": "tea"}}', "does not hold text"),
        ("[1, 2]", "not an object"),
    ],
)
def test_a_bad_line_is_named_and_the_rest_is_read(read, line, cause):
    first, problem, second = read("a.jsonl", f"{ONE}\n{line}\n{TWO}\n")
    assert [first, second] == CLEAN
    assert (problem.source, problem.line) == ("a.jsonl", 2)
    assert cause in problem.cause


@pytest.mark.parametrize("ending", ["", ",", ', {"id": 3, "te'])
def test_an_array_that_is_cut_short_is_a_problem(read, ending):
    *documents, problem = read("a.json", f"[\n{ONE},\n{TWO}{ending}")
    assert (documents, problem.line) == (CLEAN, 3)


def test_a_long_array_streams_with_the_right_lines(read):
    records = [{"id": str(n), "text": "tea\n茶" * (n % 300), "done": True} for n in range(1500)]
    *documents, problem = read("a.json", json.dumps([*records, {"id": "last"}], indent=1))
    assert documents == [Document(record["id"], record["text"]) for record in records]
    assert problem.line == 2 + 5 * len(records)


@pytest.mark.parametrize("row", ["9,Pot,tea, unquoted", '9,Pot,"never closed', "9"])
def test_a_bad_row_is_named_and_the_rest_is_read(read, row):
    problem, *documents = read("a.csv", f'id,title,text\n{row}\n007,Tea,"tea, kettle"\n2,茶,茶と急須\n')
    assert (problem.line, documents) == (2, CLEAN)


def test_quotes_in_unquoted_tsv_are_characters(read):
    documents = read("a.tsv", 'id\ttext\n1\t"Tea" he said\n2\t"open\n3\tcup\n')
    assert [document.text for document in documents] == ['"Tea" he said', '"open', "cup"]


@pytest.mark.parametrize(
    ("header", "cause"), [("id;body", "found: id, body"), ("id,text,Text", "two columns")]
)
def test_an_unusable_header_is_explained_once(read, header, cause):
    (problem,) = read("a.csv", f"{header}\n1,tea\n2,cup\n")
    assert cause in problem.cause


@given(
    st.lists(st.text('a茶 ,;\t"\n', min_size=1).map(str.strip).filter(bool), min_size=1, max_size=5),
    st.sampled_from(",;\t"),
)
def test_whatever_the_csv_module_writes_is_read_back(texts, separator):
    saved = io.StringIO()
    csv.writer(saved, delimiter=separator).writerows([("id", "text"), *enumerate(texts)])
    records = read_records(io.BytesIO(saved.getvalue().encode()), "a.csv", [Field(("id",)), Field(("text",))])
    assert [record.values[1] for record in records] == texts


def test_trec_documents_lose_their_tags_and_bookkeeping(read):
    content = """<DOC>
<DOCNO> FT-1 </DOCNO><DATE>910514</DATE>
<HEADLINE><P>Crude oil</P></HEADLINE>
<TEXT><P>interest
rates &amp; prices</P><P>rose</P></TEXT>
</DOC><doc><docno>2</docno>tea</doc>
<DOC>no number</DOC>
<DOC><DOCNO>4</DOCNO>cut"""
    first, second, unnumbered, cut = read("a.trec", content)
    assert [first, second] == [
        Document("FT-1", "interest rates & prices\n\nrose", "Crude oil"),
        Document("2", "tea"),
    ]
    assert (unnumbered.line, cut.line) == (7, 8)


def test_a_title_beside_html_has_its_entities_decoded(read):
    title = "Tea &amp; cake &#8211; R&D&notes"
    records = [{"id": n, "title": title, "text": text} for n, text in enumerate(["<p>tea</p>", "tea"])]
    assert [document.title for document in read("a.json", json.dumps(records))] == [
        "Tea & cake \u2013 R&D&notes",
        title,
    ]


def test_a_glossary_gives_pairs_and_names_incomplete_rows(tmp_path):
    path = tmp_path / "glossary.txt"
    path.write_text("Headword\tText\nネコ\tネコ科の哺乳類。\n\tno headword\n", "cp932")
    assert list(read_glossary(path)) == [
        ("ネコ", "ネコ科の哺乳類。"),
        Problem(str(path), "the headword is empty", 3),
    ]


def test_a_term_list_drops_comments_blanks_and_repeats(tmp_path):
    path = tmp_path / "terms.txt"
    path.write_text("# names\r\nC#\r\n\r\n New  York \t12\r\nC#\r\n#MeToo", "utf-8-sig")
    assert read_terms(path) == ("C#", "New York", "#MeToo")
    with pytest.raises(InputError, match="absent"):
        read_terms(tmp_path / "absent")


def test_a_term_list_saved_as_csv_gives_its_first_column(tmp_path):
    path = tmp_path / "terms.csv"
    path.write_text('進撃の巨人,しんげきのきょじん\r\n,\r\n"Washington, D.C.",\r\n', "utf-8-sig")
    assert read_terms(path) == ("進撃の巨人", "Washington, D.C.")


@pytest.mark.parametrize(
    "content",
    [
        "緑茶;りょくちゃ\nNew York, NY;x\n",
        "sep=;\n緑茶\nNew York, NY\n",
        'Our terms,\n\nTerm,Reading\n緑茶,\n"New York, NY",x\n',
        "Our terms;\n緑茶;りょくちゃ\nNew York, NY;x\n",
        'お茶の用語集\n用語\n緑茶\n"New York, NY"\n',
        '用語\n緑茶\n"New York, NY"\n',
    ],
)
def test_a_term_list_as_a_spreadsheet_saves_it_gives_its_first_column(tmp_path, content):
    (tmp_path / "terms.csv").write_text(content)
    assert read_terms(tmp_path / "terms.csv") == ("緑茶", "New York, NY")


@pytest.mark.parametrize(
    "text",
    [
        '<blockquote class="quote"><div>tea</div></blockquote>pot',
        "<table><tr><td>tea<td>pot</table>",
        '<img src="a.png" class="wide">tea\n\npot',
        'tea<div class="note">pot</div>',
        "tea<br>pot",
    ],
)
def test_a_records_html_may_start_with_anything(read, text):
    assert read("a.jsonl", json.dumps({"id": 1, "text": text}))[0].text == "tea\n\npot"
