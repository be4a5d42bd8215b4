"""The leaves of an expanded query. They hold analysed words, so no term is ever read as syntax."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from whoosh.query import Query, Term

if TYPE_CHECKING:
    from csm_search import ExpansionTerm


class Wording(NamedTuple):
    """A text as one field indexes it."""

    words: tuple[str, ...]
    offsets: tuple[int, ...]
    """Each word's position, counted from the first."""

    @classmethod
    def of(cls, text: str, field: Any, **options: Any) -> Self:
        tokens = field.tokenize(text, mode="query", positions=True, **options)
        found = [(token.text, getattr(token, "pos", 0)) for token in tokens]
        return cls(tuple(word for word, _ in found), tuple(position - found[0][1] for _, position in found))


@dataclass(unsafe_hash=True)
class AddedClause(Query):
    """A word, or a compound's words side by side, that adds to the score of the hits that hold it."""

    fieldname: str
    wording: Wording
    boost: float
    term: ExpansionTerm | None = None
    """None where the clause is something typed, or what that was understood as."""

    def __str__(self) -> str:
        return f'{self.fieldname}:"{" ".join(self.wording.words)}"^{self.boost:.3g}'

    def has_terms(self) -> bool:
        return True

    def terms(self, phrases: bool = False) -> Iterator[tuple[str, str]]:
        return ((self.fieldname, word) for word in self.wording.words)


class StopWordClause(AddedClause):
    """It lists no terms, so that Whoosh's highlighter does not mark every `the`."""

    def terms(self, phrases: bool = False) -> Iterator[tuple[str, str]]:
        return iter(())


class FreeTerm(Term):
    """A term of the free text, not of a constraint. If it `widens`, added terms may stand in for it."""

    widens = True


StandIns = dict[tuple[str, str], list[AddedClause]]
"""By the field and text of a `FreeTerm`, the clauses that may take its place."""
