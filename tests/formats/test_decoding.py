import gzip

import pytest

from csm_search import Problem

TEXT = "京都の寺院を訪ねる旅では、朝早くに出かけると静かな庭を見ることができます。"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932", "euc_jp", "iso2022_jp"])
@pytest.mark.parametrize(
    ("name", "template"),
    [
        ("a.txt", "{}"),
        ("a.md", "{}"),
        ("a.html", "<p>{}</p>"),
        ("a.jsonl", '{{"id": 1, "text": "{}"}}\r\n'),
        ("a.csv", "id,text\r\n1,{}\r\n"),
        ("a.trec", "<DOC><DOCNO>1</DOCNO>{}</DOC>"),
    ],
)
def test_every_encoding_gives_the_same_text(read, encoding, name, template):
    data = template.format(TEXT).encode(encoding)
    assert [document.text for document in read(name, data)] == [TEXT]
    assert [document.text for document in read(f"{name}.gz", gzip.compress(data))] == [TEXT]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("髙島屋の①番売り場です。", "cp932"),
        ("駅前の①番売り場は、㈱山田の店です。", "euc_jis_2004"),
        ("煎茶", "cp932"),
        ("京都の寺", "euc_jp"),
        ("A naïve guess.", "cp1252"),
        ("The café sells crème brûlée.", "cp1252"),
        ("The owner’s kettle is on the stove.", "cp1252"),
    ],
)
def test_windows_encodings_keep_their_special_characters(read, text, encoding):
    assert read("a.txt", text.encode(encoding))[0].text == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp932", "euc_jp"])
@pytest.mark.parametrize("shift", ["", "x"])
def test_a_long_file_is_recognised_wherever_its_sample_ends(read, encoding, shift):
    lines = "".join(f'{{"id": "{shift}{number}", "text": "{TEXT * 10}"}}\n' for number in range(500))
    assert {document.text for document in read("a.jsonl", lines.encode(encoding))} == {TEXT * 10}


@pytest.mark.parametrize("encoding", ["cp932", "euc_jp", "iso2022_jp"])
def test_japanese_is_recognised_after_much_english(read, encoding):
    text = "The price of crude oil rose in New York. " * 1_000 + TEXT
    assert read("a.txt", text.encode(encoding))[0].text == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("茶", "Shift_JIS"), ("녹차", "EUC-KR"), ("绿茶", "GBK"), ("чай", "windows-1251")],
)
def test_a_page_is_decoded_as_it_declares(read, text, encoding):
    assert read("a.html", f'<meta charset="{encoding}"><p>{text}'.encode(encoding))[0].text == text


@pytest.mark.parametrize(("declared", "encoding"), [("iso-8859-1", "utf-8"), ("utf-8", "cp932")])
def test_a_page_that_was_saved_again_outranks_its_old_declaration(read, declared, encoding):
    assert read("a.html", f'<meta charset="{declared}"><p>{TEXT}'.encode(encoding))[0].text == TEXT


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_utf16_is_read_wherever_its_bytes_look_like_ascii(read, encoding):
    for text in (f"Tea 4: {TEXT[:size]}、2024" for size in range(1, len(TEXT))):
        assert read("a.txt", text.encode(encoding))[0].text == text


def test_a_file_that_opens_with_much_ascii_is_utf8(read):
    assert read("a.csv", "id,text\n" + f"1,{'tea ' * 100}\n" * 1_000 + f"2,{TEXT}")[-1].text == TEXT


def test_a_declaration_that_other_text_mentions_is_not_obeyed(read):
    assert read("a.md", "`<meta charset=shift_jis>` 京都")[0].text == "<meta charset=shift_jis> 京都"


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
@pytest.mark.parametrize("data", [b"\0\1\0\2\0\0\0\x90", "id,text\n1,The café".encode() + b" isn\x92t open"])
def test_text_that_fits_no_encoding_is_refused(read, name, data):
    (problem,) = read(name, data)
    assert "Save it as UTF-8" in problem.cause


def test_a_damaged_line_costs_only_that_record(read):
    good = '{"id": 1, "text": "茶と急須"}\n'.encode()
    *_, first, problem, last = read("a.jsonl", good * 10_000 + b'{"id": 2, "text": "\xff"}\n' + good)
    assert (first.text, problem.line, last.text) == ("茶と急須", 10_001, "茶と急須")


def test_a_damaged_page_is_named_with_its_line(read):
    (problem,) = read("a.txt", f"{TEXT}\n\n".encode("utf-8-sig") + b"\xff")
    assert (problem.source, problem.line) == ("a.txt", 3)


def test_a_cut_gzip_gives_what_it_has_and_then_a_problem(read):
    packed = gzip.compress("".join(f'{{"id": {n}, "text": "tea {n * n}"}}\n' for n in range(500)).encode())
    *documents, problem = read("a.jsonl.gz", packed[: len(packed) // 2])
    assert len(documents) > 100
    assert not any(isinstance(document, Problem) for document in documents)
    assert "cut short" in problem.cause
