"""Byte encodings of keys and records."""

import hashlib
import threading
from typing import Any

import msgpack
import numpy as np
import zstandard

from csm_search.arrays import Numbers
from csm_search.errors import IndexFormatError

Bytes = bytes | memoryview

MAX_KEY_BYTES = 511
_UPPER_HALF = 0xE000  # and above: the upper 13 bits of a number. Its lower 15 follow
NO_NUMBER = 0xFFFFFFFF


class _Coders(threading.local):
    """Making these takes longer than a small block does, and threads cannot share them."""

    def __init__(self) -> None:
        self.pack = msgpack.Packer(unicode_errors="surrogatepass").pack
        self.compress = zstandard.ZstdCompressor(level=1, write_checksum=True).compress
        self.decompress = zstandard.ZstdDecompressor().decompress


_coders = _Coders()


def compress(block: Bytes) -> bytes:
    return _coders.compress(block)


def decompress(block: Bytes) -> bytes:
    try:
        return _coders.decompress(block)
    except (zstandard.ZstdError, MemoryError) as error:  # a damaged block may claim any size
        raise IndexFormatError("the index is damaged: a block cannot be read. Run `check`") from error


def varints(numbers: Numbers) -> tuple[Numbers, Numbers]:
    """Numbers of 32 bits as bytes that hold 7 each, lowest first, and where each number's bytes end.

    The top bit of a byte says that more follow.
    """
    ends = np.cumsum(sum((numbers >> bits > 0 for bits in (7, 14, 21, 28)), np.uint8(1)), dtype=np.intp)
    stream = np.empty(ends[-1] if len(ends) else 0, np.uint8)
    at = np.append(0, ends)[:-1]
    while len(at):
        goes_on = numbers > 0x7F
        stream[at] = numbers.astype(np.uint8) | goes_on * np.uint8(0x80)
        longer = goes_on.nonzero()[0]
        at, numbers = at.take(longer) + 1, numbers.take(longer) >> 7
    return stream, ends


def from_varints(stream: Numbers) -> tuple[Numbers, Numbers]:
    """The reverse of `varints`."""
    at = (stream < 0x80).nonzero()[0]
    ends, numbers = at + 1, stream.take(at).astype(np.uint32)
    longer = np.arange(len(at))
    while len(longer):
        at = at - 1
        lower = stream.take(at)
        goes_on = (lower > 0x7F).nonzero()[0]
        at, longer = at.take(goes_on), longer.take(goes_on)
        numbers[longer] = numbers.take(longer) << 7 | lower.take(goes_on) & 0x7F
    return numbers, ends


def halves(numbers: Numbers) -> tuple[Numbers, Numbers]:
    """Numbers of 28 bits in words of 16, and where each number's words end. A large one takes two.

    It is less compact than `varints`, and quicker to read.
    """
    is_large = numbers >= _UPPER_HALF
    ends, large = np.cumsum(is_large + np.uint8(1), dtype=np.intp), is_large.nonzero()[0]
    words = np.empty(len(numbers) + len(large), np.uint16)
    words[ends - 1] = numbers
    words[ends.take(large) - 2] = numbers.take(large) >> 15 | _UPPER_HALF
    words[ends.take(large) - 1] &= 0x7FFF
    return words, ends


def from_halves(words: Numbers) -> Numbers:
    """The reverse of `halves`, with `NO_NUMBER` in the place of each second word."""
    numbers, upper = words.astype(np.uint32), (words >= _UPPER_HALF).nonzero()[0]
    lower = upper + 1
    numbers[upper] = (numbers.take(upper) - _UPPER_HALF) << 15 | numbers.take(lower, mode="clip")
    numbers.put(lower, NO_NUMBER, mode="clip")
    return numbers


def number_key(number: int) -> bytes:
    return number.to_bytes(4)


def number_keys(numbers: Numbers) -> list[bytes]:
    keys: list[bytes] = numbers.astype(">u4").view("V4").tolist()
    return keys


def text_key(text: str) -> bytes:
    """A key for any text, even one that is empty or too long for LMDB. The text cannot be read back."""
    raw = text.encode(errors="surrogatepass")
    return raw if 0 < len(raw) < 200 else raw[:200] + hashlib.sha256(raw).digest()


def pack(value: object) -> bytes:
    packed: bytes = _coders.pack(value)
    return packed


def unpack(packed: Bytes) -> Any:
    return msgpack.unpackb(packed, unicode_errors="surrogatepass")
