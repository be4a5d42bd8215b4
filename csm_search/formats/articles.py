"""Records as documents. A record has an id of its own, and stays whole."""

import html
import re
from collections.abc import Iterable, Iterator

from csm_search.documents import Document, Problem
from csm_search.errors import InputError
from csm_search.formats.fields import Field, Record
from csm_search.formats.options import ReadOptions

_OPENS_AS_HTML = re.compile(
    r"\s*+<(p|div|h[1-6]|ul|ol|dl|figure|section|article|html|!--|!doctype)[ >]", re.IGNORECASE
)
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
    records: Iterable[Record | Problem], source: str, options: ReadOptions
) -> Iterator[Document | Problem]:
    """Documents from records that were read with `article_fields`."""
    named = {-2: options.title_field, -1: options.url_field, **dict(enumerate(options.text_field[1:], 1))}
    unfilled = {at: name for at, name in named.items() if name}
    any_record = False
    for record in records:
        if isinstance(record, Problem):
            yield record
            continue
        any_record = True
        if unfilled:
            unfilled = {at: name for at, name in unfilled.items() if not record.values[at]}
        *texts, name, title, url = record.values
        if "&" in title and _is_html(texts[0]):
            title = _ENTITY.sub(lambda entity: html.unescape(entity[0]), title)
        try:
            text = "\n\n".join(filter(None, map(_without_markup, texts)))
            yield Document(name.strip(), text, " ".join(title.split()), url.strip())
        except InputError as error:
            yield Problem(source, str(error), record.line)
    for name in unfilled.values() if any_record else ():
        yield Problem(source, f"no record has a value in the field {name!r}: is the name misspelt?")


def _is_html(text: str) -> bool:
    """A CMS exports an article's body as HTML. Text that only mentions tags is left alone."""
    return _OPENS_AS_HTML.match(text) is not None and text.rstrip().endswith(">")


def _without_markup(text: str) -> str:
    if not _is_html(text):
        return text
    from csm_search.formats.html import fragment_blocks
    from csm_search.formats.markup import parse

    return "\n\n".join(block.text for block in fragment_blocks(parse(text)))
