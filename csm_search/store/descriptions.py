"""Descriptions of headwords: by id, by owner, and by the terms that they name.

An id is a digest of the content. So it never depends on history, and a description that several documents
or glossaries give is stored, and counted, once.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from csm_search.arrays import Mask
from csm_search.store.codecs import Bytes, number_key, pack, text_key, unpack
from csm_search.store.sources import source_key
from csm_search.store.tables import Table
from csm_search.store.transaction import Transaction

ID_BYTES = 8
_DOCUMENT, _GLOSSARY = b"d", b"g"
_OWNERS_BYTES = 4

Name = Sequence[str]
"""A term's identity and its spelling."""


class Place(StrEnum):
    """Where a term stands in a description."""

    HEADWORD = "h"
    CLASS = "c"
    EXAMPLE = "e"
    TAIL = "t"
    WORD = "w"


class Entry(NamedTuple):
    headword: str
    text: str
    names: Sequence[Name]
    classes: Sequence[tuple[str, str, float, bool]]
    """What the text says the headword is: identity, spelling, weight, and whether it looks like a term."""
    examples: Sequence[Name]
    tails: Sequence[Name]
    """The headword without its first words."""
    stems: str | None
    """The content words. None for a harvested description, whose document is indexed already."""

    def rows(self) -> set[str]:
        rows = {"h" + name[0] for name in self.names} | {"c" + name[0] for name in self.classes}
        for place, names in ((Place.EXAMPLE, self.examples), (Place.TAIL, self.tails)):
            rows.update([place + name[0] for name in names])
        if self.stems:
            rows.update(["w" + stem for stem in self.stems.split()])
        return rows


Description = tuple[bytes, bytes, list[bytes]]
"""An entry ready to store: its id, its packed form and the keys of its rows."""


def identify(headword: str, text: str, harvested: bool) -> bytes:
    return hashlib.blake2b(pack((headword, text, harvested)), digest_size=ID_BYTES).digest()


def encode(entry: Entry) -> Description:
    digest = identify(entry.headword, entry.text, entry.stems is None)
    return digest, pack(entry), list(map(text_key, entry.rows()))


def split(ids: Bytes) -> list[bytes]:
    joined = bytes(ids)
    return [joined[at : at + ID_BYTES] for at in range(0, len(joined), ID_BYTES)]


def row(txn: Transaction, place: Place, term: str) -> Bytes:
    """The ids of the descriptions that have the term in this place, ascending, end to end."""
    return txn.get(Table.TERM_DESCRIPTIONS, text_key(place + term)) or b""


def rows_from(txn: Transaction, place: Place, prefix: str) -> Iterator[tuple[bytes, Bytes]]:
    return txn.items(Table.TERM_DESCRIPTIONS, text_key(place + prefix))


def entries(txn: Transaction, ids: Bytes) -> list[Entry]:
    return [_entry(value) for value in txn.require_many(Table.ID_DESCRIPTION, split(ids))] if ids else []


def count(txn: Transaction, in_scope: Mask | None = None) -> int:
    return txn.count(Table.ID_DESCRIPTION) - len(out_of_scope(txn, in_scope))


def out_of_scope(txn: Transaction, in_scope: Mask | None) -> set[bytes]:
    """The ids that only documents outside a `Snapshot.in_scope` give. A glossary's are never among them."""
    outside: list[Bytes] = []
    inside: list[Bytes] = []
    if in_scope is not None:
        for owner, ids in txn.items(Table.OWNER_DESCRIPTIONS, _DOCUMENT):
            (inside if in_scope[int.from_bytes(owner[1:])] else outside).append(ids)
    return set(split(b"".join(outside))).difference(split(b"".join(inside)))


def glossary_key(source: str) -> bytes:
    return _GLOSSARY + source_key(source)


def glossaries(txn: Transaction) -> dict[bytes, Bytes]:
    """Each glossary's key, and the ids of its descriptions."""
    return dict(txn.items(Table.OWNER_DESCRIPTIONS, _GLOSSARY))


def owned(txn: Transaction, owner: bytes) -> list[bytes]:
    return split(txn.get(Table.OWNER_DESCRIPTIONS, owner) or b"")


def put_glossary(txn: Transaction, owner: bytes, new: Sequence[Description], gone: set[bytes]) -> None:
    """Give a glossary descriptions that it lacks, and take away some that it has."""
    ids = [digest for digest in owned(txn, owner) if digest not in gone] + [digest for digest, _, _ in new]
    _acquire(txn, new)
    _release(txn, gone)
    _save(txn, Table.OWNER_DESCRIPTIONS, {owner: b"".join(ids)})


