"""Related terms on a web site: a JSON API, the `<csm-related>` element, a review page and exports."""

from typing import TYPE_CHECKING

from csm_search import needs_extra
from csm_web.exports.engines import export_meilisearch, export_solr
from csm_web.exports.entries import Entry, ExportSettings, Offer, entries, query_entries, similar_lists
from csm_web.exports.skos import export_skos
from csm_web.exports.static import export_static
from csm_web.exports.table import export_csv

if TYPE_CHECKING:
    from csm_web.app import create_app as create_app

__all__ = [
    "Entry",
    "ExportSettings",
    "Offer",
    "create_app",
    "entries",
    "export_csv",
    "export_meilisearch",
    "export_skos",
    "export_solr",
    "export_static",
    "query_entries",
    "similar_lists",
]


def __getattr__(name: str) -> object:
    """Load on first use what needs the `web` extra, so that the exports work without it."""
    if name == "create_app":
        with needs_extra("web"):
            from csm_web.app import create_app

        return create_app
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
