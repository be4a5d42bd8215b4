"""A user's term list, whose entries are whole terms wherever they occur."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from csm_search.errors import InputError
from csm_search.text.tags import STOP_WORDS, Tag
from csm_search.text.tokens import words
from csm_search.text.words import MAX_TERM_BYTES, Word, key_of


class TermList:
    """Finds terms among words, by their keys."""

    def __init__(self, keys: Iterable[str] = (), shapes: Iterable[tuple[str, ...]] | None = None) -> None:
        self._shapes = None if shapes is None else frozenset(shapes)
        self.keys = frozenset(keys)
        self.prefixes = {key[:end] for key in self.keys for end in range(1, len(key) + 1)}

    def ends(self, found: Sequence[Word], start: int) -> Iterator[int]:
        """The end of each term that begins at `start`."""
        key = ""
        for end in range(start + 1, min(start + MAX_TERM_BYTES, len(found)) + 1):
            word = found[end - 1]
            if (key := key + word.key) not in self.prefixes or (word.tag is Tag.SPACE and end == start + 1):
                return
            if word.key and key in self.keys and self._matches_shape(found[start:end]):
                yield end

    def _matches_shape(self, term: Sequence[Word]) -> bool:
        """Keys have no spaces or capitals, so check that "it" is not taken for IT, nor "not able" for
        Notable.
        """
        has_stop_word = any(word.latin and word.tag in STOP_WORDS for word in term)
        return self._shapes is None or not has_stop_word or _shape(term) in self._shapes


def _shape(term: Sequence[Word]) -> tuple[str, ...]:
    return (term[0].spelling,) if len(term) == 1 else tuple(word.key for word in term if word.key)


NO_LIST = TermList()


@lru_cache(maxsize=4)
def term_list(entries: tuple[str, ...]) -> TermList:
    """The `TermList` of these entries, built once in each process."""
    terms = list(filter(key_of, map(words, entries)))
    keys = set(map(key_of, terms))
    if too_long := [key for key in keys if len(key.encode()) > MAX_TERM_BYTES]:
        raise InputError(f"the term {too_long[0][:40]!r}... is longer than {MAX_TERM_BYTES} bytes")
    return TermList(keys, map(_shape, terms))
