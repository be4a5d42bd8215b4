"""Query expansion, Japanese and English analysis, and index mirroring for Whoosh."""

from csm_whoosh import hooks
from csm_whoosh.analysis import ReindexWarning, analyzer
from csm_whoosh.highlighting import Highlighter, SentenceFragmenter
from csm_whoosh.mirroring import MirroredIndex
from csm_whoosh.plugin import ExpansionPlugin
from csm_whoosh.query import ExpandedQuery, added_terms, interpretation

__all__ = [
    "ExpandedQuery",
    "ExpansionPlugin",
    "Highlighter",
    "MirroredIndex",
    "ReindexWarning",
    "SentenceFragmenter",
    "added_terms",
    "analyzer",
    "interpretation",
]

# Opening an index that has our analyzer imports this package too.
hooks.install()
