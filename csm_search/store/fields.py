"""Documents' field values. Each is a key with a posting list, as a word is."""

import hashlib
import re
import unicodedata
from collections.abc import Iterator

from csm_search.documents import Fields
from csm_search.store import vocabulary
from csm_search.store.transaction import Transaction
from csm_search.text.words import FIELD

_SPACES = re.compile(r"[\s\0]+")
_KEPT_CHARACTERS = 25


def _line(text: str) -> str:
    return _SPACES.sub(" ", text.encode(errors="replace").decode()).strip()


def _shown(text: str) -> str:
    line = _line(text)
    return line if len(line.encode()) <= 4 * _KEPT_CHARACTERS else line[:_KEPT_CHARACTERS] + "…"


def _folded(text: str) -> str:
    """Case and width do not matter. A long text is cut short, and told apart by a hash."""
    folded = _line(unicodedata.normalize("NFKC", text).casefold())
    shown = _shown(folded)
    return shown if shown == folded else shown + hashlib.sha256(folded.encode()).hexdigest()[:12]


def prefix(name: str) -> str:
    return f"{FIELD}{_folded(name)}\t"


def key(name: str, value: str) -> str:
    return prefix(name) + _folded(value)


def keys(fields: Fields) -> dict[str, str]:
    """The key and the spelling of each value."""
    pairs = (
        (name, value)
        for name, given in fields.items()
        for value in ([given] if isinstance(given, str) else given)
    )
    return {key(name, value): f"{_shown(name)}\t{_shown(value)}" for name, value in pairs}


def keys_from(txn: Transaction, start: str = FIELD) -> Iterator[str]:
    """The keys that the index holds and that start so, in order."""
    return (entry.name for entry in vocabulary.entries(txn, start) if entry.name == entry.key)


def names(txn: Transaction) -> list[str]:
    """The fields that some document has."""
    found, start = [], FIELD
    while (key := vocabulary.first_key_from(txn, start)).startswith(FIELD):
        start = key.partition("\t")[0] + "\n"
        found.append(start[len(FIELD) : -1])
    return found
