"""Pick named fields from a record, whatever their letter case."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from csm_search.documents import Problem
from csm_search.formats.settings import fold


@dataclass(frozen=True, slots=True)
class Field:
    """A field to read, under the first of its names that the record has. `a.b` is `b` inside `a`."""

    names: tuple[str, ...]
    required: bool = True


class Record(NamedTuple):
    line: int | None
    values: list[str]
    """One for each field asked for; empty for a null or an absent optional field."""
    whole: Mapping[str, object] = {}
    """All that the record has, by the names in its file."""


@dataclass(frozen=True, slots=True)
class MissingField(Problem):
    """A record or header without a required field: perhaps a file of some other kind of data."""


def missing(field: Field, present: Iterable[str], source: str, line: int | None) -> MissingField:
    found = ", ".join(name[:40] for name in list(present)[:12]) or "none"
    return MissingField(source, f"no field {' or '.join(map(repr, field.names))} (found: {found})", line)


def pick(record: object, fields: Sequence[Field], source: str, line: int | None) -> Record | Problem:
    """The record's values as text. A list is a run of paragraphs."""
    if not isinstance(record, dict):
        return MissingField(source, "the record is not an object with named fields", line)
    values = []
    for field in fields:
        value = record.get(field.names[0])
        if type(value) is not str:
            found = [value for name in field.names for value in find(record, name)]
            if not found and field.required:
                return missing(field, record, source, line)
            value = next((value for value in found if value is not None), "")
            parts = value if isinstance(value, list | tuple) else [value]
            if any(isinstance(part, dict | list | bool | bytes) for part in parts):
                return Problem(source, f"the field {field.names[0]!r} does not hold text", line)
            value = "\n\n".join(str(part) for part in parts if part is not None)
        values.append(value)
    return Record(line, values, record)


def find(record: Mapping[str, object], name: str) -> list[object]:
    """The values under a name in any letter case."""
    wanted = fold(name)
    if found := [value for key, value in record.items() if fold(key) == wanted]:
        return found
    outer, dot, inner = name.partition(".")
    parents = find(record, outer) if dot else []
    return [value for parent in parents if isinstance(parent, dict) for value in find(parent, inner)]
