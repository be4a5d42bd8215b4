"""Read the contents of an index that release 0.1 wrote. Frozen: it shares no table or codec with today's."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import lmdb
import msgpack
import zstandard

from csm_search.documents import Document
from csm_search.errors import IndexFormatError
from csm_search.store.contents import Contents, HeldSource

_TABLES = (
    "name_value",  # name -> any value
    "source_state",  # hash of a name -> name, fingerprint, documents, gone, given
    "source_documents",  # that hash and a document number -> nothing
    "document_head",  # document number -> id, title, url
    "document_body",  # document number -> text, title, url, descriptions; compressed
    "term_rules",  # a term's key -> for each rule: action, key, term, other key, other term
    "owner_descriptions",  # "g" and the hash of a glossary's name -> description ids of 8 bytes
    "id_description",  # description id -> 4 bytes, then headword, text and more
)


@contextmanager
def read(file: Path) -> Iterator[Contents]:
    """Hold the writer's lock throughout: nothing else keeps the file still."""
    with lmdb.Environment(
        str(file), subdir=False, readonly=True, lock=False, max_dbs=len(_TABLES), lib_version=0
    ) as environment:
        used = (environment.info()["last_pgno"] + 1) * environment.stat()["psize"]
        if file.stat().st_size < used and not Path(f"{file}-committing").exists():
            raise IndexFormatError(f"the index is truncated. Restore {file.name} from a copy")
        tables = {name: environment.open_db(name.encode(), create=False) for name in _TABLES}
        with environment.begin() as txn:
            yield _Reader(txn, tables).contents()


class _Reader:
    def __init__(self, txn: Any, tables: dict[str, Any]) -> None:
        self._txn = txn
        self._tables = tables

    def contents(self) -> Contents:
        values = dict(self._items("name_value"))
        return Contents(
            documents=self._txn.stat(self._tables["document_body"])["entries"],
            sources=[self._source(*_unpack(state)) for _, state in self._items("source_state")],
            term_list=_unpack(values[b"terms"]) if b"terms" in values else (),
            rules=[
                (action, term, other or None)
                for _, rules in self._items("term_rules")
                for action, key, term, other_key, other in _unpack(rules)
                if not other_key or key <= other_key  # a pair's rule is stored under both terms
            ],
            glossaries=(
                (key, [self._description(ids[at : at + 8]) for at in range(0, len(ids), 8)])
                for key, ids in self._items("owner_descriptions", b"g")
            ),
            values={key: value for key, value in values.items() if key not in (b"totals", b"terms")},
        )

    def _source(self, name: str, fingerprint: str, _: int, gone: int, given: int) -> HeldSource:
        prefix = hashlib.sha256(name.encode(errors="surrogatepass")).digest()[:12]
        documents = (self._document(key[-4:]) for key, _ in self._items("source_documents", prefix))
        return HeldSource(name, fingerprint, gone, given, documents)

    def _document(self, number: bytes) -> Document:
        document_id = _unpack(self._get("document_head", number))[0]
        try:
            return Document(document_id, *_unpack(zstandard.decompress(self._get("document_body", number))))
        except zstandard.ZstdError as error:
            raise IndexFormatError(
                f"the text of {document_id!r} is damaged. Remove it with csm-search 0.1, then upgrade"
            ) from error

    def _description(self, description_id: bytes) -> tuple[str, str]:
        headword, text, *_ = _unpack(self._get("id_description", description_id)[4:])
        return headword, text

    def _get(self, table: str, key: bytes) -> bytes:
        value: bytes | None = self._txn.get(key, db=self._tables[table])
        if value is None:
            raise IndexFormatError(f"the index is damaged: table {table} lacks an entry")
        return value

    def _items(self, table: str, prefix: bytes = b"") -> Iterator[tuple[bytes, bytes]]:
        cursor = self._txn.cursor(self._tables[table])
        if cursor.set_range(prefix):
            for key, value in cursor:
                if not key.startswith(prefix):
                    return
                yield key, value


def _unpack(packed: bytes) -> Any:
    try:
        return msgpack.unpackb(packed, use_list=False, unicode_errors="surrogatepass")
    except ValueError as error:
        raise IndexFormatError(f"the index is damaged: a record cannot be decoded ({error})") from error
