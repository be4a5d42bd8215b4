"""Byte encodings of keys and records."""

import hashlib
from typing import Any

import msgpack

from csm_search.arrays import Numbers

Bytes = bytes | memoryview

MAX_KEY_BYTES = 511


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
    packed: bytes = msgpack.packb(value, unicode_errors="surrogatepass")
    return packed


def unpack(packed: Bytes) -> Any:
    return msgpack.unpackb(packed, unicode_errors="surrogatepass")
