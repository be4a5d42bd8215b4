"""A table of results, as Markdown or CSV."""

import csv
import io
import re
from dataclasses import dataclass

from csm_search.formats.lists.cells import text_cell

Cell = str | int | float | None


@dataclass(frozen=True, slots=True)
class Table:
    headings: tuple[str, ...]
    formats: tuple[str, ...]
    """How each column is rounded for reading, as for `format`."""
    rows: tuple[tuple[Cell, ...], ...]

    def rounded(self) -> list[list[str]]:
        return [
            ["" if cell is None else format(cell, spec) for cell, spec in zip(row, self.formats, strict=True)]
            for row in self.rows
        ]

    def markdown(self) -> str:
        lines = [[_markdown_text(cell) for cell in row] for row in (self.headings, *self.rounded())]
        lines.insert(1, ["--:" if spec else "---" for spec in self.formats])
        return "".join(f"| {' | '.join(line)} |\n" for line in lines)

    def csv(self) -> str:
        """With the figures in full."""
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(
            [text_cell(cell) if isinstance(cell, str) else cell for cell in row]
            for row in (self.headings, *self.rows)
        )
        return text.getvalue()


def _markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&]", r"\\\g<0>", re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text))
