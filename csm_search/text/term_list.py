"""A user's term list, whose entries are whole terms wherever they occur."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from csm_search.errors import InputError
from csm_search.text.tokens import words
from csm_search.text.words import Word, key_of, runs

MAX_TERM_BYTES = 240


class TermList:
    """Finds terms in a stream of words, by their keys."""

    def __init__(self, keys: Iterable[str]) -> None:
        self.keys = set(keys)
        self.prefixes = {key[:end] for key in self.keys for end in range(1, len(key) + 1)}

    def matches(self, stream: Sequence[Word], start: int) -> Iterator[tuple[int, str]]:
        """The last position and key of each term that begins at `start`."""
        for last, key, spelling in runs(stream, start):
            if key not in self.prefixes or len(spelling.encode()) > MAX_TERM_BYTES:
                return
            if key in self.keys and stream[last].stem:
                yield last, key


@lru_cache(maxsize=4)
def term_list(entries: tuple[str, ...]) -> TermList:
    """The `TermList` of these entries, built once in each process."""
    keys = {key_of(words(entry)) for entry in entries} - {""}
    if too_long := [key for key in keys if len(key.encode()) > MAX_TERM_BYTES]:
        raise InputError(f"the term {too_long[0][:40]!r}... is longer than {MAX_TERM_BYTES} bytes")
    return TermList(keys)
