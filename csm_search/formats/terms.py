"""A user's term list: one term a line."""

import csv
from pathlib import Path

from csm_search.errors import InputError
from csm_search.formats.decoding import read_text
from csm_search.formats.names import format_of

MAX_TERM_LIST_BYTES = 20_000_000


def read_terms(path: Path) -> tuple[str, ...]:
    """The distinct terms in order. Blank lines, `# comments` and columns after the first are dropped."""
    lines = read_text(path, MAX_TERM_LIST_BYTES).split("\n")
    if format_of(path.name) == "csv":
        try:
            lines = [row[0] for row in csv.reader(lines) if row]
        except csv.Error as error:
            raise InputError(f"{path}: {error}") from error
    terms = (" ".join(line.strip().partition("\t")[0].split()) for line in lines)
    return tuple(dict.fromkeys(term for term in terms if term and term.partition(" ")[0] != "#"))
