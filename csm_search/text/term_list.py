"""A user's term list, whose entries are whole terms wherever they occur."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from csm_search.errors import InputError
from csm_search.text.tokens import words
from csm_search.text.words import Word, joint

MAX_TERM_BYTES = 240


def key_of(term: Sequence[Word]) -> str:
    """The key of these words as one term."""
    return "".join((joint(term[i - 1], word) if i else "") + word.stem for i, word in enumerate(term))


class TermList:
    """Finds the entries in a stream of words, by their keys."""

    def __init__(self, entries: Sequence[str]) -> None:
        self.keys = {key_of(words(entry)) for entry in entries} - {""}
        if too_long := [key for key in self.keys if len(key.encode()) > MAX_TERM_BYTES]:
            raise InputError(f"the term {too_long[0][:40]!r}... is longer than {MAX_TERM_BYTES} bytes")
        self.prefixes = {key[:end] for key in self.keys for end in range(1, len(key) + 1)}

    def matches(self, stream: Sequence[Word], start: int) -> Iterator[tuple[int, str, str]]:
        """The last position, key and spelling of each entry that begins at `start`."""
        key, spelling = stream[start].stem, stream[start].spelling
        last = start
        while key in self.prefixes and len(spelling.encode()) <= MAX_TERM_BYTES:
            if key in self.keys and stream[last].stem:
                yield last, key, spelling
            if (last := last + 1) == len(stream):
                return
            word = stream[last]
            key += joint(stream[last - 1], word) + word.stem
            spelling += " " * word.spaced + word.spelling


@lru_cache(maxsize=4)
def term_list(entries: tuple[str, ...]) -> TermList:
    """The `TermList` of these entries, built once in each process."""
    return TermList(entries)
