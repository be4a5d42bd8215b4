"""Which source gave which documents, and in what state it was."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from csm_search.documents import SourceState
from csm_search.store.codecs import pack, unpack
from csm_search.store.tables import Table
from csm_search.store.transaction import Transaction


@dataclass
class SourceRecord:
    name: str
    fingerprint: str = ""
    documents: int = 0
    gone: int = 0
    given: int = 0
    """The distinct ids that it gave when it was last read whole."""

    @property
    def state(self) -> SourceState:
        shadowed = max(0, self.given - self.documents + self.gone)
        return SourceState(self.fingerprint, self.documents, self.gone, shadowed)


@lru_cache(maxsize=64)
def source_key(name: str) -> bytes:
    return hashlib.sha256(name.encode(errors="surrogatepass")).digest()[:12]


def get(txn: Transaction, key: bytes) -> SourceRecord | None:
    packed = txn.get(Table.SOURCE_STATE, key)
    return None if packed is None else SourceRecord(*unpack(packed))


def save(txn: Transaction, record: SourceRecord) -> None:
    if record.documents or record.fingerprint:
        txn.put(Table.SOURCE_STATE, source_key(record.name), pack(list(vars(record).values())))
    else:
        txn.delete(Table.SOURCE_STATE, source_key(record.name))


def every(txn: Transaction) -> Iterator[SourceRecord]:
    return (SourceRecord(*unpack(packed)) for _, packed in txn.items(Table.SOURCE_STATE))


def documents(txn: Transaction, name: str) -> list[int]:
    return [int.from_bytes(key[-4:]) for key, _ in txn.items(Table.SOURCE_DOCUMENTS, source_key(name))]
