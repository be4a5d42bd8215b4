"""The stored fields of a Whoosh index, as documents."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from whoosh.index import open_dir

from csm_search.documents import Document, Problem
from csm_search.errors import InputError
from csm_search.formats.articles import article_fields, articles
from csm_search.formats.fields import Field, fold, pick
from csm_search.formats.options import ReadOptions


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
        for name in filter(None, (id_field, *texts, options.title_field, options.url_field)):
            if fold(name) not in map(fold, stored):
                raise InputError(
                    f"{folder} stores no field {name!r} (stored: {', '.join(stored) or 'none'}). "
                    "Name the id and text fields; text that Whoosh does not store cannot be read back"
                )
        # Whoosh stores nothing for a field that a document leaves out.
        wanted = article_fields(replace(options, id_field=id_field, text_field=texts))
        fields = [Field(field.names, required=field.names == (id_field,)) for field in wanted]
        source = str(folder)
        records = (pick(record, fields, source, None) for _, record in reader.iter_docs())
        yield from articles(records, source, options)
