"""Find the free-text words of a parsed query: those that expansion may touch."""

import copy
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from whoosh.qparser import syntax
from whoosh.query import NullQuery, Query, Term

from csm_whoosh.clauses import FreeTerm
from csm_whoosh.stop_words import SkippedWord

_ALTERNATIVES = (syntax.OrGroup, syntax.DisMaxGroup)


class FreeWord(NamedTuple):
    """One typed word in one field. Unspaced Japanese is one such word, of several tokens."""

    text: str
    fieldname: str
    boost: float
    start: int
    skipped: bool


class FreeText:
    """The free-text words of the named fields in a syntax tree, and how they are joined."""

    def __init__(self, tree: Any, parser: Any, fields: Collection[str]) -> None:
        self.fields = {name: parser.schema[name] for name in fields}
        self.words: list[FreeWord] = []
        self.excluded: list[str] = []
        """The texts under NOT."""
        self.any_word_suffices: bool = issubclass(parser.group, _ALTERNATIVES)
        query = self._copy(tree, parser.fieldname, 1.0, True).query(parser)
        self.query: Query = query.normalize() if query else NullQuery
        """The tree's query, with a `FreeTerm` for each term of the words."""

    def text(self) -> str:
        """The words as typed, once each though a multi-field parser repeats them."""
        return " ".join({word.start: word.text for word in self.words}.values())

    def _copy(self, node: Any, default_field: str, boost: float, widens: bool) -> Any:
        if type(node) in (syntax.WordNode, SkippedWord):
            if (name := node.fieldname or default_field) not in self.fields:
                return node
            skipped = isinstance(node, SkippedWord)
            self.words.append(FreeWord(node.text, name, boost * node.boost, node.startchar, skipped))
            return _FreeNode(node, widens)
        if isinstance(node, syntax.NotGroup):
            self.excluded += _texts(node)
            return node
        if isinstance(node, syntax.AndNotGroup):
            self.excluded += _texts(node[1])
            return syntax.AndNotGroup([self._copy(node[0], default_field, boost, widens), node[1]])
        if isinstance(node, _ALTERNATIVES):
            # `a OR NOT b` finds all that lacks b already. Any further hit would hold the excluded word.
            widens = widens and not any(isinstance(child, syntax.NotGroup) for child in node)
        elif not isinstance(node, syntax.AndGroup | syntax.AndMaybeGroup):
            return node
        before = len(self.words)
        group = syntax.OrGroup(boost=node.boost) if isinstance(node, syntax.OrGroup) else copy.copy(node)
        group.nodes = [self._copy(child, default_field, boost * node.boost, widens) for child in node]
        if isinstance(node, syntax.AndMaybeGroup) or (
            isinstance(node, syntax.AndGroup) and len({word.start for word in self.words[before:]}) > 1
        ):
            self.any_word_suffices = False
        return group


class _FreeNode(syntax.SyntaxNode):
    def __init__(self, node: Any, widens: bool) -> None:
        self._node = node
        self._widens = widens
        self.startchar, self.endchar = node.startchar, node.endchar

    def query(self, parser: Any) -> Query | None:
        typed = self._node.query(parser)
        return typed and typed.accept(self._freed)

    def _freed(self, query: Query) -> Query:
        if type(query) is not Term:
            return query
        free = FreeTerm(query.fieldname, query.text, query.boost)
        free.widens = self._widens
        return free


def _texts(node: Any) -> Iterator[str]:
    if isinstance(node, syntax.GroupNode):
        for child in node:
            yield from _texts(child)
    elif node.has_text:
        yield node.text
