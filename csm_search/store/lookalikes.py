"""Find keys that look or sound like a text, without reading the whole vocabulary.

What is found may be out of a snapshot's scope, so count its documents before using it.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache

from csm_search.store import readings, vocabulary
from csm_search.store.snapshot import Snapshot
from csm_search.text import sounds
from csm_search.text.words import STEM

Steps = Callable[[str], Iterable[tuple[int, str]]]
"""From the rest of a text: how much of it may be taken, and what is written for that."""


def _walk(snapshot: Snapshot, text: str, steps: Steps) -> set[str]:
    """The keys that the text can be written as. A way is given up as soon as no key starts so."""
    begins = cache(lambda start: not start or vocabulary.begins_a_key(snapshot.txn, start))
    starts: list[set[str]] = [{""}, *(set() for _ in text)]
    for at, reached in enumerate(starts):
        ways = list(steps(text[at:])) if reached else []
        waiting = list(reached)
        for start in waiting:
            for size, written in ways:
                # Many ways share their first letter, so that one look-up rules them all out.
                if begins(start + written[:1]) and begins(longer := start + written):
                    if not size and longer not in reached:
                        waiting.append(longer)
                    starts[at + size].add(longer)
    return {key for key in starts[-1] if vocabulary.number_of(snapshot.txn, key) is not None}


def respelt(snapshot: Snapshot, text: str, table: sounds.Respelling) -> set[str]:
    return _walk(snapshot, text, lambda rest: sounds.steps(table, rest))


def read_as(snapshot: Snapshot, reading: str) -> set[str]:
    """The keys in kanji, katakana or both that have a reading."""

    def steps(rest: str) -> Iterator[tuple[int, str]]:
        yield from ((1, kana) for kana in rest[:1])
        for size in range(1, len(rest) + 1):
            yield from ((size, key) for key in readings.keys_read_as(snapshot.txn, rest[:size]))

    return _walk(snapshot, reading, steps)


def letters_after(snapshot: Snapshot, start: str, first: str, last: str) -> Iterator[str]:
    """Those of a range of characters that follow `start` in some key."""
    while True:
        key = vocabulary.first_key_from(snapshot.txn, start + first)
        if not key.startswith(start) or not first <= (letter := key[len(start) :][:1]) <= last:
            return
        yield letter
        first = chr(ord(letter) + 1)


def words_starting(snapshot: Snapshot, start: str) -> dict[str, str]:
    """The words in an alphabet whose stems start so, in lower case, each with its stem's key."""
    # A stop word has no spelling but its key.
    entries = vocabulary.entries(snapshot.txn, STEM + start)
    return {entry.spelling.lower().removeprefix(STEM): entry.key for entry in entries}
