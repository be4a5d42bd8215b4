import os
import tempfile
from datetime import date, datetime
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from whoosh.fields import BOOLEAN, DATETIME, ID, KEYWORD, NUMERIC, STORED, TEXT, Schema
from whoosh.index import TOC, create_in, open_dir
from whoosh.query import Term
from whoosh.writing import CLEAR, AsyncWriter, BufferedWriter

from csm_search import CsmError, Document, Index, InputError
from csm_whoosh import MirroredIndex


def mirrored(folder, **fields):
    (folder / "whoosh").mkdir()
    usual = {"id": ID(stored=True, unique=True), "title": TEXT, "url": STORED, "body": TEXT}
    return MirroredIndex(create_in(folder / "whoosh", Schema(**usual | fields)), folder / "csm")


def texts(ix):
    return {name: ix.index.document(name).text for name in ix.index.ids()}


def whoosh_ids(ix):
    with ix.searcher() as searcher:
        return sorted(str(fields["id"]) for fields in searcher.documents())


def journals(ix):
    return [name for name in ix.storage.list() if name.startswith("csm-")]


def put(ix, **bodies):
    with ix.writer() as writer:
        for name, body in bodies.items():
            writer.update_document(id=name, body=body)


def test_fields_become_a_document_though_whoosh_does_not_store_them(tmp_path):
    ix = mirrored(tmp_path, id=NUMERIC(stored=True, unique=True), notes=TEXT)
    with ix.writer() as writer:
        writer.add_document(id=0, title="茶", url="/tea", body="茶と急須", notes=["hot", "water"])
    assert ix.index.document("0") == Document("0", "茶と急須\n\nhot water", "茶", "/tea")
    ix.delete_by_term("id", 0)
    assert texts(ix) == {}


@pytest.mark.parametrize("open_writer", [MirroredIndex.writer, lambda ix: BufferedWriter(ix, period=None)])
def test_keywords_and_the_date_are_mirrored_though_not_stored(tmp_path, open_writer):
    ix = mirrored(
        tmp_path, body=TEXT(stored=True), tags=KEYWORD(commas=True), shelf=ID, open=BOOLEAN, day=DATETIME
    )
    with open_writer(ix) as writer:
        day = datetime(2024, 3, 5, 9)
        writer.add_document(id="a", body="tea", tags="green tea, hot", shelf="top left", open=False, day=day)
        writer.add_document(id="b", body="cup", shelf="x" * 3000, day="20230102")
    fields = {"open": "false", "shelf": "top left", "tags": ["green tea", "hot"]}
    assert ix.index.document("a") == Document("a", "tea", fields=fields, date=date(2024, 3, 5))
    assert ix.index.document("b") == Document("b", "cup", date=date(2023, 1, 2))


def test_the_mirrored_keywords_and_date_can_be_named(tmp_path):
    ix = mirrored(tmp_path, owner=ID, year=NUMERIC, made=DATETIME, seen=DATETIME)
    ix = MirroredIndex(ix, ix.index, keyword_fields=["year"], date_field="made")
    with ix.writer() as writer:
        writer.add_document(id="a", body="tea", owner="x", year=1999, made="20200102", seen="20210304")
    assert ix.index.document("a") == Document("a", "tea", fields={"year": "1999"}, date=date(2020, 1, 2))
    with pytest.raises(InputError, match="'year' must be a DATETIME"):
        MirroredIndex(ix, ix.index, date_field="year")


operations = st.tuples(st.booleans(), st.sampled_from("abcd"), st.sampled_from(["tea", "cup", "bus"]))
batches = st.tuples(st.lists(operations, max_size=4, unique_by=lambda step: step[1]), st.booleans())


@settings(max_examples=15)
@given(st.lists(batches, max_size=4))
def test_both_indexes_follow_any_history_of_commits_and_cancels(history):
    with tempfile.TemporaryDirectory() as folder:
        ix, model = mirrored(Path(folder)), {}
        for steps, commits in history:
            writer, after = ix.writer(), dict(model)
            for deletes, name, body in steps:
                if deletes:
                    writer.delete_by_term("id", name)
                    after.pop(name, None)
                else:
                    writer.update_document(id=name, body=body)
                    after[name] = body
            writer.commit() if commits else writer.cancel()
            model = after if commits else model
            assert (texts(ix), whoosh_ids(ix), journals(ix)) == (model, sorted(model), [])


