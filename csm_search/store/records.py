"""The documents themselves: ids, titles and compressed text."""

import hashlib
from typing import NamedTuple

import msgpack

from csm_search.documents import Document
from csm_search.errors import IndexFormatError
from csm_search.store.codecs import Bytes, decompress, number_key, pack, text_key, unpack
from csm_search.store.tables import Table
from csm_search.store.transaction import Transaction


class Head(NamedTuple):
    id: str
    title: str
    url: str


class Record(NamedTuple):
    number: int
    digest: bytes
    source: bytes


def serialise(document: Document) -> bytes:
    """All but the id. A lone surrogate, which no page or terminal can show, becomes a question mark."""
    date = document.date and document.date.isoformat()
    fields = (document.text, document.title, document.url, document.descriptions, document.fields, date)
    packed: bytes = msgpack.packb(fields, unicode_errors="replace")
    return packed


def deserialise(document_id: str, content: bytes) -> Document:
    return Document(document_id, *msgpack.unpackb(content, use_list=False))


def head_of(document: Document) -> Head:
    title, url = (text.encode(errors="replace").decode() for text in (document.title, document.url))
    return Head(document.id, title, url)


def digest(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()[:16]


def opened(head: Head, body: bytes) -> Document:
    return deserialise(head.id, decompress(body))


def _record(value: Bytes) -> Record:
    return Record(int.from_bytes(value[:4]), bytes(value[4:20]), bytes(value[20:]))


def find(txn: Transaction, document_id: str) -> Record | None:
    value = txn.get(Table.ID_DOCUMENT, text_key(document_id))
    return None if value is None else _record(value)


def numbers_from(txn: Transaction, prefix: str) -> list[int]:
    """Of the documents whose ids start so, in order of id. Empty for a prefix too long to be a key."""
    return [_record(value).number for _, value in txn.items(Table.ID_DOCUMENT, text_key(prefix))]


def head(txn: Transaction, number: int) -> Head:
    return Head(*unpack(txn.require(Table.DOCUMENT_HEAD, number_key(number))))


def body(txn: Transaction, number: int) -> bytes:
    return bytes(txn.require(Table.DOCUMENT_BODY, number_key(number)))


def content(txn: Transaction, number: int) -> bytes:
    stored = body(txn, number)
    try:
        return decompress(stored)
    except IndexFormatError as error:
        raise IndexFormatError(
            f"the text of {head(txn, number).id!r} is damaged. Remove it and add it again"
        ) from error


def document(txn: Transaction, number: int) -> Document:
    return deserialise(head(txn, number).id, content(txn, number))


def append(txn: Transaction, stored: list[Record], heads: list[Head], bodies: list[bytes]) -> None:
    """Store new documents, whose numbers ascend."""
    keys = [number_key(record.number) for record in stored]
    values = (key + record.digest + record.source for key, record in zip(keys, stored, strict=True))
    txn.put_many(Table.ID_DOCUMENT, sorted(zip((text_key(head.id) for head in heads), values, strict=True)))
    txn.put_many(Table.DOCUMENT_HEAD, zip(keys, map(pack, heads), strict=True))
    txn.put_many(Table.DOCUMENT_BODY, zip(keys, bodies, strict=True))
    txn.put_many(
        Table.SOURCE_DOCUMENTS, ((record.source + key, b"") for key, record in zip(keys, stored, strict=True))
    )


def delete(txn: Transaction, document_id: str, record: Record) -> None:
    key = number_key(record.number)
    txn.delete(Table.ID_DOCUMENT, text_key(document_id))
    txn.delete(Table.DOCUMENT_HEAD, key)
    txn.delete(Table.DOCUMENT_BODY, key)
    txn.delete(Table.SOURCE_DOCUMENTS, record.source + key)
