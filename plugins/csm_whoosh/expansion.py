"""Ask a csm index what to add to a free text, and word that as each Whoosh field does."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from statistics import fmean
from typing import TYPE_CHECKING

from csm_search import Index, SearchSettings, analyze
from csm_whoosh.clauses import AddedClause, StandIns, StopWordClause, Wording
from csm_whoosh.free_text import FreeText

if TYPE_CHECKING:
    from csm_search import Change, ExpansionTerm, Interpretation

# Where every word must match, hits are few and close, and further terms cost more time than they add order.
_RERANKING_TERMS = 20
# A stop word that decides no hit still orders them a little: `turn off`. One in capitals counts in full.
_SKIPPED_WEIGHT = 0.2


@dataclass
class Expansion:
    clauses: list[AddedClause] = field(default_factory=list)
    stand_ins: StandIns = field(default_factory=dict)
    interpretation: Interpretation | None = None
    """None if the text was understood as it was typed."""
    meant: StandIns = field(default_factory=dict)
    """The stand-ins that the interpretation gives. Their hits rank as hits as typed do."""


def expansion(free: FreeText, index: Index, settings: SearchSettings) -> Expansion:
    understood, terms = index.interpret(free.text()), index.expand(free.text(), settings)
    if not free.any_word_suffices:
        terms = tuple(term for rank, term in enumerate(terms) if rank < _RERANKING_TERMS or term.stands_for)
    compounds = list(_compounds(understood.text))
    found = Expansion()
    for name in dict.fromkeys(word.fieldname for word in free.words if not word.skipped):
        one = _FieldExpansion(free, name, found)
        clauses = [*map(one.correct, understood.changes), *map(one.add, terms)]
        found.clauses += filter(None, [*clauses, *map(one.keep_together, compounds), *one.skipped()])
    found.interpretation = understood if found.meant else None
    return found


class _FieldExpansion:
    """Turns terms into clauses for one field, in that field's own analysis."""

    def __init__(self, free: FreeText, name: str, found: Expansion) -> None:
        self._words = [word for word in free.words if word.fieldname == name]
        self._field = free.fields[name]
        self._name = name
        self._found = found
        self._any_word_suffices = free.any_word_suffices
        self._boosts = {
            token: word.boost for word in self._words if not word.skipped for token in self._tokens(word.text)
        }
        # For each term of the text as understood, the typed terms that decide hits in its place.
        self._typed_as: dict[str, tuple[str, ...]] = {
            token: () for word in self._words if word.skipped for token in self._tokens(word.text)
        }
        self._typed_as.update((token, (token,)) for token in self._boosts)
        self._excluded = {Wording.of(text, self._field).words for text in free.excluded}

    def correct(self, change: Change) -> AddedClause | None:
        """What a word was understood as takes its place. What was typed still finds its own hits."""
        wording, own = Wording.of(change.term, self._field), self._typed(change.typed)
        if not (own and wording.words) or wording.words in self._excluded:
            return None
        clause = AddedClause(self._name, wording, self._boost(own))
        for token in wording.words:
            self._typed_as.setdefault(token, own)
        for token in own:
            for stand_ins in (self._found.meant, self._found.stand_ins):
                stand_ins.setdefault((self._name, token), []).append(clause)
        return clause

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
            self._found.stand_ins.setdefault((self._name, token), []).append(clause)
        return clause

    def keep_together(self, compound: str) -> AddedClause | None:
        """Whoosh looks for a typed compound's words anywhere. Prefer the hits that hold it whole."""
        wording, own = Wording.of(compound, self._field), self._typed(compound)
        return AddedClause(self._name, wording, len(own) * self._boost(own)) if len(own) > 1 else None

    def skipped(self) -> Iterator[AddedClause]:
        for word in self._words:
            if word.skipped and (wording := Wording.of(word.text, self._field)).words:
                weight = 1 if word.text.isupper() and len(word.text) > 1 else _SKIPPED_WEIGHT
                yield StopWordClause(self._name, wording, weight * word.boost)

    def _tokens(self, text: str) -> tuple[str, ...]:
        """The terms that the parser makes of a free text."""
        return Wording.of(text, self._field, removestops=True).words

    def _typed(self, text: str) -> tuple[str, ...]:
        """The typed terms behind a text, if all of it was typed for this field."""
        tokens = self._tokens(text)
        if not all(token in self._typed_as for token in tokens):
            return ()
        return tuple(dict.fromkeys(typed for token in tokens for typed in self._typed_as[token]))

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
