import json
import mmap
import os
import random
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress

import lmdb
import pytest
import zstandard

from csm_search import CsmError, Index, IndexFormatError, IndexNotFoundError
from csm_search.store.tables import Table
from tests.corpus import bulk, documents

# Small commits, so that a few thousand documents take several.
ADD = """
import resource, signal, sys
from csm_search import CsmError, Index
from csm_search.ingest import loading
from tests.corpus import bulk
loading._MAX_COMMIT_POSTINGS, loading._JOB_DOCUMENTS = 5000, 100
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job is born ignoring it
if limit := int(sys.argv[2]):
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
print(flush=True)
try:
    Index(sys.argv[1], create=True).add(bulk(1500), source="feed")
except CsmError as error:
    sys.exit(f"{type(error).__name__}: {error}")
"""


def start_add(path, pytestconfig, limit=0, first=""):
    command = [sys.executable, "-c", first + ADD, str(path), str(limit)]
    process = subprocess.Popen(command, cwd=pytestconfig.rootpath, stdout=-1, stderr=-1, text=True)
    process.stdout.readline()
    return process


def assert_whole_and_finishes(path):
    index = Index(path, create=True)
    assert index.check().faults == ()
    before = len(index)
    assert index.add(bulk(1500), source="feed").added == 1500 - before
    assert index.check().faults == ()
    return before


@pytest.fixture
def built(tmp_path):
    with Index(tmp_path / "index", create=True) as index:
        index.add(documents("tea, kettle", "tea, Cups, 急須を使う", "bus, cup, kettles"))
    return tmp_path / "index"


def tamper(path, table, change):
    with lmdb.open(str(next(path.glob("*.mdb"))), subdir=False, max_dbs=100, lock=False) as environment:
        database = environment.open_db(table.encode())
        with environment.begin(database, write=True) as txn:
            change(txn, *next(iter(txn.cursor())))


def flip(path, offset, bit=1):
    with next(path.glob("*.mdb")).open("r+b") as file:
        file.seek(offset)
        byte = file.read(1)[0]
        file.seek(offset)
        file.write(bytes([byte ^ bit]))


def data(path):
    return next(path.glob("*.mdb")).read_bytes()


def filled_tables(path):
    with Index(path) as index:
        return index.read(lambda snapshot: [table for table in Table if snapshot.txn.count(table)])


@pytest.mark.parametrize(("stop", "delay"), [("kill", 0), ("kill", 0.02), ("kill", 0.12), ("interrupt", 0.1)])
def test_a_stopped_add_leaves_a_whole_index_and_a_second_run_finishes(tmp_path, pytestconfig, stop, delay):
    process = start_add(tmp_path, pytestconfig)
    time.sleep(delay)
    process.send_signal(9 if stop == "kill" else 2)
    process.communicate(timeout=60)  # returns only once the workers have closed the pipes too
    assert_whole_and_finishes(tmp_path)


@pytest.mark.skipif(os.cpu_count() == 1, reason="one core starts no workers")
def test_ctrl_c_while_the_workers_start_ends_the_add(tmp_path, pytestconfig):
    at_fork = "import os; os.register_at_fork(after_in_child=lambda: os.kill(os.getppid(), 2))"
    process = start_add(tmp_path, pytestconfig, first=at_fork)
    _, message = process.communicate(timeout=60)
    assert process.returncode == -signal.SIGINT and "Exception ignored" not in message
    assert_whole_and_finishes(tmp_path)


@pytest.mark.parametrize("limit", [10_000, 200_000, 1_500_000])
def test_a_file_that_cannot_grow_gives_an_error_and_keeps_the_last_commit(tmp_path, pytestconfig, limit):
    _, message = start_add(tmp_path, pytestconfig, limit).communicate(timeout=60)
    assert message.startswith(f"StorageError: {tmp_path}: cannot write the index")
    assert (assert_whole_and_finishes(tmp_path) > 0) == (limit > 1_000_000)


def test_a_missing_index_is_an_error_and_nothing_is_made(tmp_path):
    with pytest.raises(IndexNotFoundError, match="no index"):
        Index(tmp_path / "missing")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("size", [0, 100, 5000, 20_000])
def test_a_truncated_index_is_refused(built, size):
    with next(built.glob("*.mdb")).open("r+b") as file:
        file.truncate(size)
    with pytest.raises(IndexFormatError, match="truncated"):
        Index(built)


def test_foreign_files_are_refused_and_left_alone(tmp_path, built):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/notes.txt").write_text("mine")
    with pytest.raises(IndexFormatError, match="not an index"):
        Index(tmp_path / "site", create=True)
    (tmp_path / "site/index.json").write_text("[1]")
    with pytest.raises(IndexFormatError, match="not from csm-search"):
        Index(tmp_path / "site", create=True)
    assert len(list((tmp_path / "site").iterdir())) == 2
    next(built.glob("*.mdb")).write_bytes(b"something else" * 5000)
    with pytest.raises(IndexFormatError, match="damaged"):
        Index(built)


def test_an_index_that_lost_its_pointer_is_not_overwritten(built):
    (built / "index.json").unlink()
    with pytest.raises(IndexFormatError, match=r"lost its index\.json"):
        Index(built, create=True)
    assert len(list(built.glob("*.mdb"))) == 1


