"""A Whoosh index whose writers keep a csm index in step."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from whoosh.fields import BOOLEAN, DATETIME, ID, KEYWORD, NUMERIC, TEXT
from whoosh.index import FileIndex
from whoosh.util.times import long_to_datetime
from whoosh.writing import IndexWriter

from csm_search import Document, Index, InputError
from csm_search.documents import MAX_FIELD_CHARACTERS, MAX_FIELD_VALUES
from csm_whoosh.journal import Journal, replay


class MirroredIndex(FileIndex):
    """Use in place of the Whoosh index that it wraps: `ix = MirroredIndex(open_dir("whoosh"), "site.csm")`.

    By default the id is the schema's unique field, and the text is every `TEXT` field but the title.
    The other `KEYWORD`, `ID` and `BOOLEAN` fields are its keywords, and a lone `DATETIME` field is its date.
    A path in place of an `Index` is opened, or created, at the first commit.
    """

    def __init__(
        self,
        whoosh_index: FileIndex,
        index: Index | str | os.PathLike[str],
        *,
        id_field: str | None = None,
        text_fields: Iterable[str] | None = None,
        title_field: str = "title",
        url_field: str = "url",
        keyword_fields: Iterable[str] | None = None,
        date_field: str | None = None,
    ) -> None:
        super().__init__(whoosh_index.storage, whoosh_index._schema, whoosh_index.indexname)
        # Whoosh's `schema` reads a file at each use.
        self._types = schema = self.schema
        self._given = index
        self.id_field = id_field or usual_id_field(schema)
        self.title_field, self.url_field = title_field, url_field

        def named(given: Iterable[str] | None, *kinds: type) -> tuple[str, ...]:
            if given is None:
                taken = (self.id_field, title_field, url_field)
                return tuple(n for n, field in schema.items() if isinstance(field, kinds) and n not in taken)
            return (given,) if isinstance(given, str) else tuple(given)

        self.text_fields = named(text_fields, TEXT)
        self.keyword_fields = named(keyword_fields, KEYWORD, ID, BOOLEAN)
        dates = named(date_field, DATETIME)
        self.date_field = dates[0] if len(dates) == 1 else "date" if "date" in dates else ""
        for name in filter(None, (self.id_field, *self.text_fields, *self.keyword_fields, self.date_field)):
            if name not in schema:
                raise InputError(
                    f"the Whoosh schema has no field {name!r} (it has {', '.join(schema.names())})"
                )
        if self.date_field and not isinstance(schema[self.date_field], DATETIME):
            raise InputError(f"the date field {self.date_field!r} must be a DATETIME field")
        key = schema[self.id_field]
        if not (key.stored and (key.unique or isinstance(key, ID | NUMERIC))):
            raise InputError(f"the id field {self.id_field!r} must be a stored ID or NUMERIC field")

    @cached_property
    def index(self) -> Index:
        return Index(self._given, create=True) if isinstance(self._given, str | os.PathLike) else self._given

    def writer(self, **options: Any) -> "MirroringWriter":
        return MirroringWriter(super().writer(**options), self)

    def repair(self) -> int:
        """Give the csm index the commits that only Whoosh has, and count them. Every commit does this."""
        return replay(self, self.id_field, self.index)

    def to_document(self, fields: Mapping[str, Any]) -> Document:
        """The csm document for the arguments of `add_document`. Override it to strip markup, say."""
        if fields.get(self.id_field) is None:
            raise InputError(f"a document has no value for the id field {self.id_field!r}")
        text = "\n\n".join(filter(None, (_text(fields.get(name)) for name in self.text_fields)))
        title, url = _text(fields.get(self.title_field)), _text(fields.get(self.url_field))
        keywords = {
            name: values[0] if len(values) == 1 else values
            for name in self.keyword_fields
            if (values := _keywords(self._types[name], fields.get(name)))
        }
        dates = [
            long_to_datetime(self._types[self.date_field].prepare_datetime(value))
            for value in _listed(fields.get(self.date_field))
        ]
        return Document(str(fields[self.id_field]), text, title, url, (), keywords, min(dates, default=None))


def usual_id_field(schema: Any) -> str:
    return next((name for name, field in schema.items() if field.unique), "id")


class MirroringWriter(IndexWriter):
    """A Whoosh writer that journals its changes. `IndexWriter` builds updates and deletions on it."""

    def __init__(self, writer: IndexWriter, mirrored: MirroredIndex) -> None:
        self.__dict__.update(_writer=writer, _mirrored=mirrored, _journal=Journal(mirrored))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._writer, name)

    def __setattr__(self, name: str, value: object) -> None:
        """`writer.optimize = True` and its like are meant for Whoosh."""
        setattr(self._writer, name, value)

    def reader(self, **options: Any) -> Any:
        return self._writer.reader(**options)

    def start_group(self) -> None:
        self._writer.start_group()

    def end_group(self) -> None:
        self._writer.end_group()

    def add_document(self, **fields: Any) -> None:
        document = self._mirrored.to_document(fields)
        self._writer.add_document(**fields)
        self._journal.record(fields[self._mirrored.id_field], document)

    def add_reader(self, reader: Any) -> None:
        if unstored := [name for name in self._mirrored.text_fields if not self.schema[name].stored]:
            raise InputError(f"add_reader and BufferedWriter need the field {unstored[0]!r} to be stored")
        self._writer.add_reader(reader)
        indexed = _unstored_values(reader, [*self._mirrored.keyword_fields, self._mirrored.date_field])
        for number, stored in reader.iter_docs():
            fields = indexed[number] | stored
            self._journal.record(fields[self._mirrored.id_field], self._mirrored.to_document(fields))

    def delete_document(self, docnum: int, delete: bool = True) -> None:
        self._writer.delete_document(docnum, delete)
        self._record_deletion(self._reader_at_start.stored_fields(docnum))

    def commit(self, mergetype: Any = None, **options: Any) -> None:
        self._writer._check_state()
        if mergetype or self._writer.mergetype:
            # A merge policy may drop whole segments, as `writing.CLEAR` does.
            for _, fields in self._reader_at_start.iter_docs():
                self._record_deletion(fields)
        self._close_reader()
        self._journal.seal(self._writer.generation)
        self._writer.commit(mergetype=mergetype, **options)
        self._mirrored.repair()

    def cancel(self) -> None:
        self._writer._check_state()
        self._close_reader()
        self._journal.discard()
        self._writer.cancel()

    @cached_property
    def _reader_at_start(self) -> Any:
        return self._mirrored.reader()

    def _close_reader(self) -> None:
        if "_reader_at_start" in vars(self):
            self._reader_at_start.close()

    def _record_deletion(self, fields: Mapping[str, Any]) -> None:
        if self._mirrored.id_field in fields:
            self._journal.record(fields[self._mirrored.id_field])


def _listed(value: object) -> list[Any]:
    """Whoosh also takes a field as a list of values."""
    return list(value) if isinstance(value, list | tuple) else [] if value is None else [value]


def _text(value: object) -> str:
    return " ".join(map(str, _listed(value)))


def _keywords(field: Any, value: object) -> list[str]:
    """The values that a field holds, but for those past a `Document`'s limits: Whoosh takes them all."""
    if isinstance(field, BOOLEAN):
        values = ["true" if field.to_bytes(each) == b"t" else "false" for each in _listed(value)]
    elif isinstance(field, KEYWORD | ID) and isinstance(value, str):
        values = list(field.process_text(value, mode="index"))
    else:
        values = list(map(str, _listed(value)))
    return [text for text in values if 0 < len(text) <= MAX_FIELD_CHARACTERS][:MAX_FIELD_VALUES]


def _unstored_values(reader: Any, names: Iterable[str]) -> dict[int, dict[str, list[Any]]]:
    """By document, the values of the fields that Whoosh has only as terms."""
    values: dict[int, dict[str, list[Any]]] = defaultdict(dict)
    for name in set(names).intersection(reader.indexed_field_names()):
        field = reader.schema[name]
        for term in () if field.stored else field.sortable_terms(reader, name):
            for number in reader.postings(name, term).all_ids():
                values[number].setdefault(name, []).append(field.from_bytes(term))
    return values