def test_every_way_to_delete_is_followed(tmp_path):
    ix = mirrored(tmp_path)
    put(ix, a="tea", b="cup", c="bus", d="bus")
    with ix.writer() as writer:
        writer.delete_by_query(Term("body", "bus"))
        writer.delete_document(0)
        writer.optimize = True
    assert (texts(ix), ix.doc_count_all()) == ({"b": "cup"}, 1)
    writer = ix.writer()
    writer.add_document(id="e", body="new")
    writer.commit(mergetype=CLEAR)
    assert texts(ix) == {"e": "new"}


def test_whooshs_async_and_buffered_writers_are_followed(tmp_path):
    ix = mirrored(tmp_path, body=TEXT(stored=True))
    first = ix.writer()
    waiting = AsyncWriter(ix, delay=0.01)
    waiting.update_document(id="a", body="second")
    waiting.commit()
    first.add_document(id="a", body="first")
    first.commit()
    waiting.join()
    buffered = BufferedWriter(ix, period=None)
    buffered.add_document(id="b", body="cup")
    buffered.close()
    assert texts(ix) == {"a": "second", "b": "cup"}


def die_in(owner, method, ix):
    """Change the index in a child process that ends without any clean-up on reaching the method."""
    if not (child := os.fork()):
        try:
            setattr(owner, method, lambda *_, **__: os._exit(9))
            with ix.writer() as writer:
                writer.update_document(id="a", body="changed")
                writer.delete_by_term("id", "b")
                writer.add_document(id="c", body="new")
        finally:
            os._exit(0)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 9


@pytest.mark.parametrize("method", ["add", "remove"])
@pytest.mark.parametrize("by_next_commit", [False, True])
def test_a_death_between_the_two_commits_is_repaired(tmp_path, method, by_next_commit):
    ix = mirrored(tmp_path)
    put(ix, a="tea", b="cup")
    die_in(Index, method, ix)
    assert whoosh_ids(ix) == ["a", "c"] != ix.index.ids()
    if by_next_commit:
        put(ix, c="newer")
    else:
        assert ix.repair() == 1
    assert (texts(ix), journals(ix)) == ({"a": "changed", "c": "newer" if by_next_commit else "new"}, [])


def test_a_death_before_whooshs_commit_changes_neither_index(tmp_path):
    ix = mirrored(tmp_path)
    put(ix, a="tea", b="cup")
    die_in(TOC, "write", ix)
    assert ix.repair() == 0
    put(ix, d="bus")
    assert (texts(ix), journals(ix)) == ({"a": "tea", "b": "cup", "d": "bus"}, [])


def test_a_failing_csm_index_is_reported_and_catches_up_later(tmp_path):
    ix = mirrored(tmp_path)
    (tmp_path / "csm").write_text("a file in the way")
    with pytest.raises(CsmError, match="csm"):
        put(ix, a="tea")
    assert whoosh_ids(ix) == ["a"]
    (tmp_path / "csm").unlink()
    put(ix, b="cup")
    assert texts(ix) == {"a": "tea", "b": "cup"}


def test_sync_repairs_what_was_written_without_the_wrapper(tmp_path, cli):
    ix = mirrored(tmp_path, title=TEXT(stored=True), body=TEXT(stored=True))
    put(ix, a="tea", b="cup")
    with open_dir(tmp_path / "whoosh").writer() as writer:
        writer.update_document(id="a", body="changed")
        writer.delete_by_term("id", "b")
    assert cli("sync", "--from-whoosh", "whoosh", "--index", "csm").code == 0
    ix.index.remove(ix.index.ids(source=""))
    assert texts(ix) == {"a": "changed"}


def test_a_damaged_journal_is_named(tmp_path):
    ix = mirrored(tmp_path)
    (tmp_path / "whoosh" / "csm-journal.MAIN.0").write_text('["a", ["te')
    with pytest.raises(CsmError, match=r"csm-journal\.MAIN\.0"):
        ix.repair()


def test_unusable_fields_are_refused_before_anything_is_written(tmp_path):
    ix = mirrored(tmp_path)
    with pytest.raises(InputError, match="no value for the id field"), ix.writer() as writer:
        writer.add_document(body="tea")
    with pytest.raises(InputError, match="no field 'bdoy'"):
        MirroredIndex(open_dir(tmp_path / "whoosh"), ix.index, text_fields=["bdoy"])
    with pytest.raises(InputError, match="'title' must be a stored ID"):
        MirroredIndex(open_dir(tmp_path / "whoosh"), ix.index, id_field="title")
    assert whoosh_ids(ix) == []
