"""TREC's loose SGML, and its documents: `<DOC>` elements, each with a `<DOCNO>`."""

import html
import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO, NamedTuple

from csm_search.documents import Document, Problem
from csm_search.errors import InputError
from csm_search.formats.decoding import MAX_RECORD_CHARACTERS, Text, fault_of
from csm_search.formats.wrapping import BLANK_LINES, join_lines

_TAG = re.compile(r"<(/?[a-zA-Z][\w-]*+)[^<>]*>|<!--[^<>]*-->")
_ROLES = {
    "docno": "id",
    **dict.fromkeys(("title", "headline", "head", "hl", "ti", "ttl"), "title"),
    # Bookkeeping fields of the TREC and NTCIR collections, and the code in crawled pages.
    **dict.fromkeys(
        ("docid", "docoldno", "dochdr", "fileid", "date", "dd", "lang", "script", "style"), "none"
    ),
}


class Element(NamedTuple):
    line: int
    opening_tag: str
    content: str


def elements(chunks: Iterable[str], source: str, *names: str) -> Iterator[Element | Problem]:
    """Stream the elements that have one of the names. No tag may span two chunks."""
    boundary = re.compile(rf"(</?(?:{'|'.join(names)})(?:\s[^<>]*)?>)", re.IGNORECASE)
    opened: Element | None = None
    content: list[str] = []
    line, size, any_tag, any_text = 1, 0, False, False
    for chunk in chunks:
        for at, piece in enumerate(boundary.split(chunk) if "<" in chunk else [chunk]):
            if at % 2:
                closing = piece.startswith("</")
                if closing and opened:
                    fault = fault_of(whole := "".join(content))
                    yield Problem(source, fault, opened.line) if fault else opened._replace(content=whole)
                elif closing or opened:
                    cause = f"<{names[0]}> and </{names[0]}> do not pair up"
                    yield Problem(source, cause, opened.line if opened else line)
                opened, content, size, any_tag = None if closing else Element(line, piece, ""), [], 0, True
            elif not opened:
                any_text = any_text or bool(piece.strip())
            elif size <= MAX_RECORD_CHARACTERS:
                content.append(piece)
                size += len(piece)
            line += piece.count("\n")
    if opened:
        yield Problem(source, f"<{names[0]}> is not closed: the file is cut short", opened.line)
    elif any_text and not any_tag:
        yield Problem(source, f"no <{names[0]}> element")


def tagged_texts(markup: str) -> list[tuple[str, str]]:
    """Each tag's name, such as `title` or `/title`, with the text that follows it."""
    pieces = ["", *_TAG.split(markup)]
    return [
        ((tag or "").lower(), html.unescape(text))
        for tag, text in zip(pieces[::2], pieces[1::2], strict=True)
    ]


def read_trec(file: BinaryIO, source: str) -> Iterator[Document | Problem]:
    for element in elements(Text.of(file).lines(), source, "DOC"):
        yield element if isinstance(element, Problem) else _document(element, source)


def _document(element: Element, source: str) -> Document | Problem:
    parts: dict[str, list[str]] = {"id": [], "title": [], "text": [], "none": []}
    tagged = tagged_texts(element.content)
    tags, inside = {tag for tag, _ in tagged}, ""
    for tag, text in tagged:
        if tag == f"/{inside}":
            inside = ""
        elif not inside and tag in _ROLES and f"/{tag}" in tags:
            inside = tag
        parts[_ROLES.get(inside, "text")] += filter(None, map(join_lines, BLANK_LINES.split(text)))
    if not parts["id"]:
        return Problem(source, "the document has no <DOCNO>", element.line)
    try:
        return Document(parts["id"][0], "\n\n".join(parts["text"]), " ".join(parts["title"]))
    except InputError as error:
        return Problem(source, str(error), element.line)
