"""Records as documents. A record has an id of its own, and stays whole."""

import html
import re
from collections.abc import Iterable, Iterator
from datetime import date

from csm_search.documents import Document, Fields, Problem
from csm_search.errors import InputError
from csm_search.formats.dates import read_date
from csm_search.formats.keywords import keywords
from csm_search.formats.options import ReadOptions
from csm_search.formats.publishing import withheld_record
from csm_search.formats.records.fields import Field, Record, find
from csm_search.formats.refusals import Unpublished
from csm_search.formats.settings import texts
from csm_search.formats.wrapping import BLANK_LINES

_TAG = re.compile(r"</?[a-z][a-z0-9]*+(?:\s[^<>]*+)?/?>", re.IGNORECASE)
_NEEDS_NO_END = re.compile(r"<(?:br\s*/?>|img\s[^<>]*src=)", re.IGNORECASE)
_LINE_END = re.compile(r"\n(?![^<>]{0,300}>)")
_CHARACTERS_A_TAG = 200
_ADDRESS = r"(?:https?://|[.@]{0,2}/)[^\s()]++"
_LINK = re.compile(rf"\[([^\[\]]{{1,500}}+)\](?:\({_ADDRESS}\)|\[([^\[\]]{{1,200}}+)\])")
_LINK_DEFINITION = re.compile(rf"^\[([^\[\]\n]{{1,200}}+)\]: +{_ADDRESS}$", re.MULTILINE)
_ENTITY = re.compile(r"&#?\w+;")


def article_fields(options: ReadOptions) -> list[Field]:
    """The text fields, then id, title and url."""
    texts = [Field((name,), required=at == 0) for at, name in enumerate(options.text_field or ["text"])]
    return [
        *texts,
        Field((options.id_field,) if options.id_field else ("id", "_id")),
        Field((options.title_field or "title",), required=False),
        Field((options.url_field or "url",), required=False),
    ]


def articles(
    records: Iterable[Record | Problem], source: str, options: ReadOptions, *, must_fill: bool = True
) -> Iterator[Document | Problem]:
    """Documents from records that were read with `article_fields`.

    With `must_fill`, a field that the options name and no record fills is a problem.
    """
    date_field, _, pattern = options.date_field.partition(":")
    named = (options.title_field, options.url_field, *options.text_field[1:], *options.field, date_field)
    unfilled, any_published = set(filter(None, named)), False
    undated, first_undated = 0, None
    for record in records:
        if isinstance(record, Problem):
            yield record
            continue
        if reason := withheld_record(record.whole):
            *_, name, _title, _url = record.values
            yield Unpublished(source, reason, record.line, name.strip())
            continue
        unfilled, any_published = {name for name in unfilled if not any(find(record.whole, name))}, True
        try:
            written = texts(find(record.whole, date_field)) if date_field else None
            day = read_date(written[0], pattern) if written else None
        except InputError as error:
            day, undated = None, undated + 1
            first_undated = first_undated or (error, record.line)
        try:
            yield _document(record, keywords(record.whole, options.field), day)
        except InputError as error:
            yield Problem(source, str(error), record.line)
    if first_undated:
        cause, line = first_undated
        yield Problem(source, f"{cause} (records left without a date: {undated:,})", line)
    if must_fill and any_published:
        for name in sorted(unfilled):
            yield Problem(source, f"no record has a value in the field {name!r}: is the name misspelt?")


def _document(record: Record, fields: Fields, day: date | None) -> Document:
    *parts, name, title, url = record.values
    if "&" in title and _is_html(parts[0]):
        title = _ENTITY.sub(lambda entity: html.unescape(entity[0]), title)
    text = "\n\n".join(filter(None, map(_without_markup, parts)))
    return Document(name.strip(), text, " ".join(title.split()), url.strip(), (), fields, day)


def _is_html(text: str) -> bool:
    """A CMS exports a body as HTML. Text that only mentions tags has few, bare, and seldom closes them."""
    if "<" not in text or not (tags := _TAG.findall(text)):
        return False
    opens_with_tag = text.lstrip().startswith("<")
    if opens_with_tag and text.rstrip().endswith(">"):
        return True
    end_tags = sum(tag.startswith("</") for tag in tags)
    complete = end_tags + sum(_NEEDS_NO_END.match(tag) is not None for tag in tags)
    mostly_complete = 2 * complete > len(tags) - end_tags
    frequent = len(tags) * _CHARACTERS_A_TAG > len(text)
    return mostly_complete and (opens_with_tag or frequent or any("=" in tag for tag in tags))


def _without_link_targets(text: str) -> str:
    """The rest of Markdown stays: no sign tells it from plain text, and its marks are no words."""
    if "]" not in text:
        return text
    labels = {label.casefold() for label in _LINK_DEFINITION.findall(text) if not label.isdigit()}
    text = _LINK_DEFINITION.sub(lambda line: "" if line[1].casefold() in labels else line[0], text)
    return _LINK.sub(
        lambda link: link[1] if link[2] is None or link[2].casefold() in labels else link[0], text
    )


def _without_markup(text: str) -> str:
    text = _without_link_targets(text)
    if not _is_html(text):
        return text
    from csm_search.formats.pages.blocks import parse_prose
    from csm_search.formats.pages.html import fragment_blocks

    # Editors save bare text with its line ends, and leave it to the CMS to add the tags.
    markup = (BLANK_LINES if text.lstrip().startswith("<") else _LINE_END).sub("<br>", text)
    return "\n\n".join(block.text for block in fragment_blocks(parse_prose(markup)))
