"""Related terms and query expansion, learnt from a site's own Japanese or English articles."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from csm_search.documents import Changes as Changes
    from csm_search.documents import Document as Document
    from csm_search.documents import Problem as Problem
    from csm_search.documents import Source as Source
    from csm_search.documents import SourceState as SourceState
    from csm_search.documents import Takeover as Takeover
    from csm_search.errors import CsmError as CsmError
    from csm_search.errors import IndexFormatError as IndexFormatError
    from csm_search.errors import IndexNotFoundError as IndexNotFoundError
    from csm_search.errors import InputError as InputError
    from csm_search.errors import MissingExtraError as MissingExtraError
    from csm_search.errors import StorageError as StorageError
    from csm_search.errors import needs_extra as needs_extra
    from csm_search.hierarchy.queries import Classification as Classification
    from csm_search.hierarchy.queries import HierarchyTerm as HierarchyTerm
    from csm_search.hierarchy.queries import Tree as Tree
    from csm_search.hierarchy.training import Trained as Trained
    from csm_search.index import Index as Index
    from csm_search.relations.curation import Rule as Rule
    from csm_search.relations.pairs import Pair as Pair
    from csm_search.relations.query import MAX_QUERY_CHARACTERS as MAX_QUERY_CHARACTERS
    from csm_search.relations.query import term_key as term_key
    from csm_search.relations.related import RelatedTerm as RelatedTerm
    from csm_search.relations.terms import Term as Term
    from csm_search.relations.why import Passage as Passage
    from csm_search.relations.why import Why as Why
    from csm_search.retrieval.expansion import ExpansionTerm as ExpansionTerm
    from csm_search.retrieval.search import Hit as Hit
    from csm_search.retrieval.settings import SearchSettings as SearchSettings
    from csm_search.serialization import to_json as to_json
    from csm_search.store.checker import Checked as Checked
    from csm_search.store.stats import Stats as Stats
    from csm_search.text.tokens import Token as Token
    from csm_search.text.tokens import analyze as analyze

# Names load on first use, so that `--help` does not wait for numpy.
_PUBLIC = {
    "documents": "Changes Document Problem Source SourceState Takeover",
    "errors": "CsmError IndexFormatError IndexNotFoundError InputError MissingExtraError StorageError needs_extra",
    "hierarchy.queries": "Classification HierarchyTerm Tree",
    "hierarchy.training": "Trained",
    "index": "Index",
    "relations.curation": "Rule",
    "relations.pairs": "Pair",
    "relations.query": "term_key MAX_QUERY_CHARACTERS",
    "relations.related": "RelatedTerm",
    "relations.terms": "Term",
    "relations.why": "Passage Why",
    "retrieval.expansion": "ExpansionTerm",
    "retrieval.search": "Hit",
    "retrieval.settings": "SearchSettings",
    "serialization": "to_json",
    "store.checker": "Checked",
    "store.stats": "Stats",
    "text.tokens": "Token analyze",
}
_MODULES = {name: module for module, names in _PUBLIC.items() for name in names.split()}

if not TYPE_CHECKING:
    __all__ = sorted(_MODULES)

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
        return globals()[name]
