"""Many short byte strings in one array, which numpy sorts and compares without an object for each."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from csm_search.arrays import Numbers

WIDTH = 32
_HEAD = WIDTH - 4


class Strings(NamedTuple):
    """Codes are equal and ordered as their strings are, so long as those hold no NUL."""

    codes: NDArray[np.bytes_]
    """Each string. For a longer one, its head and then its place in `long`, counting from 1."""
    long: list[bytes]

    @classmethod
    def of(cls, strings: list[str]) -> "Strings":
        encoded = list(map(str.encode, strings))
        at = (np.fromiter(map(len, encoded), np.intp, len(encoded)) > _HEAD).nonzero()[0]
        return cls._ranked(np.array(encoded, f"S{WIDTH}"), at, [encoded[place] for place in at.tolist()])

    @classmethod
    def concatenate(cls, parts: Sequence["Strings"]) -> "Strings":
        codes = np.concatenate([part.codes for part in parts])
        long = [string for part in parts for string in part._long()[1]]
        return cls._ranked(codes, _ranks(codes).nonzero()[0], long)

    @classmethod
    def _ranked(cls, codes: NDArray[np.bytes_], at: Numbers, long: list[bytes]) -> "Strings":
        ranks = {string: rank for rank, string in enumerate(sorted(set(long)), 1)}
        _ranks(codes)[at] = [ranks[string] for string in long]
        return cls(codes, list(ranks))

    def size(self) -> int:
        """The strings' bytes, or a few more."""
        return int(np.count_nonzero(self.codes.view(np.uint8))) + sum(map(len, self.long))

    def take(self, places: Numbers) -> "Strings":
        return Strings(self.codes.take(places), self.long)

    def start_with(self, letter: str) -> NDArray[np.bool_]:
        """Which strings start with an ASCII character."""
        return np.equal(self.codes.view(np.uint8)[::WIDTH], ord(letter))

    def objects(self) -> NDArray[np.object_]:
        """The strings as `bytes`."""
        strings = self.codes.astype(object)
        at, long = self._long()
        strings[at] = np.fromiter(long, object, len(long))
        return strings

    def _long(self) -> tuple[Numbers, list[bytes]]:
        ranks = _ranks(self.codes)
        at = ranks.nonzero()[0]
        return at, [self.long[rank - 1] for rank in ranks[at].tolist()]


def _ranks(codes: NDArray[np.bytes_]) -> NDArray[Any]:
    return codes.view(">u4")[_HEAD // 4 :: WIDTH // 4]
