"""TREC documents: `<DOC>` elements, each with a `<DOCNO>`, in loose SGML."""

import html
import re
from collections.abc import Iterator
from typing import BinaryIO

from csm_search.documents import Document, Problem
from csm_search.errors import InputError
from csm_search.formats.decoding import DAMAGE, MAX_RECORD_CHARACTERS, NOT_TEXT, TOO_LONG, Text
from csm_search.formats.refusals import UnreadableError
from csm_search.formats.wrapping import join_lines

_BOUNDARY = re.compile(r"(</?DOC(?:\s[^<>]*)?>)", re.IGNORECASE)
_TAG = re.compile(r"<(/?)([a-zA-Z][\w-]*+)[^<>]*>|<!--[^<>]*-->")
_BLANK_LINE = re.compile(r"\n[ \t]*\n")
_TITLES = frozenset({"title", "headline", "head", "hl", "ti", "ttl"})
# Bookkeeping fields of the TREC and NTCIR collections, and the code in crawled pages.
_NOT_TEXT = frozenset({"docid", "docoldno", "dochdr", "fileid", "date", "dd", "lang", "script", "style"})


def read_trec(file: BinaryIO, source: str) -> Iterator[Document | Problem]:
    pieces: list[str] = []
    start: int | None = None
    size, found = 0, False
    try:
        for number, line in enumerate(Text(file).lines(), 1):
            for at, piece in enumerate(_BOUNDARY.split(line) if "<" in line else [line]):
                if at % 2:
                    closing = piece.startswith("</")
                    if closing and start is not None:
                        yield _document("".join(pieces), size, source, start)
                    elif closing or start is not None:
                        yield Problem(source, "<DOC> and </DOC> do not pair up", start or number)
                    pieces, size, found, start = [], 0, True, None if closing else number
                elif (size := size + len(piece.strip())) <= MAX_RECORD_CHARACTERS and start is not None:
                    pieces.append(piece)
    except UnreadableError as error:
        yield error.problem(source)
        return
    if start is not None:
        yield Problem(source, "<DOC> is not closed: the file is cut short", start)
    elif size and not found:
        yield Problem(source, "no <DOC> element")


def _document(markup: str, size: int, source: str, line: int) -> Document | Problem:
    if size > MAX_RECORD_CHARACTERS or DAMAGE in markup:
        return Problem(source, NOT_TEXT if DAMAGE in markup else TOO_LONG, line)
    parts: dict[str, list[str]] = {"docno": [], "title": [], "text": [], "": []}
    pieces = _TAG.split(markup)
    closed = {name.lower() for slash, name in zip(pieces[1::3], pieces[2::3], strict=True) if slash}
    inside = ""
    for at in range(0, len(pieces), 3):
        name = (pieces[at - 1] or "").lower() if at else ""
        if inside and name == inside and pieces[at - 2]:
            inside = ""
        elif not inside and name in closed and not pieces[at - 2] and _role(name) != "text":
            inside = name
        parts[_role(inside)] += filter(None, map(join_lines, _BLANK_LINE.split(html.unescape(pieces[at]))))
    if not parts["docno"]:
        return Problem(source, "the document has no <DOCNO>", line)
    try:
        return Document(parts["docno"][0], "\n\n".join(parts["text"]), " ".join(parts["title"]))
    except InputError as error:
        return Problem(source, str(error), line)


def _role(tag: str) -> str:
    return "docno" if tag == "docno" else "title" if tag in _TITLES else "" if tag in _NOT_TEXT else "text"
