"""Short Japanese terms by their reading. A longer term is found through the short ones that it is made of."""

import re

from csm_search.store.sorted_sets import SortedSet
from csm_search.store.tables import Table
from csm_search.store.transaction import Transaction
from csm_search.text.japanese import HIRAGANA_LETTERS, KANJI
from csm_search.text.readings import readings

_ENTRIES = SortedSet(Table.READINGS)
# Up to three kanji, with the kana of 申し込み.
_SHORT = re.compile(f"^[{HIRAGANA_LETTERS}]?(?:[{KANJI}][{HIRAGANA_LETTERS}]{{0,2}}){{1,3}}$", re.MULTILINE)


def _entries(keys: list[bytes]) -> list[bytes]:
    short = _SHORT.findall(b"\n".join([key for key in keys if not key.isascii()]).decode())
    return sorted([f"{sound}\0{key}".encode() for key in short for sound in readings(key)])


def enter(txn: Transaction, keys: list[bytes]) -> None:
    """For keys that are new to the vocabulary."""
    _ENTRIES.add(txn, _entries(keys))


def drop(txn: Transaction, keys: list[bytes]) -> None:
    _ENTRIES.remove(txn, _entries(keys))


def keys_read_as(txn: Transaction, reading: str) -> list[str]:
    start = f"{reading}\0".encode()
    return [entry[len(start) :].decode() for entry in _ENTRIES.starting_with(txn, start)]
