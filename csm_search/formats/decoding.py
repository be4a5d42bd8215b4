"""Bytes to text with `\\n` line ends. chardet names the encoding."""

import codecs
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, TextIO

from csm_search.errors import InputError
from csm_search.formats.refusals import UnreadableError, problem_of
from csm_search.formats.unpacking import read_bytes, unpacked

MAX_RECORD_CHARACTERS = 32_000_000
TOO_LONG = f"the record is longer than {MAX_RECORD_CHARACTERS:,} characters"
NOT_TEXT = "not valid text in the file's encoding. Save it as UTF-8"

# Stands for undecodable bytes, so that one bad line does not stop a stream. No decoder yields it.
DAMAGE = "\udfff"
codecs.register_error("csm_damage", lambda error: (DAMAGE, getattr(error, "end", 0)))

# EUC-JIS-2004 is EUC-JP with the ① and ㈱ that Windows puts in it.
_USUAL = (
    "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be cp932 euc_jis_2004 iso2022_jp_2 iso2022_jp_ext cp1252"
)
_DECLARATION = re.compile(rb"<meta[^<>]+charset|<\?xml[^<>]+encoding", re.IGNORECASE)
# Shortened by pairs of bytes, which keeps UTF-16 in step.
_ASCII_RUN = re.compile(rb"([ -~\s]{4})(?:[ -~\s]{2})++")
# With fewer non-ASCII characters, one encoding often passes for another.
_ENOUGH_CHARACTERS = 8
_NULS = re.compile(r"\0.\0.\0")  # binary data


@dataclass(frozen=True)
class Text:
    """A stream with `\\n` line ends. Reading may raise `UnreadableError`."""

    stream: TextIO
    head: str
    """The first few lines, to tell one layout from another."""

    @classmethod
    def of(cls, given: BinaryIO | str) -> "Text":
        if isinstance(given, str):
            return cls(io.StringIO(given), given[:4096])
        buffer = unpacked(given)
        encoding = _encoding(sample := buffer.peek())
        if _NULS.search(head := sample[:4096].decode(encoding, "ignore")):
            raise UnreadableError(NOT_TEXT)
        return cls(io.TextIOWrapper(buffer, encoding, "csm_damage"), head)

    def lines(self) -> Iterator[str]:
        """Each line with its end. A line past the limit is cut to just over it."""
        readline = self.stream.readline
        while line := readline(MAX_RECORD_CHARACTERS + 1):
            rest = line
            while len(rest) > MAX_RECORD_CHARACTERS and rest[-1] != "\n":
                rest = readline(MAX_RECORD_CHARACTERS + 1)
            yield line


def read_text(path: Path, limit: int, *, cautious: bool = False) -> str:
    """The text of a file that is of no use unless it is whole."""
    try:
        with path.open("rb") as file:
            return decode(read_bytes(file, limit), cautious=cautious)
    except (OSError, UnreadableError) as error:
        raise InputError(str(problem_of(str(path), error))) from error


def decode(data: bytes, *, html: bool = False, cautious: bool = False) -> str:
    """A whole file's text. Damage raises `UnreadableError`, and if `cautious`, so does a doubtful guess."""
    encoding = _encoding(data, html=html)
    text = data.decode(encoding, "csm_damage").replace("\r\n", "\n").replace("\r", "\n")
    evidence = list(re.finditer(r"[^\0-\x7f]", text)) if cautious and not encoding.startswith("utf") else []
    if 0 < len(evidence) < _ENOUGH_CHARACTERS:
        cause = "too little text to tell the file's encoding by. Save it as UTF-8"
        raise UnreadableError(cause, text.count("\n", 0, evidence[0].start()) + 1)
    if fault := re.search(DAMAGE, text) or _NULS.search(text):
        raise UnreadableError(NOT_TEXT, text.count("\n", 0, fault.start()) + 1)
    return text.removeprefix("\ufeff")


def _encoding(data: bytes, *, html: bool = False) -> str:
    """UTF-8 if it fits; else the one that an HTML page declares, or the likeliest of the usual ones."""
    if _is_nearly_utf8(data):
        return "utf-8-sig"
    from chardet import detect

    declared = html and _DECLARATION.search(data, 0, 4096)
    name = detect(
        # Long runs of ASCII say nothing of the encoding, and make a little EUC-JP pass for Western text.
        data if declared else _ASCII_RUN.sub(rb"\1", data),
        include_encodings=None if declared else _USUAL.split(),
        no_match_encoding=None,
        prefer_superset=True,
        compat_names=False,
    )["encoding"]
    # Pages that say Shift_JIS mean Windows' form of it.
    return "cp932" if name and name.startswith("shift_jis") else name or "utf-8-sig"


def _is_nearly_utf8(data: bytes) -> bool:
    """Whether valid multibyte characters outweigh the bad bytes, for which chardet would garble them all."""
    if b"\0" in data or b"\x1b$" in data:  # UTF-16 and ISO-2022-JP can be valid UTF-8 too.
        return False
    sound = len(data.decode("utf-8", "ignore").encode())
    return (len(data) - sound) * 2 <= sound - len(data.decode("ascii", "ignore"))


def fault_of(record: str) -> str:
    """Why a record of a stream cannot be read, or an empty string."""
    return TOO_LONG if len(record) > MAX_RECORD_CHARACTERS else NOT_TEXT if DAMAGE in record else ""
