"""Lists of terms or of queries: one a line, or the first column of a table."""

import re
from pathlib import Path

from csm_search.formats.decoding import read_text
from csm_search.formats.options import format_of
from csm_search.formats.records.tables import cells, filled_cells
from csm_search.formats.settings import fold

MAX_TERM_LIST_BYTES = 20_000_000

_DECLARED = re.compile(r'"?sep=(.)"?')
_HEADER = re.compile(
    r"(?:term|headword)s?|用語|語句|見出し語|(?P<common>(?:word|keyword|name)s?|単語|キーワード)"
)
_QUERIES_HEADER = re.compile("(top |search )?(quer(y|ies)|terms?)|(上位の|検索)?(クエリ|語句?|キーワード)")
_MAX_ROWS_ABOVE = 5


def read_terms(path: Path) -> tuple[str, ...]:
    """The distinct terms in order. Blank lines, `# comments`, a title and a header are dropped."""
    stripped = map(str.strip, read_text(path, MAX_TERM_LIST_BYTES).split("\n"))
    lines = [line for line in stripped if line and line.partition(" ")[0] != "#"]
    table = format_of(path.name) in ("csv", "tsv")
    if declared := lines and _DECLARED.match(lines[0]):
        separator, lines = declared[1], lines[1:]
    else:
        usual = "," if format_of(path.name) == "csv" else "\t"
        separators = "\t;," if table else "\t;"
        cut = {separator: sum(len(cells(line, separator)) > 1 for line in lines) for separator in separators}
        separator = next((separator for separator in separators if cut[separator] * 2 >= len(lines)), usual)
    rows = [row for line in lines if (row := filled_cells(line, separator)) and row[0]]
    terms = (" ".join(row[0].split()) for row in rows[_first_term(rows, table) :])
    return tuple(dict.fromkeys(terms))


def _first_term(rows: list[list[str]], table: bool) -> int:
    """The row below a header; or else below a title, which stands alone above rows of several cells."""
    for at, row in enumerate(rows[:_MAX_ROWS_ABOVE]):
        header = _HEADER.fullmatch(fold(row[0]))
        # Alone below another row, a common word is more likely one of the terms.
        if header and (len(row) > 1 or (table and not (at and header["common"]))):
            return at + 1
    return int(len(rows) > 2 and len(rows[0]) == 1 and all(len(row) > 1 for row in rows[1:]))


def read_queries(path: Path) -> tuple[str, ...]:
    """Visitors' queries, as a list or as a search console exports them."""
    queries = read_terms(path)
    return queries[1:] if queries and _QUERIES_HEADER.fullmatch(fold(queries[0])) else queries
