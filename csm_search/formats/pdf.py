"""PDF files with a text layer. A long one is cut at its pages."""

import io
import logging
import re
from collections import Counter

from csm_search.documents import MAX_DOCUMENT_CHARACTERS
from csm_search.errors import needs_extra
from csm_search.formats.pages import Block, Page
from csm_search.formats.refusals import UnreadableError
from csm_search.formats.wrapping import join_lines, paragraphs

MAX_PAGES = 10_000

_HYPHENATED = re.compile(r"(?<=[a-z])[-\xad]\n(?=[a-z])")
_NUMBER = re.compile(r"\d+|\b[ivxl]+\b")
_MARGIN_LINES = 2
_MIN_REPEATS = 3

# Without a handler, pypdf's remarks on files that it reads well enough would go to stderr.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


def read_pdf(data: bytes) -> Page:
    title, texts = _extract(data)
    blocks = []
    for number, text in enumerate(_without_running_lines(texts), 1):
        if found := paragraphs(_HYPHENATED.sub("", text)):
            blocks += [Block("", anchor=f"page={number}"), *map(Block, found)]
    return Page(blocks, join_lines(title) if blocks else "")


def _extract(data: bytes) -> tuple[str, list[str]]:
    with needs_extra("pdf"):
        from pypdf import PdfReader
    texts, size = [], 0
    try:
        reader = PdfReader(io.BytesIO(data))
        if len(reader.pages) > MAX_PAGES:
            raise ValueError(f"it has more than {MAX_PAGES:,} pages")
        for page in reader.pages:
            texts.append(page.extract_text())
            if (size := size + len(texts[-1])) > MAX_DOCUMENT_CHARACTERS:
                raise ValueError(f"it has more than {MAX_DOCUMENT_CHARACTERS:,} characters")
        title = reader.metadata.title if reader.metadata else None
    except Exception as error:  # Damaged files make pypdf raise built-in errors of many kinds.
        raise UnreadableError(f"the PDF cannot be read: {error}") from error
    return str(title or ""), texts


def _without_running_lines(texts: list[str]) -> list[str]:
    """Drop headers and footers: lines at a page's edge that, numbers aside, are on half the pages."""
    pages = [text.strip().split("\n") for text in texts]
    margins = [
        {at: _NUMBER.sub("0", lines[at]) for at in {*range(len(lines))[:_MARGIN_LINES], len(lines) - 1}}
        if len(lines) > _MARGIN_LINES
        else {}
        for lines in pages
    ]
    repeats = Counter(line for margin in margins for line in set(margin.values()))
    often = max(_MIN_REPEATS, len(pages) // 2)
    return [
        "\n".join(line for at, line in enumerate(lines) if at not in margin or repeats[margin[at]] < often)
        for lines, margin in zip(pages, margins, strict=True)
    ]
