"""What goes into an index: documents, and the sources that they come from."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from csm_search.errors import InputError

MAX_ID_CHARACTERS = 2_000
MAX_DOCUMENT_CHARACTERS = 20_000_000


@dataclass(frozen=True, slots=True)
class Document:
    """One unit of co-occurrence: an article, a record, or a section of a long page."""

    id: str
    text: str
    title: str = ""
    url: str = ""
    descriptions: tuple[tuple[str, str], ...] = ()
    """(headword, description) pairs that the markup shows, as in a definition list or under a heading."""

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
