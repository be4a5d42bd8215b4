"""Postings are kept between searches, and must never be stale."""

import random

import pytest
from whoosh.fields import ID, TEXT, Schema
from whoosh.index import create_in
from whoosh.qparser import QueryParser
from whoosh.writing import BufferedWriter

from csm_whoosh import ExpansionPlugin

SCHEMA = Schema(id=ID(stored=True, unique=True), body=TEXT(stored=True))


@pytest.fixture(scope="module")
def found(site):
    parser = QueryParser("body", SCHEMA)
    parser.add_plugin(
        ExpansionPlugin(site(["car", "motor vehicle"], pins=[("car", "motor vehicle")]).index, "body")
    )
    return lambda searcher: [hit["id"] for hit in searcher.search(parser.parse("car"))]


def written(folder, *bodies):
    ix = create_in(folder, SCHEMA)
    with ix.writer() as writer:
        for number, body in enumerate(bodies):
            writer.add_document(id=str(number), body=body)
    return ix


def test_an_empty_index_has_no_hits(found, tmp_path):
    assert found(written(tmp_path).searcher()) == []


def test_old_and_new_searchers_each_see_their_own_deletions(found, tmp_path):
    ix = written(tmp_path, "motor vehicle", "car", "motor vehicle", "vehicle motor")
    old = ix.searcher()
    ix.delete_by_term("id", "0")
    assert found(ix.searcher()) == ["1", "2"]
    assert found(old) == ["1", "0", "2"]


def test_indexes_whose_segments_share_a_name_are_kept_apart(found, tmp_path, monkeypatch):
    for bodies, expected in [(("car", "tea"), ["0"]), (("tea", "car"), ["1"])]:
        (folder := tmp_path / bodies[0]).mkdir()
        monkeypatch.setattr(random, "choice", random.Random(0).choice)
        assert found(written(folder, *bodies).searcher()) == expected


def test_a_buffered_writers_documents_are_found_as_they_come(found, tmp_path):
    writer = BufferedWriter(written(tmp_path, "car"), period=None)
    writer.add_document(id="1", body="motor vehicle")
    assert found(writer.searcher()) == ["0", "1"]
    writer.add_document(id="2", body="motor vehicle")
    assert found(writer.searcher()) == ["0", "1", "2"]
    writer.close()
