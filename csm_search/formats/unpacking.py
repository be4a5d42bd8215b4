"""A file's bytes, decompressed if they are gzip, within limits. Reading may raise `UnreadableError`."""

import gzip
import io
import zlib
from typing import Any, BinaryIO

from csm_search.formats.refusals import UnreadableError

MAX_INFLATION = 250
FREE_INFLATED_BYTES = 32_000_000
_BUFFER_BYTES = 1 << 18


def unpacked(file: BinaryIO) -> io.BufferedReader:
    """A stream whose `peek` shows the first 256 KB."""
    return io.BufferedReader(_Unpacked(file), _BUFFER_BYTES)


def read_bytes(file: BinaryIO, limit: int) -> bytes:
    """The whole file, decompressed, unless that is more than `limit` bytes."""
    if len(data := unpacked(file).read(limit + 1)) > limit:
        raise UnreadableError(f"larger than the limit of {limit // 1_000_000} MB for its format")
    return data


class _Unpacked(io.RawIOBase):
    """Gives what precedes a fault before raising it, so that a cut file's whole records are read."""

    def __init__(self, file: BinaryIO) -> None:
        self._source = _Counted(file)
        packed = self._source.start == b"\x1f\x8b"
        self._read = gzip.GzipFile(fileobj=self._source).read1 if packed else self._source.read
        self._given = 0
        self._fault = ""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        filled = 0
        try:
            while not self._fault and filled < len(buffer) and (data := self._read(len(buffer) - filled)):
                buffer[filled : filled + len(data)] = data
                filled += len(data)
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            self._fault = f"the gzip data is damaged or cut short ({error})"
        self._given += filled
        if self._given > max(FREE_INFLATED_BYTES, MAX_INFLATION * self._source.given):
            raise UnreadableError(f"decompresses to more than {MAX_INFLATION} times its size")
        if self._fault and not filled:
            raise UnreadableError(self._fault)
        return filled


class _Counted(io.RawIOBase):
    """Shows a file's first two bytes and counts what is read, even from a pipe."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.start = file.read(2)
        self.given = 0

    def read(self, size: int = -1) -> bytes:
        data = self.start[self.given :][:size] or self._file.read(size)
        self.given += len(data)
        return data
