"""The leaves that expansion adds to a query. They hold analysed words, so no term is ever read as syntax."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from whoosh.query import Query

if TYPE_CHECKING:
    from csm_search import ExpansionTerm


class Wording(NamedTuple):
    """A text as one field indexes it."""

    words: tuple[str, ...]
    offsets: tuple[int, ...]
    """Each word's position, counted from the first."""

    @classmethod
    def of(cls, text: str, field: Any) -> Self:
        tokens = field.tokenize(text, mode="query", positions=True)
        found = [(token.text, getattr(token, "pos", 0)) for token in tokens]
        return cls(tuple(word for word, _ in found), tuple(position - found[0][1] for _, position in found))


@dataclass(unsafe_hash=True)
class AddedClause(Query):
    """A word, or a compound's words side by side, that adds to the score of the hits that hold it."""

    fieldname: str
    wording: Wording
    boost: float
    term: ExpansionTerm | None = None
    """None where the clause only gives more weight to something typed."""

    def __str__(self) -> str:
        return f'{self.fieldname}:"{" ".join(self.wording.words)}"^{self.boost:.3g}'

    def has_terms(self) -> bool:
        return True

    def terms(self, phrases: bool = False) -> Iterator[tuple[str, str]]:
        return ((self.fieldname, word) for word in self.wording.words)


@dataclass
class StandIns(Query):
    """Matches where any of the clauses does, and scores nothing."""

    fieldname: str
    clauses: tuple[AddedClause, ...]
    boost: float = 1.0

    # Whoosh hashes and copies subqueries many times over while it normalises.
    def __hash__(self) -> int:
        return hash((self.fieldname, self.clauses[0].wording))

    def __deepcopy__(self, memo: object) -> Self:
        return self
