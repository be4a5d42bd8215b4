"""Pass over a query's stop words, unless they are all that it asks of a field.

The parser hands the analyzer one word at a time, so only the syntax tree can tell the question
`how will it charge` from a search for `will`.
"""

from collections.abc import Iterator
from typing import Any

from whoosh.qparser import syntax

from csm_whoosh.analysis import tokenizer_of


class SkippedWord(syntax.WordNode):
    """It decides no hit, but expansion still reads it: `point of sale` may be pinned."""

    def query(self, parser: Any) -> None:
        return None


def skip_stop_words(group: Any, parser: Any) -> None:
    """Change a syntax tree in place. Only fields with our analyzer are touched."""
    if not isinstance(group, syntax.GroupNode) or isinstance(group, syntax.NotGroup):
        return
    # Where words must all match by default, an OR was typed, and `will OR testament` means both.
    if isinstance(group, syntax.AndGroup) or (
        isinstance(group, syntax.OrGroup) and not issubclass(parser.group, syntax.AndGroup)
    ):
        stops = [all(_is_stop_word(leaf, parser) for leaf in _leaves(node)) for node in group]
        others = [node for node, stop in zip(group, stops, strict=True) if not stop]
        asked = _fields(others, parser) if any(stops) else set()
        for place, node in enumerate(group):
            if stops[place] and _fields([node], parser) & asked:
                group[place] = _skipped(node)
    for node in group[:1] if isinstance(group, syntax.AndNotGroup) else group:
        skip_stop_words(node, parser)


def _fields(nodes: list[Any], parser: Any) -> set[str]:
    """Those in which the nodes look for some word."""
    leaves = (leaf for node in nodes for leaf in _leaves(node))
    return {leaf.fieldname or parser.fieldname for leaf in leaves if leaf.has_text and leaf.query(parser)}


def _leaves(node: Any) -> Iterator[Any]:
    """What a node looks for. A negation is one leaf, without a text."""
    if isinstance(node, syntax.AndGroup | syntax.OrGroup | syntax.DisMaxGroup):
        for child in node:
            yield from _leaves(child)
    elif isinstance(node, syntax.AndNotGroup):
        yield from (*_leaves(node[0]), node)
    else:
        yield node


def _is_stop_word(node: Any, parser: Any) -> bool:
    if type(node) is not syntax.WordNode or (name := node.fieldname or parser.fieldname) not in parser.schema:
        return False
    tokenizer = tokenizer_of(parser.schema[name])
    return tokenizer is not None and all(word.stop for word in tokenizer.words(node.text))


def _skipped(node: Any) -> Any:
    if isinstance(node, syntax.GroupNode):
        node.nodes = list(map(_skipped, node))
        return node
    skipped = SkippedWord(node.text).set_fieldname(node.fieldname).set_boost(node.boost)
    return skipped.set_range(node.startchar, node.endchar)
