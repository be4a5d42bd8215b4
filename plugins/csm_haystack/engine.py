"""The engine, and its backend: Haystack's Whoosh backend with a mirrored index and an expanding parser."""

from __future__ import annotations

import os
import re
import sys
import warnings
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from django.core.exceptions import ImproperlyConfigured
from haystack import connections
from haystack.backends.whoosh_backend import WhooshEngine, WhooshHtmlFormatter, WhooshSearchBackend
from haystack.constants import DEFAULT_ALIAS, DJANGO_CT, DJANGO_ID, ID
from haystack.query import EmptySearchQuerySet
from haystack.utils import get_model_ct
from whoosh.analysis import StemmingAnalyzer
from whoosh.fields import BOOLEAN, DATETIME, KEYWORD, TEXT, Schema
from whoosh.qparser import QueryParser
from whoosh.query import And, NullQuery, Or, Query, Term

import csm_whoosh
from csm_haystack.prose import prose
from csm_search import Document, Index, SearchSettings
from csm_whoosh.allowed import Allowed
from csm_whoosh.analysis import current_version

if TYPE_CHECKING:
    from csm_search import ExpansionTerm, Interpretation

# Haystack replaces the schema of a Whoosh index at every update, so only a file can say how it was analysed.
_VERSION_FILE = "csm-analyzer"


def added_terms(results: Any) -> tuple[ExpansionTerm, ...]:
    """The terms that expansion adds to a `SearchQuerySet`, heaviest first."""
    return csm_whoosh.added_terms(_as_run(results))


def interpretation(results: Any) -> Interpretation | None:
    """How a `SearchQuerySet`'s free text was understood. None if it was taken as typed."""
    return csm_whoosh.interpretation(_as_run(results))


