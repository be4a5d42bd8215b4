"""Cells that stay text in a spreadsheet."""

import re

_MONTH = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
# Even between quotes, a spreadsheet runs a formula, and turns 1e5, 3-4, SEPT2 or true into a value.
_NOT_TAKEN_AS_TEXT = re.compile(
    rf"\s*['=+\-@＝＋－＠]|(?:true|false)$|(?=.*\d)(?:[\d\Wet年月日時分秒]|[ap]m|(?:{_MONTH})[a-z]{{0,6}}+)++$",
    re.IGNORECASE,
)


def text_cell(text: str) -> str:
    """The text, after an apostrophe if a spreadsheet would take it for something else."""
    return f"'{text}" if _NOT_TAKEN_AS_TEXT.match(text) else text


def cell_text(cell: str) -> str:
    """Undo `text_cell`."""
    return cell[1:] if cell.startswith("'") and _NOT_TAKEN_AS_TEXT.match(cell[1:]) else cell
