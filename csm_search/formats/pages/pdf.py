"""PDF files with a text layer. A long one is cut at its pages."""

import io
import logging
import re
from collections import Counter
from itertools import islice

from csm_search.documents import MAX_DOCUMENT_CHARACTERS
from csm_search.errors import needs_extra
from csm_search.formats.pages.sections import Block, Page
from csm_search.formats.refusals import UnreadableError
from csm_search.formats.wrapping import join_lines, paragraphs

MAX_PAGES = 10_000

_HYPHENATED = re.compile(r"\b([A-Za-z]++)([-\xad])\n([a-z]+)")
_WORD = re.compile(r"[a-z]+")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_UNMAPPED = re.compile(r"\(cid:\d+\)")
_NUMBER = re.compile(r"\d+|\b[ivxl]+\b")
_MARGIN_LINES = 2
_MIN_REPEATS = 3
_LONGEST_SYLLABLE = 3

# Without a handler, pdfminer's remarks on files that it reads well enough would go to stderr.
logging.getLogger("pdfminer").addHandler(logging.NullHandler())


def read_pdf(data: bytes) -> Page:
    title, texts = _extract(data)
    words = set(_WORD.findall(_HYPHENATED.sub(" ", "\n".join(texts)).lower()))

    def rejoined(found: re.Match[str]) -> str:
        """`high-pressure` keeps its hyphen: its parts may be words, and the file never has it as one."""
        first, hyphen, second = found.groups()
        parts_are_words = min(len(first), len(second)) > _LONGEST_SYLLABLE or {first.lower(), second} <= words
        compound = hyphen == "-" and parts_are_words and (first + second).lower() not in words
        return f"{first}-{second}" if compound else first + second

    blocks = []
    for number, text in enumerate(_without_running_lines(texts), 1):
        if found := paragraphs(_HYPHENATED.sub(rejoined, text)):
            blocks += [Block("", anchor=f"page={number}"), *map(Block, found)]
    return Page(blocks, join_lines(title) if blocks else "")


def _extract(data: bytes) -> tuple[str, list[str]]:
    with needs_extra("pdf"):
        from pdfminer.converter import TextConverter
        from pdfminer.layout import LAParams
        from pdfminer.pdfdocument import PDFDocument
        from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
        from pdfminer.pdfpage import PDFPage
        from pdfminer.pdfparser import PDFParser
        from pdfminer.pdftypes import resolve1
        from pdfminer.utils import decode_text
    text, resources = io.StringIO(), PDFResourceManager()
    layout = LAParams(detect_vertical=True, all_texts=True)
    interpreter = PDFPageInterpreter(resources, TextConverter(resources, text, laparams=layout))
    try:
        document = PDFDocument(PDFParser(io.BytesIO(data)))
        pages = list(islice(PDFPage.create_pages(document), MAX_PAGES + 1))
        if len(pages) > MAX_PAGES:
            raise ValueError(f"it has more than {MAX_PAGES:,} pages")
        for page in pages:
            interpreter.process_page(page)
            if text.tell() > MAX_DOCUMENT_CHARACTERS:
                raise ValueError(f"it has more than {MAX_DOCUMENT_CHARACTERS:,} characters")
        title = resolve1(document.info[0].get("Title")) if document.info else None
    except Exception as error:  # Damaged files make pdfminer raise built-in errors of many kinds.
        raise UnreadableError(f"the PDF cannot be read: {str(error) or type(error).__name__}") from error
    texts = _UNMAPPED.sub("", text.getvalue()).translate(_LIGATURES).split("\f")[:-1]
    return decode_text(title) if isinstance(title, bytes) else "", texts


def _without_running_lines(texts: list[str]) -> list[str]:
    """Drop headers and footers: lines at a page's edge that, numbers aside, are on half the pages."""
    pages = [re.findall(r".+\n*", text.strip() + "\n") for text in texts]
    margins = [
        {
            at: _NUMBER.sub("0", lines[at].strip())
            for at in {*range(len(lines))[:_MARGIN_LINES], len(lines) - 1}
        }
        if len(lines) > _MARGIN_LINES
        else {}
        for lines in pages
    ]
    repeats = Counter(line for margin in margins for line in set(margin.values()))
    often = max(_MIN_REPEATS, len(pages) // 2)
    return [
        "".join(line for at, line in enumerate(lines) if at not in margin or repeats[margin[at]] < often)
        for lines, margin in zip(pages, margins, strict=True)
    ]
