"""What goes into an index: documents, and the sources that they come from."""

import datetime
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, field

from csm_search.errors import InputError

MAX_ID_CHARACTERS = 2_000
MAX_DOCUMENT_CHARACTERS = 20_000_000
MAX_FIELD_VALUES = 10_000
MAX_FIELD_CHARACTERS = 2_000

Fields = Mapping[str, str | Sequence[str]]
"""Keywords by the name of their field: one value, or a list of them."""


@dataclass(frozen=True, slots=True)
class Document:
    """One unit of co-occurrence: an article, a record, or a section of a long page."""

    id: str
    text: str
    title: str = ""
    url: str = ""
    descriptions: tuple[tuple[str, str], ...] = ()
    """(headword, description) pairs that the markup shows, as in a definition list or under a heading."""
    fields: Fields = field(default_factory=dict, hash=False)
    """What `where` filters by, such as a section or tags."""
    date: datetime.date | None = None
    """What `since` and `until` filter by."""

    def __post_init__(self) -> None:
        for name in ("id", "text", "title", "url"):
            if not isinstance(value := getattr(self, name), str):
                raise InputError(f"a document's {name} must be a string, not {type(value).__name__}")
        if not 0 < len(self.id) <= MAX_ID_CHARACTERS:
            raise InputError(f"a document's id must have 1 to {MAX_ID_CHARACTERS:,} characters")
        if len(self.title) + len(self.text) > MAX_DOCUMENT_CHARACTERS:
            raise InputError(f"document {self.id!r} is longer than {MAX_DOCUMENT_CHARACTERS:,} characters")
        if self.descriptions != ():
            object.__setattr__(self, "descriptions", tuple((word, text) for word, text in self.descriptions))
            if not all(isinstance(part, str) for pair in self.descriptions for part in pair):
                raise InputError(f"the descriptions of document {self.id!r} must be pairs of strings")
        object.__setattr__(self, "fields", checked_fields(self.fields, f"the fields of document {self.id!r}"))
        object.__setattr__(self, "date", checked_date(self.date, f"the date of document {self.id!r}"))


def checked_strings(values: Iterable[str], what: str) -> list[str]:
    given = list(values)
    if isinstance(values, str) or not all(isinstance(value, str) for value in given):
        raise InputError(f"{what} must be a list of strings")
    return given


def checked_fields(fields: object, what: str) -> dict[str, str | list[str]]:
    """A copy of some `Fields`, in order of name. `what` names them in an error."""
    if not isinstance(fields, Mapping):
        raise InputError(f"{what} must be a dict, not {type(fields).__name__}")
    for name, given in fields.items():
        values = given if isinstance(given, list | tuple | Set) else [given]
        if not name or not all(isinstance(text, str) for text in (name, *values)):
            raise InputError(f"{what} must map names to strings or lists of strings, and {name!r} does not")
        if len(values) > MAX_FIELD_VALUES or max(map(len, (name, *values))) > MAX_FIELD_CHARACTERS:
            raise InputError(
                f"{what} may each have {MAX_FIELD_VALUES:,} values of {MAX_FIELD_CHARACTERS:,} characters, "
                f"and {name[:40]!r} has more"
            )
    return {
        name: given if isinstance(given, str) else sorted(given) if isinstance(given, Set) else list(given)
        for name, given in sorted(fields.items())
    }


def checked_date(date: object, what: str) -> datetime.date | None:
    """The day of a date, a time or an ISO 8601 string. `what` names it in an error."""
    if isinstance(date, str):
        with suppress(ValueError):
            date = datetime.datetime.fromisoformat(date)
    if isinstance(date, datetime.datetime):
        return date.date()
    if date is None or isinstance(date, datetime.date):
        return date
    raise InputError(f"{what} must be a date such as 2024-03-05, not {date!r}")


@dataclass(frozen=True, slots=True)
class Problem:
    """A file, or a place in one, that could not be read."""

    source: str
    cause: str
    line: int | None = None

    def __str__(self) -> str:
        place = self.source if self.line is None else f"{self.source}, line {self.line}"
        return f"{place}: {self.cause}"


@dataclass(frozen=True, slots=True)
class Source:
    """A named origin of documents, usually a file.

    The fingerprint commits with the source's last document. A source that yields a `Problem` keeps no
    fingerprint and is not pruned: it is read again next time, and a damaged file never costs documents.
    """

    name: str
    documents: Iterable[Document | Problem]
    fingerprint: str = ""
    prune: bool = False
    """Whether to remove the documents that this source gave before and gives no longer."""
    yields_to: Callable[[str], bool] | None = None
    """Given another source's name, whether that one keeps the ids that it holds and this one gives too."""


@dataclass(frozen=True, slots=True)
class SourceState:
    """What the index remembers of a source."""

    fingerprint: str
    """Empty when the source has to be read again."""
    documents: int
    gone: int
    """How many of those documents the source no longer gives."""
    shadowed: int
    """How many of its records are replaced by another source's."""


@dataclass(frozen=True, slots=True)
class Takeover:
    """Records of one source that replaced records with the same ids from another."""

    source: str
    previous: str
    documents: int
    example: str


@dataclass(frozen=True, slots=True)
class Changes:
    """What a write did, in documents."""

    added: int = 0
    updated: int = 0
    unchanged: int = 0
    removed: int = 0
    gone: int = 0
    """Documents that their source no longer gives, and that were kept."""
    takeovers: tuple[Takeover, ...] = ()
    problems: tuple[Problem, ...] = ()
