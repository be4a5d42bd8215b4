"""The XML that WordPress exports (WXR), streamed."""

import re
from collections.abc import Iterator
from typing import BinaryIO
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from csm_search.documents import Document, Problem
from csm_search.formats.decoding import MAX_RECORD_CHARACTERS, TOO_LONG
from csm_search.formats.options import ReadOptions
from csm_search.formats.records.articles import articles
from csm_search.formats.records.fields import MissingField, Record
from csm_search.formats.refusals import UnreadableError
from csm_search.formats.unpacking import unpacked

_CHUNK_BYTES = 1 << 16
_CONTENT = "{http://purl.org/rss/1.0/modules/content/}encoded"
# WordPress exports whatever was pasted into a post, though XML forbids these.
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\r"))
_SHORTCODE = re.compile(r"\[(?:/[\w-]+|[\w-]+ [^\[\]=]*=[^\[\]]*|caption|gallery|embed)\]")
_OPTIONS = ReadOptions(field=("author", "categories", "tags"), date_field="date")


def read_wordpress(file: BinaryIO, source: str) -> Iterator[Document | Problem]:
    """Posts and pages. Other types may be private, as a contact form's messages are."""
    return articles(_records(file, source), source, _OPTIONS, must_fill=False)


def _records(file: BinaryIO, source: str) -> Iterator[Record | Problem]:
    parser: XMLPullParser[Element] = XMLPullParser(["end"])
    exported, size, stream = False, 0, unpacked(file)
    try:
        while chunk := stream.read(_CHUNK_BYTES):
            if not (exported := exported or b"wordpress.org/export/" in chunk):
                break
            if (size := size + len(chunk)) > MAX_RECORD_CHARACTERS:
                raise UnreadableError(TOO_LONG)
            parser.feed(chunk.translate(None, _CONTROLS))
            for *_, item in parser.read_events():
                if isinstance(item, Element) and item.tag == "item":
                    if item.findtext("{*}post_type", "post") in ("post", "page"):
                        yield _record(item)
                    item.clear()
                    size = 0
        if exported:
            parser.close()
        else:
            yield MissingField(source, "the XML is not a WordPress export")
    except ParseError as error:
        yield Problem(source, f"not valid XML: {error}", error.position[0])


def _record(item: Element) -> Record:
    def terms(domain: str) -> list[str | None]:
        return [term.text for term in item.iterfind(f"category[@domain='{domain}']")]

    status, link = item.findtext("{*}status", "publish"), item.findtext("link", "")
    whole = {
        "post_status": status,
        "post_password": item.findtext("{*}post_password"),
        "author": item.findtext("{*}creator"),
        "categories": terms("category"),
        "tags": terms("post_tag"),
        "date": item.findtext("{*}post_date"),
    }
    text = _SHORTCODE.sub(" ", item.findtext(_CONTENT, ""))
    return Record(
        None, [f"<p>{text}</p>", item.findtext("{*}post_id") or link, item.findtext("title", ""), link], whole
    )
