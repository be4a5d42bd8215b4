"""A CSV file of every pair, to review in a spreadsheet."""

import codecs
import csv
from collections.abc import Iterable
from typing import BinaryIO

from csm_search import text_cell
from csm_web.exports.entries import Entry

_HEADINGS = ("term", "relation", "other", "score", "documents", "pinned")


def export_csv(entries: Iterable[Entry], file: BinaryIO) -> int:
    """Write a row for each pair, the commonest terms first. Returns the number of terms."""
    useful = sorted((entry for entry in entries if entry.offers), key=lambda entry: -entry.documents)
    # Without a byte order mark, Excel reads UTF-8 as the local code page.
    rows = csv.writer(codecs.getwriter("utf-8-sig")(file), quoting=csv.QUOTE_NONNUMERIC)
    rows.writerow(_HEADINGS)
    for entry in useful:
        term = text_cell(entry.term)
        rows.writerows(
            (term, o.kind, text_cell(o.term), round(o.score, 4), o.documents, "yes" if o.pinned else "")
            for o in entry.offers
        )
    return len(useful)
