from dataclasses import dataclass

import pytest
from whoosh.fields import DATETIME, ID, KEYWORD, NUMERIC, TEXT, Schema
from whoosh.filedb.filestore import RamStorage
from whoosh.qparser import MultifieldParser, QueryParser

from csm_search import Index
from csm_whoosh import ExpansionPlugin, MirroredIndex, added_terms, analyzer


@dataclass
class Site:
    whoosh: MirroredIndex
    index: Index

    def parser(self, fields=("body",), expand=True, plugin=None, **options):
        schema = self.whoosh.schema
        if len(fields) == 1:
            parser = QueryParser(fields[0], schema, **options)
        else:
            parser = MultifieldParser(fields, schema, **options)
        if expand:
            parser.add_plugin(ExpansionPlugin(self.index, fields, **(plugin or {})))
        return parser

    def ids(self, query, limit=None, **options):
        """The ids of the hits, best first, for a parsed query or for a text and `parser`'s options."""
        if isinstance(query, str):
            query = self.parser(**options).parse(query)
        with self.whoosh.searcher() as searcher:
            return [int(hit["id"]) for hit in searcher.search(query, limit=limit)]

    def added(self, query, **search):
        with self.whoosh.searcher() as searcher:
            return added_terms(searcher.search(query, **search))


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """Build both indexes, a Whoosh segment for each list of documents. A document's id is its place."""

    def build(*segments, pins=(), text_analyzer=None, **text_options):
        text = {"analyzer": text_analyzer or analyzer(), "stored": True, **text_options}
        schema = Schema(
            id=ID(stored=True, unique=True),
            title=TEXT(**text),
            body=TEXT(**text),
            tag=KEYWORD,
            year=NUMERIC,
            day=DATETIME,
        )
        index = Index(tmp_path_factory.mktemp("site") / "csm", create=True)
        whoosh = MirroredIndex(RamStorage().create_index(schema, indexname=index.path.parent.name), index)
        number = 0
        for documents in segments:
            writer = whoosh.writer()
            for fields in documents:
                writer.add_document(
                    id=str(number), **({"body": fields} if isinstance(fields, str) else fields)
                )
                number += 1
            writer.commit(merge=False)
        for pin in pins:
            index.pin(*pin)
        return Site(whoosh, index)

    return build
