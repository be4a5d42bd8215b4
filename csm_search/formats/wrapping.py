"""Undo line wrapping, which falls inside words in Japanese."""

import re
import unicodedata

_JAPANESE = "[\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\uff01-\uff9f\U00020000-\U0003ffff]"
_BREAK_IN_JAPANESE = re.compile(f"(?<={_JAPANESE})[ \t]*\n[ \t\n]*(?={_JAPANESE})")
BLANK_LINES = re.compile(r"\n\s*\n|\f")
_ITEM = re.compile(r"[\u3000・●○■□◆◇※•]|\s*([-*+]|\(?\d+[.)])\s")
_NARROWEST_WRAP = 30
_FULL_LINE = 0.7


def join_lines(text: str) -> str:
    """One line: a break leaves nothing between Japanese characters, and a space elsewhere."""
    if "\n" in text and not text.isascii():
        text = _BREAK_IN_JAPANESE.sub("", text)
    return " ".join(text.split())


def paragraphs(text: str) -> list[str]:
    """Cut plain text at blank lines, and join each full line to the next. Breaks after short lines stay."""
    found = []
    for run in BLANK_LINES.split(text):
        lines = [line.rstrip() for line in run.split("\n") if line.strip()]
        widths = [0, *map(_width, lines)]
        joined: list[list[str]] = []
        for at, line in enumerate(lines):
            # `widths[at]` is the line before. It is full if it is nearly as wide as its neighbours.
            full = at and widths[at] >= max(_NARROWEST_WRAP, _FULL_LINE * max(widths[at - 1 : at + 2]))
            if full and not _ITEM.match(line) and not lines[at - 1].endswith("。"):
                joined[-1].append(line)
            else:
                joined.append([line])
        if joined:
            found.append("\n".join(join_lines("\n".join(wrapped)) for wrapped in joined))
    return found


def _width(line: str) -> int:
    """Columns on a screen, near enough: a Japanese character takes three bytes and two columns."""
    composed = unicodedata.normalize("NFC", line)
    return (len(composed) + len(composed.encode(errors="replace"))) // 2
