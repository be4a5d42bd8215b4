"""The parser plugin. It marks a query's free text, which each search then expands for what it may see."""

from __future__ import annotations

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any, Unpack

from whoosh.qparser import Plugin, syntax
from whoosh.query import Query

from csm_search import Filter, Index, InputError, SearchSettings
from csm_whoosh.expansion import Expansion, expansion
from csm_whoosh.free_text import FreeText
from csm_whoosh.query import ExpandedQuery

if TYPE_CHECKING:
    from csm_whoosh.allowed import Allowed

_log = logging.getLogger("csm_whoosh")

# Whoosh's own filters end at 600. Before that, wildcards and NOT are not yet recognisable.
_PRIORITY = 700


class ExpansionPlugin(Plugin):
    """Expands the free-text words of the named fields: `parser.add_plugin(ExpansionPlugin(index, ["body"]))`.

    It learns only from the documents that a search allows, and that meet `where`, `since` and `until`.
    A path in place of an `Index` is opened on first use. If expansion fails, the cause is logged and the
    query runs as typed.
    """

    def __init__(
        self,
        index: Index | str | os.PathLike[str],
        fields: Iterable[str],
        *,
        settings: SearchSettings | str = "default",
        id_field: str | None = None,
        **scope: Unpack[Filter],
    ) -> None:
        if unknown := scope.keys() - Filter.__optional_keys__:
            raise TypeError(f"ExpansionPlugin got an unexpected keyword argument {unknown.pop()!r}")
        self._given = index
        self._scope = scope
        self.fields = (fields,) if isinstance(fields, str) else tuple(fields)
        self.settings = SearchSettings.of(settings)
        self.id_field = id_field

    @cached_property
    def index(self) -> Index:
        return Index(self._given) if isinstance(self._given, str | os.PathLike) else self._given

    def filters(self, parser: Any) -> list[tuple[Callable[[Any, Any], Any], int]]:
        return [(lambda _, tree: _ExpandingGroup([tree], plugin=self), _PRIORITY)]

    def expand(self, free: FreeText, allowed: Allowed | None) -> Expansion:
        """Without `allowed`, no document is learnt from, and only the owner's rules add terms."""
        with _failure_logged():
            index = allowed.part_of(self.index, self.id_field) if allowed else self.index.within(ids=())
            return expansion(free, index.within(**self._scope), self.settings)
        return Expansion()


class _ExpandingGroup(syntax.GroupNode):
    """The root of the syntax tree. Its one child is the tree as Whoosh parsed it."""

    def query(self, parser: Any) -> Query | None:
        typed, plugin = self[0].query(parser), self.kwargs["plugin"]
        with _failure_logged():
            if unknown := [name for name in plugin.fields if name not in (parser.schema or ())]:
                raise InputError(f"the parser's schema has no field {unknown[0]!r}")
            if typed and (free := FreeText(self[0], parser, plugin.fields)).words:
                return ExpandedQuery(typed, free, plugin)
        return typed


@contextmanager
def _failure_logged() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # A damaged index can fail in any way, and the site's search must go on.
        _log.warning("searching without expansion: %s: %s", type(error).__name__, error)
