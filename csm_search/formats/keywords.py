"""A document's keyword fields, from its front matter, metadata or record."""

import re
from collections.abc import Iterable, Mapping

from csm_search.documents import MAX_FIELD_CHARACTERS, MAX_FIELD_VALUES
from csm_search.formats.records.fields import find
from csm_search.formats.settings import key, texts

_LISTS = ("tags", "categories", "keywords", "topics", "authors")
USUAL_FIELDS = (*_LISTS, "tag", "category", "series", "author", "section", "lang", "language")
"""What becomes a field unasked. Visitors can see fields, so any other name has to be asked for."""
_SEPARATOR = re.compile(r"[,;|、，]")


def keywords(record: Mapping[str, object], names: Iterable[str]) -> dict[str, str | list[str]]:
    """The named values that the record has. A plural such as `tags` is a list, even if typed as one text."""
    fields: dict[str, str | list[str]] = {}
    for name in names:
        value = next(iter(find(record, name)), record.get(key(name)))
        if value is None:
            continue
        if key(name) in _LISTS and isinstance(value, str):
            value = [part.strip("[]'\" ") for part in _SEPARATOR.split(value)]
        items = value if isinstance(value, list | tuple) else [value]
        # An author or a tag may be a table with a name, beside such things as an e-mail address.
        named = texts([item.get("name") if isinstance(item, dict) else item for item in items])
        if found := [text[:MAX_FIELD_CHARACTERS] for text in dict.fromkeys(named)][:MAX_FIELD_VALUES]:
            fields[name] = found if items is value else found[0]
    return fields
