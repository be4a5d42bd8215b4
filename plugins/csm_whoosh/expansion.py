"""Ask a csm index what to add to a free text, and word that as each Whoosh field does."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from statistics import fmean
from typing import TYPE_CHECKING

from csm_search import Index, SearchSettings, analyze
from csm_whoosh.clauses import AddedClause, StandIns, Wording
from csm_whoosh.free_text import FreeText

if TYPE_CHECKING:
    from csm_search import ExpansionTerm

# Where every word must match, hits are few and close, and further terms cost more time than they add order.
_RERANKING_TERMS = 20
# A stop word that decides no hit still orders them a little: `turn off`. One in capitals counts in full.
_SKIPPED_WEIGHT = 0.2


@dataclass(frozen=True)
class Expansion:
    clauses: tuple[AddedClause, ...] = ()
    stand_ins: StandIns = field(default_factory=dict)


def expansion(free: FreeText, index: Index, settings: SearchSettings) -> Expansion:
    text = free.text()
    terms = index.expand(text, settings)
    if not free.any_word_suffices:
        terms = tuple(term for rank, term in enumerate(terms) if rank < _RERANKING_TERMS or term.stands_for)
    compounds = list(_compounds(text))
    clauses: list[AddedClause] = []
    stand_ins: StandIns = {}
    for name in dict.fromkeys(word.fieldname for word in free.words if not word.skipped):
        one = _FieldExpansion(free, name, stand_ins)
        clauses += filter(None, [*map(one.add, terms), *map(one.keep_together, compounds), *one.skipped()])
    return Expansion(tuple(clauses), stand_ins)


class _FieldExpansion:
    """Turns terms into clauses for one field, in that field's own analysis."""

    def __init__(self, free: FreeText, name: str, stand_ins: StandIns) -> None:
        self._words = [word for word in free.words if word.fieldname == name]
        self._field = free.fields[name]
        self._name = name
        self._stand_ins = stand_ins
        self._any_word_suffices = free.any_word_suffices
        self._boosts = {
            token: word.boost for word in self._words if not word.skipped for token in self._tokens(word.text)
        }
        self._skipped = {token for word in self._words if word.skipped for token in self._tokens(word.text)}
        self._excluded = {Wording.of(text, self._field).words for text in free.excluded}

    def add(self, term: ExpansionTerm) -> AddedClause | None:
        """The term's clause, which is also noted with the words that it may stand in for."""
        wording = Wording.of(term.term, self._field)
        if not (self._boosts and wording.words) or wording.words in self._excluded:
            return None
        if term.typed:
            own = self._typed(term.term)
            return AddedClause(self._name, wording, term.weight * self._boost(own)) if own else None
        own = self._typed(term.stands_for) if term.stands_for else ()
        clause = AddedClause(self._name, wording, term.weight * self._boost(own), term)
        for token in self._boosts if self._any_word_suffices else own:
            self._stand_ins.setdefault((self._name, token), []).append(clause)
        return clause

    def keep_together(self, compound: str) -> AddedClause | None:
        """Whoosh looks for a typed compound's words anywhere. Prefer the hits that hold it whole."""
        if len(own := self._typed(compound)) < 2:
            return None
        return AddedClause(self._name, Wording.of(compound, self._field), len(own) * self._boost(own))

    def skipped(self) -> Iterator[AddedClause]:
        for word in self._words:
            if word.skipped and (wording := Wording.of(word.text, self._field)).words:
                weight = 1 if word.text.isupper() and len(word.text) > 1 else _SKIPPED_WEIGHT
                yield AddedClause(self._name, wording, weight * word.boost)

    def _tokens(self, text: str) -> tuple[str, ...]:
        """The terms that the parser makes of a free text."""
        return Wording.of(text, self._field, removestops=True).words

    def _typed(self, text: str) -> tuple[str, ...]:
        """The terms of a text that decide hits, if all of its terms were typed for this field."""
        tokens = [
            token for token in self._tokens(text) if token in self._boosts or token not in self._skipped
        ]
        return tuple(tokens) if all(token in self._boosts for token in tokens) else ()

    def _boost(self, typed: tuple[str, ...]) -> float:
        return fmean(self._boosts[token] for token in typed or self._boosts)


def _compounds(text: str) -> Iterator[str]:
    """The runs of two or more nouns with nothing between them."""
    runs: list[list[int]] = []
    for token in analyze(text):
        if token.candidate and runs and runs[-1][-1] == token.start:
            runs[-1].append(token.end)
        elif token.candidate:
            runs.append([token.start, token.end])
    return (text[run[0] : run[-1]] for run in runs if len(run) > 2)
