"""The stored fields of a Whoosh index, as documents."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from whoosh.fields import DATETIME, KEYWORD
from whoosh.index import open_dir

from csm_search.documents import Document, Problem
from csm_search.errors import InputError
from csm_search.formats.keywords import USUAL_FIELDS
from csm_search.formats.options import ReadOptions
from csm_search.formats.records.articles import article_fields, articles
from csm_search.formats.records.fields import Field, pick
from csm_search.formats.settings import fold


def read_whoosh(folder: Path, options: ReadOptions) -> Iterator[Document | Problem]:
    """The live documents. By default the id is the unique field, and the text the stored TEXT fields."""
    try:
        reader = open_dir(str(folder), readonly=True).reader()
    except Exception as error:  # Whoosh unpickles the schema, which can fail in any way.
        raise InputError(f"{folder} cannot be opened as a Whoosh index: {error}") from error
    with reader:
        stored = {name: field for name, field in reader.schema.items() if field.stored}
        unique = [name for name, field in stored.items() if field.unique]
        named = [name for name in stored if fold(name) in ("id", "_id", "path", "url")]
        id_field = options.id_field or next(iter(unique + named), "id")
        taken = {
            fold(name) for name in (id_field, options.title_field or "title", options.url_field or "url")
        }
        prose = [name for name, field in stored.items() if type(field).__name__ == "TEXT" or name == "text"]
        texts = options.text_field or tuple(name for name in prose if fold(name) not in taken) or ("text",)
        asked = (options.title_field, options.url_field, options.date_field.partition(":")[0], *options.field)
        for name in filter(None, (id_field, *texts, *asked)):
            if fold(name) not in map(fold, stored):
                raise InputError(
                    f"{folder} stores no field {name!r} (stored: {', '.join(stored) or 'none'}). "
                    "Name the id and text fields; text that Whoosh does not store cannot be read back"
                )
        # Whoosh stores nothing for a field that a document leaves out.
        wanted = article_fields(replace(options, id_field=id_field, text_field=texts))
        fields = [Field(field.names, required=field.names == (id_field,)) for field in wanted]
        source = str(folder)
        usual = [name for name in stored if fold(name) in USUAL_FIELDS and name not in texts]
        dates = [name for name, field in stored.items() if isinstance(field, DATETIME)]
        mirrored = replace(
            options,
            field=tuple(dict.fromkeys([*usual, *options.field])),
            date_field=options.date_field or (dates[0] if len(dates) == 1 else ""),
        )
        keyword = {
            name: field
            for name, field in stored.items()
            if isinstance(field, KEYWORD) and name in mirrored.field and name not in texts
        }
        records = (
            pick(_with_lists(record, keyword), fields, source, None) for _, record in reader.iter_docs()
        )
        yield from articles(records, source, mirrored, must_fill=False)


def _with_lists(record: dict[str, object], keyword: Mapping[str, KEYWORD]) -> dict[str, object]:
    """A KEYWORD field stores one text, which its own analyzer cuts at spaces or commas."""
    return {
        name: list(keyword[name].process_text(value)) if name in keyword and isinstance(value, str) else value
        for name, value in record.items()
    }
