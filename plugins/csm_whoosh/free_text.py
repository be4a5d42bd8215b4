"""Find the free-text words of a parsed query: those that expansion may touch."""

import copy
from collections.abc import Collection, Iterator
from typing import Any

from whoosh.qparser import syntax
from whoosh.query import Or, Query

from csm_whoosh.clauses import AddedClause, StandIns, Wording

_ALTERNATIVES = (syntax.OrGroup, syntax.DisMaxGroup)


class FreeWord(syntax.SyntaxNode):
    """One typed word in one field. Unspaced Japanese is one such word, of several tokens."""

    def __init__(self, node: Any, fieldname: str, parser: Any, boost: float, widens: bool) -> None:
        self.text: str = node.text
        self.fieldname = fieldname
        self.boost = boost
        self.widens = widens
        self.startchar, self.endchar = node.startchar, node.endchar
        self.tokens = Wording.of(node.text, parser.schema[fieldname]).words
        self.stand_ins: dict[str, list[AddedClause]] = {token: [] for token in self.tokens}
        self._node = node

    def query(self, parser: Any) -> Query | None:
        typed = self._node.query(parser)
        return typed.accept(self._widened) if typed and self.widens else typed

    def _widened(self, query: Query) -> Query:
        clauses = self.stand_ins.get(getattr(query, "text", ""))
        return Or([query, StandIns(self.fieldname, tuple(clauses))]) if clauses else query


class FreeText:
    """A copy of a syntax tree, with a `FreeWord` in the place of each free-text word of the named fields."""

    def __init__(self, tree: Any, parser: Any, fields: Collection[str]) -> None:
        self._parser = parser
        self._fields = fields
        self.words: list[FreeWord] = []
        self.excluded: list[str] = []
        """The texts under NOT."""
        self.any_word_suffices: bool = issubclass(parser.group, _ALTERNATIVES)
        self.tree = self._copy(tree, 1.0, True)

    def text(self) -> str:
        """The words as typed, once each though a multi-field parser repeats them."""
        return " ".join({word.startchar: word.text for word in self.words}.values())

    def _copy(self, node: Any, boost: float, widens: bool) -> Any:
        if type(node) is syntax.WordNode:
            fieldname = node.fieldname or self._parser.fieldname
            if fieldname not in self._fields:
                return node
            self.words.append(FreeWord(node, fieldname, self._parser, boost * node.boost, widens))
            return self.words[-1]
        if isinstance(node, syntax.NotGroup):
            self.excluded += _texts(node)
            return node
        if isinstance(node, syntax.AndNotGroup):
            self.excluded += _texts(node[1])
            return syntax.AndNotGroup([self._copy(node[0], boost, widens), node[1]])
        if isinstance(node, _ALTERNATIVES):
            # `a OR NOT b` finds all that lacks b already. Any further hit would hold the excluded word.
            widens = widens and not any(isinstance(child, syntax.NotGroup) for child in node)
        elif not isinstance(node, syntax.AndGroup | syntax.AndMaybeGroup):
            return node
        before = len(self.words)
        group = syntax.OrGroup(boost=node.boost) if isinstance(node, syntax.OrGroup) else copy.copy(node)
        group.nodes = [self._copy(child, boost * node.boost, widens) for child in node]
        if isinstance(node, syntax.AndMaybeGroup) or (
            isinstance(node, syntax.AndGroup) and len({word.startchar for word in self.words[before:]}) > 1
        ):
            self.any_word_suffices = False
        return group


def _texts(node: Any) -> Iterator[str]:
    if isinstance(node, syntax.GroupNode):
        for child in node:
            yield from _texts(child)
    elif node.has_text:
        yield node.text
