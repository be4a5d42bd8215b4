"""A CSV file of every pair, to review in a spreadsheet."""

import codecs
import csv
import re
from collections.abc import Iterable
from typing import BinaryIO

from csm_web.exports.entries import Entry

_HEADINGS = ("term", "relation", "other", "score", "documents", "pinned")
# Spreadsheets run a formula, and turn 1e5 or 3-4 into a number or a date, even between quotes.
_NOT_TAKEN_AS_TEXT = re.compile(r"\s*[=+\-@＝＋－＠]|\d[\d.,/:eE+-]*$")


def export_csv(entries: Iterable[Entry], file: BinaryIO) -> int:
    """Write a row for each pair, the commonest terms first. Returns the number of terms."""
    useful = sorted((entry for entry in entries if entry.offers), key=lambda entry: -entry.documents)
    # Without a byte order mark, Excel reads UTF-8 as the local code page.
    rows = csv.writer(codecs.getwriter("utf-8-sig")(file), quoting=csv.QUOTE_NONNUMERIC)
    rows.writerow(_HEADINGS)
    for entry in useful:
        term = _as_text(entry.term)
        rows.writerows(
            (term, o.kind, _as_text(o.term), round(o.score, 4), o.documents, "yes" if o.pinned else "")
            for o in entry.offers
        )
    return len(useful)


def _as_text(term: str) -> str:
    return f"'{term}" if _NOT_TAKEN_AS_TEXT.match(term) else term
