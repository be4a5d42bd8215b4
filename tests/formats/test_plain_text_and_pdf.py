import io
import textwrap

import pytest
from pypdf import PdfWriter
from pypdf.generic import ArrayObject, DecodedStreamObject, DictionaryObject, NameObject, TextStringObject

from csm_search.formats.pages import pdf


@pytest.mark.parametrize("width", range(20, 41, 5))
def test_hard_wraps_are_undone(read, width):
    japanese = "データベースの形態素解析は、厚生労働省の資料を非同期処理で読み込みます" * 3 + "。"
    english = "The New York market saw crude oil and interest rates rise together again. " * 3
    wrapped = f"{textwrap.fill(japanese, width)}\n\n{textwrap.fill(english, 2 * width)}\n"
    assert read("a.txt", wrapped)[0].text == f"{japanese}\n\n{english.strip()}"


@pytest.mark.parametrize(
    "text",
    [
        "東京\n大学\n京都",
        "寺院\n金閣寺は京都市の北区にある臨済宗の寺院である。",
        "・京都市の北区にある臨済宗の寺院\n・奈良市の東部にある華厳宗の寺院",
    ],
)
def test_lists_and_headings_keep_their_lines(read, text):
    assert read("a.txt", text)[0].text == text


def make_pdf(pages, password=None, japanese=False):
    def names(**values):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in values.items()})

    writer = PdfWriter()
    writer.add_metadata({"/Title": "Tea"})
    font = names(Type=NameObject("/Font"), Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    if japanese:
        system = names(Registry=TextStringObject("Adobe"), Ordering=TextStringObject("Japan1"))
        glyphs = names(Type=NameObject("/Font"), Subtype=NameObject("/CIDFontType0"), CIDSystemInfo=system)
        font = names(
            Subtype=NameObject("/Type0"),
            Encoding=NameObject("/Identity-H"),
            DescendantFonts=ArrayObject([glyphs]),
        )
    for lines in pages:
        page = writer.add_blank_page(600, 800)
        page[NameObject("/Resources")] = names(Font=names(F1=font))
        content = DecodedStreamObject()
        content.set_data(f"BT /F1 9 Tf 12 TL 40 760 Td {' '.join(f'({x}) Tj T*' for x in lines)} ET".encode())
        page.replace_contents(content)
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-128")
    saved = io.BytesIO()
    writer.write(saved)
    return saved.getvalue()


def test_a_short_pdf_is_one_document_with_its_lines_joined(read):
    (document,) = read(
        "a.pdf",
        make_pdf([["The market saw the price of crude", "oil rise, and then the price of ket-", "tles."]]),
    )
    assert (document.id, document.title) == ("a.pdf", "Tea")
    assert document.text == "The market saw the price of crude oil rise, and then the price of kettles."


def test_a_compound_at_the_end_of_a_line_keeps_its_parts(read):
    lines = [
        "The kettle has a valve for high-",
        "pressure steam. Read the infor-",
        "mation, as information helps.",
    ]
    assert read("a.pdf", make_pdf([lines]))[0].text == (
        "The kettle has a valve for high-pressure steam. Read the information, as information helps."
    )


def test_an_encrypted_pdf_that_opens_without_a_password_is_read(read):
    (document,) = read("a.pdf", make_pdf([["tea"]], ""))
    assert (document.title, document.text) == ("Tea", "tea")


def test_a_japanese_font_with_no_map_to_unicode_is_read(read):
    # Glyphs 843 and 845 of Adobe-Japan1.
    assert read("a.pdf", make_pdf([[r"\003\113\003\115"]], japanese=True))[0].text == "あい"


def test_a_long_pdf_is_cut_at_pages_without_its_running_lines(read):
    kinds = ["green", "black", "white"]
    pages = [
        ["Annual report", *[f"Steep the {kind} leaves for three minutes."] * 20, f"Page {n}"]
        for n, kind in enumerate(kinds)
    ]
    documents = read("a.pdf", make_pdf(pages))
    assert [document.id for document in documents] == ["a.pdf#page=1", "a.pdf#page=2", "a.pdf#page=3"]
    assert documents[1].text == " ".join(pages[1][1:-1])


@pytest.mark.parametrize(
    "data", [b"%PDF-1.4 broken", make_pdf([["tea"]], "secret"), make_pdf([["tea"]] * 3)], ids=range(3)
)
def test_a_damaged_locked_or_overlong_pdf_is_a_problem(read, monkeypatch, data):
    monkeypatch.setattr(pdf, "MAX_PAGES", 2)
    (problem,) = read("a.pdf", data)
    assert "cannot be read" in problem.cause
