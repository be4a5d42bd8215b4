"""Bytes to text: gzip, the encoding and line ends."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from csm_search.errors import InputError
from csm_search.formats.refusals import UnreadableError

MAX_RECORD_CHARACTERS = 32_000_000
MAX_INFLATION = 250
FREE_INFLATED_BYTES = 32_000_000
TOO_LONG = f"the record is longer than {MAX_RECORD_CHARACTERS:,} characters"
NOT_TEXT = "not valid text in the file's encoding. Save it as UTF-8"

# Stands for undecodable bytes, so that one bad line does not stop a stream. No decoder yields it.
DAMAGE = "\udfff"
codecs.register_error("csm_damage", lambda error: (DAMAGE, getattr(error, "end", 0)))

_SAMPLE_BYTES = 1 << 18
# EUC-JIS-2004 is EUC-JP with the ① and ㈱ that Windows puts in it.
_USUAL = (
    "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be cp932 euc_jis_2004 iso2022_jp_2 iso2022_jp_ext cp1252"
)
_DECLARATION = re.compile(rb"<meta[^<>]+charset|<\?xml[^<>]+encoding", re.IGNORECASE)
# It goes by pairs of bytes, which keeps UTF-16 in step.
_ASCII_RUN = re.compile(rb"([ -~\s]{4})(?:[ -~\s]{2})++")
_NULS = re.compile(r"\0.\0.\0")  # binary data


class Text:
    """A file's text as a stream with `\\n` line ends. Reading may raise `UnreadableError`."""

    def __init__(self, file: BinaryIO) -> None:
        buffer = unpacked(file)
        sample = buffer.peek()
        encoding = _encoding(sample)
        self.head = sample[:4096].decode(encoding, "ignore")
        """The first few lines, to tell one layout from another."""
        self._stream = io.TextIOWrapper(buffer, encoding, "csm_damage")
        if _NULS.search(self.head):
            raise UnreadableError(NOT_TEXT)

    def read(self, characters: int) -> str:
        return self._stream.read(characters)

    def lines(self) -> Iterator[str]:
        """Each line with its end. A line past the limit is cut to just over it."""
        readline = self._stream.readline
        while line := readline(MAX_RECORD_CHARACTERS + 1):
            rest = line
            while len(rest) > MAX_RECORD_CHARACTERS and rest[-1] != "\n":
                rest = readline(MAX_RECORD_CHARACTERS + 1)
            yield line


def unpacked(file: BinaryIO) -> io.BufferedReader:
    """The file's bytes, decompressed if they are gzip. Reading may raise `UnreadableError`."""
    return io.BufferedReader(_Unpacked(file), _SAMPLE_BYTES)


def read_text(path: Path, limit: int) -> str:
    """The text of a file that is of no use unless it is whole."""
    try:
        with path.open("rb") as file:
            return decode(read_bytes(file, limit))
    except UnreadableError as error:
        raise InputError(str(error.problem(str(path)))) from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def read_bytes(file: BinaryIO, limit: int) -> bytes:
    """The whole file, decompressed, unless that is more than `limit` bytes."""
    buffer = unpacked(file)
    data = bytearray()
    while chunk := buffer.read(1 << 16):
        data += chunk
        if len(data) > limit:
            raise UnreadableError(f"larger than the limit of {limit // 1_000_000} MB for its format")
    return bytes(data)


def decode(data: bytes, *, html: bool = False) -> str:
    """The text, with `\\n` line ends."""
    text = data.decode(_encoding(data, html=html), "csm_damage").replace("\r\n", "\n").replace("\r", "\n")
    if fault := re.search(DAMAGE, text) or _NULS.search(text):
        raise UnreadableError(NOT_TEXT, text.count("\n", 0, fault.start()) + 1)
    return text.removeprefix("\ufeff")


def _encoding(data: bytes, *, html: bool = False) -> str:
    """The one that an HTML page declares, or else the likeliest of the usual ones."""
    from chardet import detect

    declared = html and _DECLARATION.search(data, 0, 4096)
    name = detect(
        # Long runs of ASCII say nothing of the encoding, and would outweigh the rest.
        data if declared else _ASCII_RUN.sub(rb"\1", data),
        include_encodings=None if declared else _USUAL.split(),
        no_match_encoding=None,
        prefer_superset=True,
        compat_names=False,
    )["encoding"]
    if not name or (not name.startswith(("utf", "iso2022")) and _is_nearly_utf8(data)):
        return "utf-8-sig"
    # Pages that say Shift_JIS mean Windows' form of it.
    return "cp932" if name.startswith("shift_jis") else name


def _is_nearly_utf8(data: bytes) -> bool:
    """A damaged byte has to be reported: read in another encoding, all the rest would be garbled."""
    sound = len(data.decode("utf-8", "ignore").encode())
    return (len(data) - sound) * 2 <= sound - len(data.decode("ascii", "ignore"))


class _Unpacked(io.RawIOBase):
    """A file's bytes, decompressed if they are gzip. What precedes a fault is given before it is raised."""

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