def test_a_newer_format_is_refused_naming_both_versions(built):
    pointer = built / "index.json"
    pointer.write_text(json.dumps(json.loads(pointer.read_text()) | {"csm-search": 99}))
    with pytest.raises(IndexFormatError, match=r"format 99.* up to 2"):
        Index(built)


def test_an_older_analyzer_is_migrated_from_the_stored_text(built):
    pointer = built / "index.json"
    pointer.write_text(json.dumps(json.loads(pointer.read_text()) | {"analyzer": 0}))
    old_files = list(built.glob("*.mdb"))
    index = Index(built)
    assert list(built.glob("*.mdb")) != old_files
    assert (len(index), index.check().faults) == (3, ())


def shorten(txn, key, value):
    txn.put(key, value[:-1] if value else b"x")


def delete(txn, key, _):
    txn.delete(key)


@pytest.mark.parametrize("change", [shorten, delete])
def test_damage_in_any_table_is_found_and_is_not_backed_up(built, tmp_path, change):
    for table in filled_tables(built):
        copy = shutil.copytree(built, tmp_path / table)
        tamper(copy, table, change)
        assert any(f"table {table} differs" in fault for fault in Index(copy).check().faults)
        with pytest.raises(CsmError, match="damaged"):
            Index(copy).backup(tmp_path / "backup")
    assert not list((tmp_path / "backup").glob("*.mdb"))


def test_rebuild_repairs_what_was_derived_and_never_drops_a_document(built, tmp_path):
    def answers(index):
        return index.ids(), index.terms(raw=True), index.search("kettle"), index.check().faults

    with Index(built) as index:
        expected = answers(index)
    tables, repaired = filled_tables(built), 0
    for table in tables:
        copy = shutil.copytree(built, tmp_path / table)
        tamper(copy, table, delete)
        with suppress(IndexFormatError):
            Index(copy).rebuild()
            assert answers(Index(copy)) == expected
            repaired += 1
    assert repaired > len(tables) / 2


def test_rebuild_says_so_when_it_cannot_tell_what_was_given(built, caplog):
    Index(built).set_note("colour", "magenta")
    Index(built).compact()
    flip(built, data(built).rindex(b"magenta"))
    Index(built).rebuild()
    assert "may be wrong" in caplog.text


def test_a_flipped_bit_in_a_spelling_is_found_even_after_other_writes(tmp_path):
    with Index(tmp_path, create=True) as index:
        index.add(documents("batteries, torch", "batteries, lamp"))
        index.compact()
    for found in re.finditer(b"batteries", data(tmp_path)):
        flip(tmp_path, found.start())
    index = Index(tmp_path)
    index.set_note("later", 1)
    assert index.check().faults
    with pytest.raises(IndexFormatError, match="damaged"):
        index.compact()


@pytest.mark.parametrize("table", [Table.VOCABULARY, Table.BLOCK_POSTINGS, Table.TERM_NAMES])
def test_a_query_that_meets_a_damaged_block_says_so(built, table):
    tamper(
        built, table, lambda txn, key, value: txn.put(key, value[:20] + bytes([value[20] ^ 1]) + value[21:])
    )
    with pytest.raises(IndexFormatError, match="damaged"):
        Index(built).related("tea")


def test_a_flipped_bit_in_the_head_of_any_page_is_reported_without_a_crash(built):
    Index(built).compact()
    found = 0
    for page in range(0, len(data(built)), mmap.PAGESIZE):
        for offset in (page + 10, page + 13, page + 17):  # its kind, its count of entries, its first entry
            flip(built, offset, 0x02)
            try:
                if Index(built).check().faults:
                    found += 1
                else:
                    assert Index(built).search("kettle")
            except IndexFormatError:
                found += 1
            flip(built, offset, 0x02)
    assert found > 30


@pytest.mark.parametrize("page", [0, 1])
@pytest.mark.parametrize("bit", [1, 2, 4])
def test_a_flipped_commit_number_never_loses_the_last_commit_unseen(built, page, bit):
    for number in range(4):
        Index(built).set_note("last", number)
    flip(built, page * mmap.PAGESIZE + 144, bit)  # where LMDB's two header pages keep that number
    assert Index(built).check().faults or Index(built).note("last") == 3


def test_no_word_of_a_removed_document_is_in_the_files_after_compact(tmp_path):
    draw = random.Random(0)
    names = ["".join(draw.choices("bcdfghjklmnpqrtvwxz", k=12)) for _ in range(4000)]
    index = Index(tmp_path, create=True)
    index.add(documents(", ".join(names[:2000]), ", ".join(names[2000:])))
    index.remove(["0"])
    index.compact()
    stored = b"".join(file.read_bytes() for file in tmp_path.iterdir())
    unpacked = [stored]
    for frame in re.finditer(re.escape(zstandard.FRAME_HEADER), stored):
        with suppress(zstandard.ZstdError):
            unpacked.append(zstandard.decompress(stored[frame.start() :]))
    left = set(re.findall(b"(?=([a-z]{12}))", b" ".join(unpacked)))
    assert left >= {name.encode() for name in names[2000:]}
    assert not left & {name.encode() for name in names[:2000]}
    assert index.search(names[-1])[0].id == "1" and index.check().faults == ()


def test_a_closed_index_says_so(built):
    with Index(built) as index:
        assert len(index) == 3
    with pytest.raises(CsmError, match="closed"):
        index.related("tea")
