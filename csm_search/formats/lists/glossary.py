"""Glossaries: records with a `headword` and the `text` that describes it."""

from collections.abc import Iterator
from pathlib import Path

from csm_search.documents import Problem
from csm_search.formats.records.fields import Field
from csm_search.formats.records.streaming import read_record_file


def read_glossary(
    path: Path, headword_field: str = "headword", text_field: str = "text"
) -> Iterator[tuple[str, str] | Problem]:
    """Yield (headword, description) for each record of a JSON, JSON Lines, CSV or TSV file."""
    for record in read_record_file(path, [Field((headword_field,)), Field((text_field,))]):
        if isinstance(record, Problem):
            yield record
            continue
        headword, text = (value.strip() for value in record.values)
        if headword and text:
            yield headword, text
        else:
            yield Problem(
                str(path), f"the {text_field if headword else headword_field} is empty", record.line
            )
