"""Short Japanese terms by their reading. A longer term is found through the short ones that it is made of."""

import re
from collections.abc import Iterable

from csm_search.store.tables import Table
from csm_search.store.transaction import Transaction
from csm_search.text.readings import KANJI, readings

# Up to three kanji, with the kana of 申し込み.
_SHORT = re.compile(f"[ぁ-ゖ]?(?:[{KANJI}][ぁ-ゖ]{{0,2}}){{1,3}}")


def _entries(keys: Iterable[str]) -> list[bytes]:
    return [f"{sound}\0{key}".encode() for key in filter(_SHORT.fullmatch, keys) for sound in readings(key)]


def enter(txn: Transaction, keys: list[bytes]) -> None:
    """For keys that are new to the vocabulary."""
    entries = _entries(key.decode() for key in keys if not key.isascii())
    txn.put_many(Table.READING_KEYS, ((entry, b"") for entry in sorted(entries)))


def drop(txn: Transaction, key: str) -> None:
    for entry in _entries([key]):
        txn.delete(Table.READING_KEYS, entry)


def keys_read_as(txn: Transaction, reading: str) -> list[str]:
    start = f"{reading}\0".encode()
    return [entry[len(start) :].decode() for entry, _ in txn.items(Table.READING_KEYS, start)]