def put_documents(txn: Transaction, given: Sequence[tuple[int, Sequence[Description]]]) -> None:
    """Store the distinct descriptions harvested from each new document, given with the document's number."""
    owners = [(_DOCUMENT + number_key(n), b"".join([new[0] for new in found])) for n, found in given]
    txn.put_many(Table.OWNER_DESCRIPTIONS, owners)
    _acquire(txn, [new for _, found in given for new in found])


def of_document(txn: Transaction, document: int) -> list[Description]:
    """What `put_documents` was given for a document."""
    return list(map(encode, entries(txn, b"".join(owned(txn, _DOCUMENT + number_key(document))))))


def delete_documents(txn: Transaction, documents: Sequence[int]) -> None:
    """Delete the descriptions of removed documents."""
    keys = [_DOCUMENT + number_key(number) for number in documents]
    held = zip(keys, txn.get_many(Table.OWNER_DESCRIPTIONS, keys), strict=True)
    owners = {owner: split(ids) for owner, ids in held if ids}
    _release(txn, [digest for ids in owners.values() for digest in ids])
    _save(txn, Table.OWNER_DESCRIPTIONS, dict.fromkeys(owners, b""))


def faults(txn: Transaction) -> Iterator[str]:
    """What is inconsistent among these tables."""
    owners = Counter(digest for _, ids in txn.items(Table.OWNER_DESCRIPTIONS) for digest in split(ids))
    rows: dict[bytes, bytearray] = defaultdict(bytearray)
    for digest, value in txn.items(Table.ID_DESCRIPTION):
        entry = _entry(value)
        expected, _, keys = encode(entry)
        if expected != digest or owners.pop(digest, 0) != int.from_bytes(value[:_OWNERS_BYTES]):
            yield f"a description of {entry.headword!r} differs from what its sources gave"
        for key in keys:
            rows[key] += digest
    if owners:
        yield f"{len(owners)} descriptions are missing"
    wrong = sum(bytes(rows.pop(key, b"")) != bytes(ids) for key, ids in txn.items(Table.TERM_DESCRIPTIONS))
    if wrong or rows:
        yield f"{wrong + len(rows)} terms have wrong lists of descriptions"
    for owner, _ in txn.items(Table.OWNER_DESCRIPTIONS, _DOCUMENT):
        if txn.get(Table.DOCUMENT_HEAD, owner[1:]) is None:
            yield "a removed document still has descriptions"


def _entry(value: Bytes) -> Entry:
    return Entry(*unpack(value[_OWNERS_BYTES:]))


def _acquire(txn: Transaction, given: Sequence[Description]) -> None:
    """Count one more owner for each description. Its first owner brings it into the rows."""
    owners = Counter([digest for digest, _, _ in given])
    distinct = sorted({new[0]: new for new in given}.values())
    stored = txn.copies(Table.ID_DESCRIPTION, [digest for digest, _, _ in distinct])
    rows: dict[bytes, list[bytes]] = defaultdict(list)
    values = []
    for (digest, packed, keys), old in zip(distinct, stored, strict=True):
        if old is None:
            for key in keys:
                rows[key].append(digest)
        else:
            owners[digest] += int.from_bytes(old[:_OWNERS_BYTES])
        values.append((digest, owners[digest].to_bytes(_OWNERS_BYTES) + packed))
    txn.put_many(Table.ID_DESCRIPTION, values)
    keys = sorted(rows)
    merged = [
        (key, b"".join(rows[key] if old is None else sorted(split(old) + rows[key])))
        for key, old in zip(keys, txn.copies(Table.TERM_DESCRIPTIONS, keys), strict=True)
    ]
    txn.put_many(Table.TERM_DESCRIPTIONS, merged)


def _release(txn: Transaction, ids: Iterable[bytes]) -> None:
    """Count one owner fewer for each description. Its last owner takes it out of the rows."""
    rows: dict[bytes, set[bytes]] = defaultdict(set)
    values = {}
    for digest, times in Counter(ids).items():
        value = bytes(txn.require(Table.ID_DESCRIPTION, digest))
        left = int.from_bytes(value[:_OWNERS_BYTES]) - times
        values[digest] = left.to_bytes(_OWNERS_BYTES) + value[_OWNERS_BYTES:] if left else b""
        for key in () if left else _entry(value).rows():
            rows[text_key(key)].add(digest)
    _save(txn, Table.ID_DESCRIPTION, values)
    kept = {
        key: b"".join([d for d in split(txn.require(Table.TERM_DESCRIPTIONS, key)) if d not in gone])
        for key, gone in rows.items()
    }
    _save(txn, Table.TERM_DESCRIPTIONS, kept)


def _save(txn: Transaction, table: Table, values: Mapping[bytes, bytes]) -> None:
    for key, value in values.items():
        if value:
            txn.put(table, key, value)
        else:
            txn.delete(table, key)