def _as_run(results: Any) -> Query:
    """The query as Whoosh runs it, under all of the filters. `NullQuery` if there are no hits."""
    if isinstance(results, EmptySearchQuerySet):
        return NullQuery
    query = results.query
    found = query.backend.search(
        query.build_query(), end_offset=1, narrow_queries=query.narrow_queries, models=query.models
    )
    return found.get("whoosh_query", NullQuery)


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
        super().__init__(backend.index, backend.csm_path, id_field=ID, **backend.mirrored_fields())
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
        for field in fields.values() if self._options.get("CSM_ANALYZER", True) else ():
            name = field.index_fieldname
            if isinstance(schema[name], TEXT) and not field.analyzer:
                # Haystack's own drops short words, and with them a filter such as `grade="b"`.
                schema[name].analyzer = (
                    csm_whoosh.analyzer(escaped=True)
                    if name in self._fields(content)
                    else StemmingAnalyzer(stoplist=None)
                )
        return content, schema

    def mirrored_fields(self) -> dict[str, Any]:
        """What the csm index gets besides the id, title and url. A facet's copy of a field adds nothing."""
        fields = connections[self.connection_alias].get_unified_index().all_searchfields().values()
        own = {field.index_fieldname for field in fields if field.indexed and not hasattr(field, "facet_for")}
        usual = sorted(own - {*self._fields(self.content_field_name), "title", "url"})
        keywords = [name for name in usual if isinstance(self.schema[name], TEXT | KEYWORD | BOOLEAN)]
        dates = [name for name in usual if isinstance(self.schema[name], DATETIME)]
        return {
            "text_fields": self.content_field_name,
            "keyword_fields": self._options.get("CSM_KEYWORDS", [DJANGO_CT, *keywords]),
            "date_field": self._options.get("CSM_DATE", dates[0] if len(dates) == 1 else None),
        }

    def setup(self) -> None:
        super().setup()
        self.index = _Mirror(self)
        plugin = csm_whoosh.ExpansionPlugin(
            self.csm_path,
            self._fields(self.content_field_name),
            settings=self._settings,
            **self._options.get("CSM_SCOPE", {}),
        )
        self.parser = _Parser(self.parser, plugin)
        if self.index.is_empty():
            with self.storage.create_file(_VERSION_FILE) as file:
                file.write(self._version())

    def search(self, query_string: str, *arguments: Any, **options: Any) -> Any:
        if not self.setup_complete:
            self.setup()
        if self._stored_version() != self._version():
            warnings.warn(
                f"Searches may miss words: the index of connection {self.connection_alias!r} was made with "
                "another analyzer. To reindex, run `python manage.py rebuild_index`",
                csm_whoosh.ReindexWarning,
                stacklevel=1,
            )
        narrowing = options["narrow_queries"] = set(options.get("narrow_queries") or ())
        if self._exclude_each_other(narrowing, options.get("models") or ()):
            return {"results": [], "hits": 0}
        return super().search(_Search(query_string), *arguments, **options)

    def _exclude_each_other(self, narrowing: set[str], models: Any) -> bool:
        """Haystack would hand Whoosh an empty filter, and Whoosh takes that for no filter at all."""
        parts = [self.parser.parse(text) for text in narrowing]
        if models:
            parts.append(Or([Term(DJANGO_CT, get_model_ct(model)) for model in models]))
        if len(parts) < 2:
            return False
        with self.index.searcher() as searcher:
            return next(searcher.docs_for_query(And(parts)), None) is None

    def _version(self) -> bytes:
        fields = ", ".join(sorted(self._fields(self.content_field_name)))
        return f"{current_version()}: {fields}".encode() if self._options.get("CSM_ANALYZER", True) else b""

    def _stored_version(self) -> bytes:
        if not self.storage.file_exists(_VERSION_FILE):
            return b""
        with self.storage.open_file(_VERSION_FILE) as file:
            return bytes(file.read())

    def delete_index(self) -> None:
        super().delete_index()
        index = self.index.index
        index.remove(index.ids(source=""))

    def _process_results(self, raw_page: Any, highlight: bool = False, **options: Any) -> Any:
        """Haystack highlights the typed words alone, and always with an English analyzer."""
        processed = super()._process_results(raw_page, **options)
        processed["whoosh_query"] = raw_page.results.q
        if self.include_spelling and (text := options.get("spelling_query") or options.get("query_string")):
            processed["spelling_suggestion"] = self._suggestion(str(text), raw_page.results)
        if highlight:
            raw_page.results.highlighter = csm_whoosh.Highlighter(formatter=WhooshHtmlFormatter("em"))
            hits = {(hit[DJANGO_CT], hit[DJANGO_ID]): hit for hit in raw_page}
            name = self.content_field_name
            for result in processed["results"]:
                hit = hits[f"{result.app_label}.{result.model_name}", result.pk]
                result.highlighted = {name: [hit.highlights(name, prose(hit.get(name, "")))]}
        return processed

    def create_spelling_suggestion(self, query_string: str) -> str | None:
        """Haystack's heeds no filter, so `_process_results` makes the suggestion."""
        return "" if query_string else None

    def _suggestion(self, text: str, results: Any) -> str:
        """For each word, the best suggestion that is in a document which the search may show."""
        name, searcher = self.content_field_name, results.searcher
        allowed, corrector = Allowed(searcher, results.q, results.collector), searcher.corrector(name)

        def may_show(word: str) -> bool:
            keys = self.schema[name].process_text(word, mode="query")
            return allowed.has_hit(And([Term(name, key) for key in keys]))

        reserved = "|".join(map(re.escape, (*self.RESERVED_WORDS, *self.RESERVED_CHARACTERS)))
        each = (corrector.suggest(word, limit=sys.maxsize) for word in re.sub(reserved, "", text).split())
        return " ".join(filter(None, (next(filter(may_show, words), None) for words in each)))

    def _fields(self, content: str) -> list[str]:
        return [content, *self._options.get("CSM_FIELDS", ())]


class CsmEngine(WhooshEngine):
    """Set `"ENGINE": "csm_haystack.CsmEngine"` in `HAYSTACK_CONNECTIONS`."""

    backend = CsmSearchBackend
