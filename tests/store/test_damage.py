import json
import subprocess
import sys
import time

import lmdb
import pytest

from csm_search import CsmError, Index, IndexFormatError, IndexNotFoundError
from tests.corpus import bulk, documents

# Small commits, so that a few thousand documents take several.
ADD = """
import resource, signal, sys
from csm_search import CsmError, Index
from csm_search.ingest import loading
from tests.corpus import bulk
loading._MAX_COMMIT_POSTINGS, loading._JOB_DOCUMENTS = 5000, 100
if limit := int(sys.argv[2]):
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
print(flush=True)
try:
    Index(sys.argv[1], create=True).add(bulk(1500), source="feed")
except CsmError as error:
    sys.exit(f"{type(error).__name__}: {error}")
"""


def start_add(path, pytestconfig, limit=0):
    command = [sys.executable, "-c", ADD, str(path), str(limit)]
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
    with lmdb.open(str(next(path.glob("*.mdb"))), subdir=False, max_dbs=30) as environment:
        database = environment.open_db(table.encode())
        with environment.begin(database, write=True) as txn:
            change(txn, *next(iter(txn.cursor())))


@pytest.mark.parametrize(("stop", "delay"), [("kill", 0), ("kill", 0.02), ("kill", 0.12), ("interrupt", 0.1)])
def test_a_stopped_add_leaves_a_whole_index_and_a_second_run_finishes(tmp_path, pytestconfig, stop, delay):
    process = start_add(tmp_path, pytestconfig)
    time.sleep(delay)
    process.send_signal(9 if stop == "kill" else 2)
    process.communicate(timeout=60)  # returns only once the workers have closed the pipes too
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


TABLES = """
    key_term spelling_number term_keys term_counts block_postings id_document document_head document_body
    document_lengths document_terms source_documents
"""


@pytest.mark.parametrize("table", TABLES.split())
@pytest.mark.parametrize("damage", ["delete", "change"])
def test_check_finds_damage_in_any_table(built, table, damage):
    def change(txn, key, value):
        if damage == "delete" or not value:
            txn.delete(key)
        else:
            txn.put(key, value[:2] + bytes([value[2] ^ 1]) + value[3:])

    tamper(built, table, change)
    assert Index(built).check().faults


@pytest.mark.parametrize("cut", [1, 2])
def test_a_row_cut_short_is_reported_as_damage_and_rebuild_repairs_it(built, cut):
    tamper(built, "document_terms", lambda txn, key, value: txn.put(key, value[:-cut]))
    index = Index(built)
    for action in (lambda: index.related("tea"), lambda: index.remove(["0"])):
        with pytest.raises(IndexFormatError, match="rebuild"):
            action()
    index.rebuild()
    assert (len(index), index.check().faults) == (3, ())


def test_rebuild_repairs_damaged_postings(built):
    tamper(built, "block_postings", lambda txn, key, _: txn.delete(key))
    index = Index(built)
    index.rebuild()
    assert index.check().faults == ()
    assert index.why("kettle", "tea").both == 1


def test_a_closed_index_says_so(built):
    with Index(built) as index:
        assert len(index) == 3
    with pytest.raises(CsmError, match="closed"):
        index.related("tea")
