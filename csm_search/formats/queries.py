"""Visitors' queries: one a line, or the first column of a table."""

import re
from pathlib import Path

from csm_search.formats.fields import fold
from csm_search.formats.terms import read_terms

_HEADER = re.compile("(top |search )?(quer(y|ies)|terms?)|(上位の|検索)?(クエリ|語句?|キーワード)")


def read_queries(path: Path) -> tuple[str, ...]:
    queries = read_terms(path)
    return queries[1:] if queries and _HEADER.fullmatch(fold(queries[0])) else queries
