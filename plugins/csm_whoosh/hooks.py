"""Three of Whoosh's methods, wrapped where it offers no way in. None affects other fields or queries.

An analyzer is never shown a whole query, and a query is never shown the `filter` of its search.
A schema given to `open_dir` hides the stored one, which says how the index was analysed.
"""

from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from functools import wraps
from typing import Any

from whoosh.collectors import TopCollector
from whoosh.index import TOC, FileIndex
from whoosh.qparser import QueryParser
from whoosh.query import Query
from whoosh.searching import Searcher

from csm_whoosh.allowed import Allowed, chain_of
from csm_whoosh.analysis import tokenizer_of
from csm_whoosh.query import expandable
from csm_whoosh.stop_words import skip_stop_words

_whoosh_filterize = QueryParser.filterize
_whoosh_search = Searcher.search_with_collector
_whoosh_read_toc = FileIndex._read_toc


def install() -> None:
    QueryParser.filterize = _filterize
    Searcher.search_with_collector = _search
    FileIndex._read_toc = _read_toc


@wraps(_whoosh_filterize)
def _filterize(self: Any, *arguments: Any, **options: Any) -> Any:
    tree = _whoosh_filterize(self, *arguments, **options)
    if self.schema:
        skip_stop_words(tree, self)
    return tree


@wraps(_whoosh_search)
def _search(self: Any, q: Query, collector: Any, context: Any = None) -> Any:
    """Search for a copy of the query, expanded from the documents that this search allows."""
    if self.doc_count_all() and (parsed := list(expandable(q))):
        allowed = Allowed(self, q, collector)
        copies = {
            id(each): replace(each, expansion=each.plugin.expand(each.free, allowed)) for each in parsed
        }
        context = (context or self.context()).set(expanded=set(map(id, copies.values())))
        q = deepcopy(q, copies)  # `deepcopy` takes them for copies that it has made, and puts them in.
        *_, innermost = chain_of(collector)
        if isinstance(innermost, TopCollector):
            innermost.replace = 0  # or it would skip poor hits, and then leave them out of its count
            # It would count the hits by running the query outside the search, and so as typed.
            innermost.all_ids = lambda: _all_ids(self, q, context)
    return _whoosh_search(self, q, collector, context)


@wraps(_whoosh_read_toc)
def _read_toc(self: Any) -> Any:
    """A given schema takes on the stored one's analyzer versions, so that its commits keep them too."""
    toc = _whoosh_read_toc(self)
    if not (self._schema and toc.segments and any(map(tokenizer_of, self._schema))):
        return toc
    stored = {}
    with suppress(Exception):  # One reason to give a schema is that the stored one no longer unpickles.
        stored = dict(TOC.read(self.storage, self.indexname).schema.items())
    for name, field in self._schema.items():
        if (given := tokenizer_of(field)) and name in stored:
            version = getattr(tokenizer_of(stored[name]), "version", "another analyzer")
            if version != given.version:
                toc.schema = deepcopy(toc.schema)
                stale = toc.schema[name].analyzer[0]
                stale.version = version
                stale.check_version()
    return toc


def _all_ids(searcher: Any, query: Query, context: Any) -> Iterator[int]:
    for leaf, offset in searcher.leaf_searchers():
        yield from (offset + number for number in query.matcher(leaf, context).all_ids())
