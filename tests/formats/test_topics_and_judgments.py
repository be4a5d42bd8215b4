import os
from pathlib import Path

import pytest

from csm_search import InputError
from csm_search.formats.lists.collection import read_judgments, read_topics


def write(folder, name, text, encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("queries.jsonl", '{"_id": 1, "text": "tea & cups"}\n\n{"_id": "2", "text": "お茶"}\n'),
        ("topics.tsv", "1\ttea & cups\r\n2\tお茶\r\n"),
        ("topics.tsv", "My topics\t\n1\ttea & cups\t\n\t\t\n2\tお茶\t\n"),
        ("topics.csv", 'My topics\n"1","tea & cups"\n2,お茶\n'),
        ("topics.txt", "1 tea & cups\n2:お茶\n"),
        (
            "topics.xml",
            '<topics><topic number="1"><query><![CDATA[tea & cups]]></query><question>x</question></topic>'
            "<topic type='a' number='2'><query>お茶</query></topic></topics>",
        ),
        ("topics.csv", "My topics\nQID;Query\n1;tea & cups\n2;お茶\n"),
        (
            "topics",
            "<top>\n<num> Number: 1\n<title> Topic: tea &amp;\ncups\n<desc> x\n</top>"
            "<TOP><NUM>2</NUM><TITLE>お茶</TITLE></TOP>",
        ),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_topics_in_any_layout(tmp_path, name, text, encoding):
    assert read_topics(write(tmp_path, name, text, encoding)) == {"1": "tea & cups", "2": "お茶"}


def test_commas_and_stray_quotes_stay_in_a_bare_lines_query(tmp_path):
    path = write(tmp_path, "topics", '1 tea, cups\n2\t"open\n3\t12" pot\n')
    assert read_topics(path) == {"1": "tea, cups", "2": '"open', "3": '12" pot'}


@pytest.mark.parametrize(
    "text",
    [
        "<top><num>1<title>tea<desc> Description:\nhot cups<narr>x</top>",
        '{"query_id": "1", "title": "tea", "description": "hot cups", "narrative": "x"}',
    ],
)
def test_a_topics_fields_can_be_chosen(tmp_path, text):
    path = write(tmp_path, "topics", text)
    assert read_topics(path, ["title", "desc"]) == {"1": "tea\nhot cups"}
    with pytest.raises(InputError, match="line 1: no field 'summary'"):
        read_topics(path, ["summary"])


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("q.jsonl", '{"_id": "1", "text": "a"}\n{"_id": \n{"_id": "3", "text": "a"}\n', "line 2"),
        ("q.jsonl", '{"_id": "1", "text": "a"}\n{"_id": "2"}\n', "line 2: no field 'text'"),
        ("q.tsv", "1\ta\n1\tb\n", "line 2: the id '1' is used twice"),
        ("q.tsv", "1\ta\nb c\n", "line 2: expected 2 columns"),
        ("q.csv", "1,a,b\n", "line 1: expected 2 columns"),
        ("q.json", '{"1": "a", "2": "b"}', "no field '_id'"),
        ("q", "<top><num>1<title>a</top>\n\n<top><title>b</top>", "line 3: no field 'num'"),
        ("q", "<top><num>1<title>a\n<top><num>2<title>b</top>", "line 1: <top> and </top>"),
        ("q", "<top><num>1<title>a</top>\n<top><num>2", "line 2: <top> is not closed"),
        ("q", "", "no topics"),
    ],
)
def test_a_malformed_topic_is_named_with_its_line(tmp_path, name, text, message):
    with pytest.raises(InputError, match=message):
        read_topics(write(tmp_path, name, text))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("qrels", "# by grade\n1 0 a 2\n\n1  Q0\tb -1\r\n1 0 a 2\n"),
        ("test.tsv", "query-id\tcorpus-id\tscore\n1\ta\t2\n1\tb\t-1\n"),
        ("test.tsv", "1\ta\t2\n1\tb\t-1\n"),
        ("test.csv", 'My qrels,,,\n"1","0","a","2"\n,,,\n1,0,b,-1\n'),
        ("test.csv", "1;a;2,0\n1;b;-1\n"),
        ("qrels", "topic iteration docno relevance\n1 0 a 2\n1 0 b -1\n"),
        ("test.csv", "\ufeffJudgments\nScore;Query-ID;Corpus-ID\n2.0;1;a\n;;\n-1;1;b\n"),
    ],
)
def test_judgments_in_any_layout(tmp_path, name, text):
    assert read_judgments(write(tmp_path, name, text)) == {"1": {"a": 2, "b": -1}}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 0 a 1\n1 b 1\n", "line 2: expected 4 columns"),
        ("1 a\n1 0 b 1\n", "line 1: expected 4 columns"),
        ("1 0 a 1\n\n1 0 b yes\n", "line 3: the grade 'yes'"),
        ("1 0 a 0.5\n", "line 1: the grade '0.5'"),
        ("1 0 a 1\n1 0 a 0\n", "line 2: document 'a' already has the grade 1"),
        ("query-id\tcorpus-id\tscore\n1\ta\t1\n1\tb\n", "line 3"),
        ("\n", "no judgments"),
    ],
)
def test_a_malformed_judgment_is_named_with_its_line(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read_judgments(write(tmp_path, "qrels", text))


@pytest.mark.parametrize(("text", "name"), [("1\tmy page\t1\n", "my page"), ("1 0 a,b,c 1\n", "a,b,c")])
def test_a_document_id_may_hold_what_is_not_the_separator(tmp_path, text, name):
    assert read_judgments(write(tmp_path, "qrels", text)) == {"1": {name: 1}}


def test_judgments_with_a_header_can_come_from_a_pipe():
    reading, writing = os.pipe()
    os.write(writing, b"score,qid,docno\n2,1,a\n")
    os.close(writing)
    assert read_judgments(Path(f"/dev/fd/{reading}")) == {"1": {"a": 2}}
    os.close(reading)
