"""The parser plugin: ask the index for terms, and attach them to the parsed query."""

from __future__ import annotations

import logging
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from statistics import fmean
from typing import TYPE_CHECKING, Any

from whoosh.qparser import Plugin, syntax
from whoosh.query import Query

from csm_search import Index, InputError, SearchSettings, analyze
from csm_whoosh.clauses import AddedClause, Wording
from csm_whoosh.free_text import FreeText, FreeWord
from csm_whoosh.query import ExpandedQuery

if TYPE_CHECKING:
    from csm_search import ExpansionTerm

_log = logging.getLogger("csm_whoosh")

# Whoosh's own filters end at 600. Before that, wildcards and NOT are not yet recognisable.
_PRIORITY = 700
# Where every word must match, hits are few and close, and further terms cost more time than they add order.
_RERANKING_TERMS = 20


class ExpansionPlugin(Plugin):
    """Expands the free-text words of the named fields: `parser.add_plugin(ExpansionPlugin(index, ["body"]))`.

    A path in place of an `Index` is opened on first use. If expansion fails, the cause is logged and the
    query runs as typed.
    """

    def __init__(
        self,
        index: Index | str | os.PathLike[str],
        fields: Iterable[str],
        *,
        settings: SearchSettings | str = "default",
    ) -> None:
        self._given = index
        self.fields = (fields,) if isinstance(fields, str) else tuple(fields)
        self.settings = SearchSettings.of(settings)

    @cached_property
    def index(self) -> Index:
        return Index(self._given) if isinstance(self._given, str | os.PathLike) else self._given

    def filters(self, parser: Any) -> list[tuple[Callable[[Any, Any], Any], int]]:
        return [(lambda _, tree: _ExpandingGroup([tree], expand=self._expand), _PRIORITY)]

    def _expand(self, typed: Query, tree: Any, parser: Any) -> Query:
        if unknown := [name for name in self.fields if name not in (parser.schema or ())]:
            raise InputError(f"the parser's schema has no field {unknown[0]!r}")
        free = FreeText(tree, parser, self.fields)
        if not free.words:
            return typed
        text = free.text()
        terms = self.index.expand(text, self.settings)
        if not free.any_word_suffices:
            terms = tuple(t for rank, t in enumerate(terms) if rank < _RERANKING_TERMS or t.stands_for)
        compounds = list(_compounds(text))
        clauses: list[AddedClause] = []
        for name in self.fields:
            if words := [word for word in free.words if word.fieldname == name and word.tokens]:
                field = _FieldExpansion(words, parser.schema[name], free)
                clauses += filter(None, [*map(field.add, terms), *map(field.keep_together, compounds)])
        if not clauses:
            return typed
        return ExpandedQuery(typed, free.tree.query(parser), tuple(clauses), self.settings.typed_first)


class _ExpandingGroup(syntax.GroupNode):
    """The root of the syntax tree. Its one child is the tree as Whoosh parsed it."""

    def query(self, parser: Any) -> Query | None:
        typed = self[0].query(parser)
        try:
            return typed and self.kwargs["expand"](typed, self[0], parser)
        except Exception as error:  # A damaged index can fail in any way, and the site's search must go on.
            _log.warning("searching without expansion: %s: %s", type(error).__name__, error)
            return typed


class _FieldExpansion:
    """Turns terms into clauses for one field, in that field's own analysis."""

    def __init__(self, words: Sequence[FreeWord], field: Any, free: FreeText) -> None:
        self._words = words
        self._field = field
        self._name = words[0].fieldname
        self._any_word_suffices = free.any_word_suffices
        self._boosts = {token: word.boost for word in words for token in word.tokens}
        self._mean_boost = fmean(word.boost for word in words)
        self._excluded = {Wording.of(text, field).words for text in free.excluded}

    def add(self, term: ExpansionTerm) -> AddedClause | None:
        """The term's clause, which is also noted with the words that it may stand in for."""
        wording = Wording.of(term.term, self._field)
        if not wording.words or wording.words in self._excluded:
            return None
        if term.typed:
            own = self._typed(wording)
            return AddedClause(self._name, wording, term.weight * self._boost(own)) if own else None
        own = self._typed(Wording.of(term.stands_for, self._field)) if term.stands_for else ()
        clause = AddedClause(self._name, wording, term.weight * self._boost(own), term)
        for word in self._words:
            for token, stand_ins in word.stand_ins.items():
                if self._any_word_suffices or token in own:
                    stand_ins.append(clause)
        return clause

    def keep_together(self, compound: str) -> AddedClause | None:
        """Whoosh looks for a typed compound's words anywhere. Prefer the hits that hold it whole."""
        wording = Wording.of(compound, self._field)
        own = self._typed(wording)
        return AddedClause(self._name, wording, len(own) * self._boost(own)) if len(own) > 1 else None

    def _typed(self, wording: Wording) -> tuple[str, ...]:
        """The words, if all of them were typed for this field."""
        return wording.words if all(word in self._boosts for word in wording.words) else ()

    def _boost(self, typed: tuple[str, ...]) -> float:
        return fmean(self._boosts[word] for word in typed) if typed else self._mean_boost


def _compounds(text: str) -> Iterator[str]:
    """The runs of two or more nouns with nothing between them."""
    runs: list[list[int]] = []
    for token in analyze(text):
        if token.candidate and runs and runs[-1][-1] == token.start:
            runs[-1].append(token.end)
        elif token.candidate:
            runs.append([token.start, token.end])
    return (text[run[0] : run[-1]] for run in runs if len(run) > 2)
