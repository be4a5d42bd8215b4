"""The engine, and its backend: Haystack's Whoosh backend with a mirrored index and an expanding parser."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from django.core.exceptions import ImproperlyConfigured
from haystack import connections
from haystack.backends.whoosh_backend import WhooshEngine, WhooshHtmlFormatter, WhooshSearchBackend
from haystack.constants import DEFAULT_ALIAS, DJANGO_CT, DJANGO_ID, ID
from whoosh.fields import TEXT, Schema
from whoosh.qparser import QueryParser
from whoosh.query import Query

import csm_whoosh
from csm_haystack.prose import prose
from csm_search import Document, Index, SearchSettings

if TYPE_CHECKING:
    from csm_search import ExpansionTerm


def added_terms(results: Any) -> tuple[ExpansionTerm, ...]:
    """The terms that expansion adds to a `SearchQuerySet`, heaviest first."""
    backend = results.query.backend
    if not backend.setup_complete:
        backend.setup()
    return csm_whoosh.added_terms(backend.parser.parse(_Search(results.query.build_query())))


def csm_index(using: str = DEFAULT_ALIAS) -> Index:
    """A connection's csm index, for `related`, `pin` and the rest."""
    return Index(connections[using].get_backend().csm_path)


class _Search(str):
    """The text of a search. Haystack gives deletions and narrowing queries to the same parser."""


class _Parser(QueryParser):
    """Expands a `_Search`, and nothing else."""

    def __init__(self, plain: QueryParser, plugin: csm_whoosh.ExpansionPlugin) -> None:
        super().__init__(plain.fieldname, plain.schema, [*plain.plugins, plugin], group=plain.group)
        self._plain = plain

    def parse(self, text: str, **options: Any) -> Query:
        return (super().parse if isinstance(text, _Search) else self._plain.parse)(text, **options)


class _Mirror(csm_whoosh.MirroredIndex):
    def __init__(self, backend: CsmSearchBackend) -> None:
        super().__init__(backend.index, backend.csm_path, id_field=ID, text_fields=backend.content_field_name)
        self._log = backend.log if backend.silently_fail else None

    def to_document(self, fields: Mapping[str, Any]) -> Document:
        document = super().to_document(fields)
        return replace(document, text=prose(document.text))

    def repair(self) -> int:
        try:
            return super().repair()
        except Exception:  # Saving a model must not fail for this, and the journal keeps the change.
            if not self._log:
                raise
            self._log.exception("Failed to update the csm index; the next update will try again")
            return 0


class CsmSearchBackend(WhooshSearchBackend):
    index: Any
    parser: Any

    def __init__(self, connection_alias: str, **options: Any) -> None:
        super().__init__(connection_alias, **options)
        if not (options.get("CSM_PATH") or self.path):
            raise ImproperlyConfigured(f"Connection {connection_alias!r} needs a 'CSM_PATH'.")
        # Beside the Whoosh folder: Haystack deletes that whole, and pins and glossaries must outlive it.
        self.csm_path = options.get("CSM_PATH") or f"{os.path.normpath(self.path)}.csm"
        self._settings = SearchSettings.of(options.get("CSM_SETTINGS", "default"))
        self._options = options

    def build_schema(self, fields: Mapping[str, Any]) -> tuple[str, Schema]:
        content, schema = super().build_schema(fields)
        if self._options.get("CSM_ANALYZER", True):
            for field in fields.values():
                name = field.index_fieldname
                if name in self._fields(content) and isinstance(schema[name], TEXT) and not field.analyzer:
                    schema[name].analyzer = csm_whoosh.analyzer(escaped=True)
        return content, schema

    def setup(self) -> None:
        super().setup()
        self.index = _Mirror(self)
        plugin = csm_whoosh.ExpansionPlugin(
            self.csm_path, self._fields(self.content_field_name), settings=self._settings
        )
        self.parser = _Parser(self.parser, plugin)

    def search(self, query_string: str, *arguments: Any, **options: Any) -> Any:
        return super().search(_Search(query_string), *arguments, **options)

    def delete_index(self) -> None:
        super().delete_index()
        index = self.index.index
        index.remove(index.ids(source=""))

    def _process_results(self, raw_page: Any, highlight: bool = False, **options: Any) -> Any:
        """Haystack highlights the typed words alone, and always with an English analyzer."""
        processed = super()._process_results(raw_page, **options)
        if highlight:
            raw_page.results.highlighter = csm_whoosh.Highlighter(formatter=WhooshHtmlFormatter("em"))
            hits = {(hit[DJANGO_CT], hit[DJANGO_ID]): hit for hit in raw_page}
            name = self.content_field_name
            for result in processed["results"]:
                hit = hits[f"{result.app_label}.{result.model_name}", result.pk]
                result.highlighted = {name: [hit.highlights(name, prose(hit.get(name, "")))]}
        return processed

    def _fields(self, content: str) -> list[str]:
        return [content, *self._options.get("CSM_FIELDS", ())]


class CsmEngine(WhooshEngine):
    """Set `"ENGINE": "csm_haystack.CsmEngine"` in `HAYSTACK_CONNECTIONS`."""

    backend = CsmSearchBackend
