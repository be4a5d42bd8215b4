"""Files of labelled pairs: `first`, `second` and `relation`, in that order if there is no header."""

from pathlib import Path

from csm_search.documents import Problem
from csm_search.errors import InputError
from csm_search.formats.records.fields import Field, MissingField
from csm_search.formats.records.streaming import read_record_file
from csm_search.hierarchy.verdicts import SIGNS


def read_pairs(path: Path) -> list[tuple[str, str, str]]:
    """Every row, or an error for the first bad one: a model fitted to part of a file would mislead."""
    records = list(read_record_file(path, [Field(("first",)), Field(("second",)), Field(("relation",))]))
    if records and isinstance(records[0], MissingField):
        bare = list(read_record_file(path, [Field((column,)) for column in "123"]))
        if bare and not isinstance(bare[0], Problem) and bare[0].values[2].casefold() in SIGNS:
            records = bare
    rows = []
    for record in records:
        if isinstance(record, Problem):
            raise InputError(str(record))
        first, second, relation = (value.strip() for value in record.values)
        if not first or not second:
            raise InputError(str(Problem(str(path), "a term is empty", record.line)))
        if relation.casefold() not in SIGNS:
            cause = f"the relation is {relation[:40]!r}, not one of {', '.join(SIGNS)}"
            raise InputError(str(Problem(str(path), cause, record.line)))
        rows.append((first, second, relation))
    return rows
