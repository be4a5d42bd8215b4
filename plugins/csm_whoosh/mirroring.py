"""A Whoosh index whose writers keep a csm index in step."""

import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from whoosh.fields import ID, NUMERIC, TEXT
from whoosh.index import FileIndex
from whoosh.writing import IndexWriter

from csm_search import Document, Index, InputError
from csm_whoosh.journal import Journal, replay


class MirroredIndex(FileIndex):
    """Use in place of the Whoosh index that it wraps: `ix = MirroredIndex(open_dir("whoosh"), "site.csm")`.

    By default the id is the schema's unique field, and the text is every `TEXT` field but the title.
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
    ) -> None:
        super().__init__(whoosh_index.storage, whoosh_index._schema, whoosh_index.indexname)
        fields = dict(self.schema.items())
        self._given = index
        self.id_field = id_field or next((name for name, field in fields.items() if field.unique), "id")
        self.title_field, self.url_field = title_field, url_field
        if text_fields is None:
            others = (self.id_field, title_field, url_field)
            text_fields = [name for name in fields if isinstance(fields[name], TEXT) and name not in others]
        self.text_fields = (text_fields,) if isinstance(text_fields, str) else tuple(text_fields)
        for name in (self.id_field, *self.text_fields):
            if name not in self.schema:
                raise InputError(f"the Whoosh schema has no field {name!r} (it has {', '.join(fields)})")
        key = self.schema[self.id_field]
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
        return Document(str(fields[self.id_field]), text, title, url)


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
        for _, fields in reader.iter_docs():
            self._journal.record(fields[self._mirrored.id_field], self._mirrored.to_document(fields))

    def delete_document(self, docnum: int, delete: bool = True) -> None:
        self._writer.delete_document(docnum, delete)
        self._record_deletion(self._before.stored_fields(docnum))

    def commit(self, mergetype: Any = None, **options: Any) -> None:
        self._writer._check_state()
        if mergetype or self._writer.mergetype:
            # A merge policy may drop whole segments, as `writing.CLEAR` does.
            for _, fields in self._before.iter_docs():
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
    def _before(self) -> Any:
        """The index as it was when this writer began."""
        return self._mirrored.reader()

    def _close_reader(self) -> None:
        if "_before" in vars(self):
            self._before.close()

    def _record_deletion(self, fields: Mapping[str, Any]) -> None:
        if self._mirrored.id_field in fields:
            self._journal.record(fields[self._mirrored.id_field])


def _text(value: object) -> str:
    """Whoosh also takes a field as a list of words."""
    return " ".join(map(str, value)) if isinstance(value, list | tuple) else str(value or "")
