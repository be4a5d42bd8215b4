"""What an index was given, as against what it derived. A new data file is built from this alone."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from csm_search.documents import Document


class HeldSource(NamedTuple):
    name: str
    fingerprint: str
    gone: int
    given: int
    documents: Iterator[Document]


@dataclass(frozen=True)
class Contents:
    documents: int
    """How many the sources hold."""
    sources: list[HeldSource]
    term_list: tuple[str, ...]
    rules: list[tuple[Any, str, str | None]]
    """Each rule's action and terms, as typed."""
    glossaries: Iterable[tuple[bytes, list[tuple[str, str]]]]
    """Each glossary's key, since its name is not stored, and its headwords with their texts."""
    values: dict[bytes, bytes]
    """Notes, trained models and every other named value, by key and still packed."""
