import ctypes
import multiprocessing
import os
import pickle
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

import pytest

from csm_search import Document, Index, InputError, StorageError
from tests.corpus import bulk, documents

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
FORK = multiprocessing.get_context("fork")
TEA = ("tea, kettle", "tea, kettle, cup", "bus, stop")
ADD = """
import sys, csm_search, tests.corpus
csm_search.Index(sys.argv[1]).add(tests.corpus.bulk(3000, int(sys.argv[2])))
"""


@pytest.fixture
def index(tmp_path):
    index = Index(tmp_path / "index", create=True)
    index.add(documents(*TEA))
    return index


def read_until(index, stop):
    """Each answer must come from one whole commit, in which tea and kettle always go together."""
    reads = 0
    while not stop.is_set() or not reads:
        why = index.why("tea", "kettle", passages=0)
        assert (why.only_first, why.only_second) == (0, 0)
        assert index.related("tea", min_confidence=0)[0].term == "kettle"
        reads += 1
    return reads


@contextmanager
def reading(index, threads):
    stop = threading.Event()
    with ThreadPoolExecutor(threads) as pool:
        readers = [pool.submit(read_until, index, stop) for _ in range(threads)]
        try:
            yield
        finally:
            stop.set()
    assert all(reader.result() for reader in readers)


def test_two_objects_on_one_path_see_each_other(index):
    other = Index(f"{index.path}/../index")
    other.add([Document("new", "river")])
    other.close()
    assert len(index) == len(pickle.loads(pickle.dumps(index))) == 4


def test_eight_threads_get_the_same_answers(index):
    index.add([Document("ja1", "茶と急須"), Document("ja2", "茶と急須と湯")])
    queries = ["tea", "茶", "急須と茶", "bus"] * 100
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(index.related, queries)) == list(map(index.related, queries))


def test_parent_and_child_both_work_after_a_fork_during_reads(index):
    def child():
        assert index.related("tea", min_confidence=0)[0].term == "kettle"
        index.add([Document(str(os.getpid()), "river")])

    with reading(index, 2):
        for _ in range(5):
            process = FORK.Process(target=child)
            process.start()
            process.join(60)
            assert process.exitcode == 0
    assert (len(index), index.check().faults) == (8, ())


def test_two_writers_take_turns_beside_a_reader_while_the_map_grows(index, tmp_path, pytestconfig):
    with reading(index, 1):
        commands = ([sys.executable, "-c", ADD, str(index.path), seed] for seed in "12")
        writers = [subprocess.Popen(command, cwd=pytestconfig.rootpath) for command in commands]
        assert [writer.wait(120) for writer in writers] == [0, 0]
    fresh = Index(tmp_path / "fresh", create=True)
    fresh.add(chain(documents(*TEA), bulk(3000, 1), bulk(3000, 2)))
    assert index.terms(raw=True) == fresh.terms(raw=True)
    assert index.stats().weights == fresh.stats().weights
    assert index.check().faults == ()


def churn(index):
    for seed in range(6):
        index.add(bulk(150, seed, words=20))
        index.remove(f"{seed}-{number}" for number in range(0, 150, 2))
        index.compact() if seed % 2 else index.rebuild()


def test_readers_in_threads_and_processes_carry_on_through_compaction(index):
    stop = FORK.Event()
    process = FORK.Process(target=read_until, args=(index, stop))
    process.start()
    try:
        with reading(index, 1):
            churn(index)
    finally:
        stop.set()
    process.join(60)
    assert process.exitcode == 0
    assert len(list(index.path.glob("*.mdb"))) == 1


def test_a_write_after_another_process_compacted_is_not_lost(index):
    process = FORK.Process(target=index.compact)
    process.start()
    process.join(60)
    index.add([Document("late", "river")])
    shutil.copytree(index.path, index.path.with_name("copy"))
    assert "late" in Index(index.path.with_name("copy")).ids()


def test_compact_gives_space_back_and_keeps_permissions(index):
    index.add(bulk(1000))
    index.remove(index.ids()[3:])
    next(index.path.glob("*.mdb")).chmod(0o640)
    before = index.stats().bytes
    assert index.compact().bytes < before / 3
    assert next(index.path.glob("*.mdb")).stat().st_mode & 0o777 == 0o640


@pytest.mark.skipif(os.geteuid() != 0, reason="needs root, to become another user")
def test_a_user_who_may_only_read_gets_whole_commits_beside_a_writer():
    def reader(index, stop):
        os.setuid(65534)
        with pytest.raises(StorageError, match="cannot write"):
            index.remove(["0"])
        read_until(index, stop)

    def idle_reader(index, stop, ready):
        os.setuid(65534)
        before = len(index)
        ready.set()
        stop.wait()
        assert len(index) > before

    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        index = Index(folder, create=True)
        index.add(documents(*TEA))
        stop = FORK.Event()
        process = FORK.Process(target=reader, args=(index, stop))
        idle = FORK.Process(target=idle_reader, args=(index, stop, ready := FORK.Event()))
        process.start()
        idle.start()
        try:
            assert ready.wait(60)
            for document in bulk(100):
                index.add([document])
            churn(index)
        finally:
            stop.set()
        process.join(60)
        idle.join(60)
        assert process.exitcode == idle.exitcode == 0


def move_in(copy, path):
    path.rename(path.with_name("old"))
    copy.rename(path)


def delete_and_copy(copy, path):
    shutil.rmtree(path)
    shutil.copytree(copy, path)


def copy_over(copy, path):
    shutil.copytree(copy, path, dirs_exist_ok=True)


def link(copy, path):
    path.rename(path.with_name("old"))
    path.symlink_to(copy)


def ids_in_a_copy(path):
    return Index(shutil.copytree(path, path.with_name("seen"))).ids()


@pytest.mark.parametrize("first", ["read", "write"])
@pytest.mark.parametrize("restore", [move_in, delete_and_copy, copy_over, link])
def test_an_open_index_follows_a_folder_that_is_replaced_by_a_copy(index, tmp_path, restore, first):
    copy = shutil.copytree(index.path, tmp_path / "copy")
    Index(copy).remove(["2"])
    index.add([Document("undone", "tea, river")])  # so that both are at a commit of the same number
    assert len(index) == 4
    restore(copy, index.path)
    if first == "read":
        assert (len(index), index.search("river")) == (2, ())
    assert index.add([Document("late", "river")]).added == 1
    assert ids_in_a_copy(index.path) == index.ids() == ["0", "1", "late"]
    assert index.check().faults == ()


def test_an_open_index_and_its_pickle_follow_a_link_even_to_an_old_format(index, tmp_path, pytestconfig):
    (current := tmp_path / "current").symlink_to(index.path)
    opened = Index(current)
    pickled = pickle.dumps(opened)
    shutil.unpack_archive(pytestconfig.rootpath / "tests/indexes/format-1.zip", tmp_path / "next")
    current.unlink()
    current.symlink_to(tmp_path / "next")
    assert (len(opened), len(pickle.loads(pickled)), len(index)) == (5, 5, 3)


@pytest.mark.parametrize("write", ["add", "rebuild"])
@pytest.mark.parametrize("restore", [move_in, delete_and_copy, copy_over, link])
def test_a_write_fails_if_the_folder_is_replaced_under_it_and_harms_nothing(index, tmp_path, restore, write):
    index.backup(tmp_path / "copy")
    index.remove(["1", "2"])

    def given():
        yield Document("late", "river")
        restore(tmp_path / "copy", index.path)

    with pytest.raises(StorageError, match="replaced during this write"):
        index.add(given()) if write == "add" else index.rebuild(progress=lambda *_: list(given()))
    assert (index.ids(), index.check().faults) == (["0", "1", "2"], ())


def test_a_writer_that_waited_for_a_replaced_folder_writes_to_the_new_one(index, tmp_path):
    index.backup(tmp_path / "copy")
    with ThreadPoolExecutor(1) as pool:
        with index.writing():
            waiting = pool.submit(index.add, [Document("late", "river")])
            time.sleep(0.1)
            move_in(tmp_path / "copy", index.path)
        assert waiting.result().added == 1
    assert "late" in ids_in_a_copy(index.path)


def test_one_thread_can_write_by_two_paths_within_one_turn(index, tmp_path):
    (tmp_path / "link").symlink_to(index.path)
    with index.writing():
        index.remove(["0"])
        Index(tmp_path / "link").compact()
        index.remove(["1"])
    assert index.ids() == ["2"]


@contextmanager
def committing(index):
    """Another thread stays inside a commit until the block ends."""
    inside, done = threading.Event(), threading.Event()

    def commit(txn):
        txn.set_value("note slow", True)
        inside.set()
        assert done.wait(30)

    with ThreadPoolExecutor(1) as pool:
        writer = pool.submit(index._write, commit)
        assert inside.wait(30)
        try:
            yield
        finally:
            done.set()
        writer.result()


def test_readers_and_backups_do_not_wait_for_a_commit(index, tmp_path, pytestconfig):
    with committing(index):
        code = "import sys, csm_search; sys.exit(len(csm_search.Index(sys.argv[1])))"
        assert subprocess.call([sys.executable, "-c", code, index.path], cwd=pytestconfig.rootpath) == 3
        assert (index.note("slow"), index.backup(tmp_path / "copy").documents) == (None, 3)
    assert index.note("slow")


def test_a_fork_waits_for_a_commit_while_readers_go_on_and_the_child_can_write(index):
    child = FORK.Process(target=index.remove, args=(["0"],))
    forking = threading.Thread(target=child.start)
    with committing(index):
        forking.start()
        time.sleep(0.1)
        assert len(index) == 3 and forking.is_alive()
    forking.join()
    child.join(30)
    assert (child.exitcode, len(index), index.note("slow")) == (0, 2, True)


@pytest.mark.parametrize("fork", [os.fork, ctypes.PyDLL(None).fork], ids=["in Python", "in C"])
def test_a_child_forked_during_a_turn_does_not_keep_the_writers_lock(index, fork):
    with ThreadPoolExecutor(1) as pool:
        with index.writing():
            if not (child := fork()):
                ctypes.PyDLL(None).sleep(60)
                os._exit(0)
        try:
            assert pool.submit(index.remove, ["0"]).result(10).removed == 1
        finally:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)


def test_backups_beside_a_writer_are_whole_commits(index, tmp_path):
    writer = FORK.Process(target=churn, args=(index,))
    writer.start()
    for number in range(8):
        index.backup(tmp_path / str(number))
        copy = Index(tmp_path / str(number))
        assert copy.check().faults == () and len(copy) % 75 == 3
    writer.join(60)
    assert writer.exitcode == 0


def test_a_backup_is_as_private_as_the_index_and_overwrites_nothing(index, tmp_path):
    index.path.chmod(0o750)
    next(index.path.glob("*.mdb")).chmod(0o640)
    copy = tmp_path / "copy"
    assert index.backup(copy).documents == 3
    assert [path.stat().st_mode & 0o777 for path in (copy, *copy.glob("*.mdb"))] == [0o750, 0o640]
    for taken in (copy, index.path):
        with pytest.raises(InputError, match="there already"):
            index.backup(taken)


def test_a_worker_forked_in_c_reads_in_constant_memory(index):
    if not (child := ctypes.PyDLL(None).fork()):
        grown = True
        try:
            len(index)
            before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
            assert all(len(index) for _ in range(20_000))
            grown = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss > 1.01 * before
        finally:
            os._exit(grown)
    assert os.waitpid(child, 0)[1] == 0


def test_a_child_forked_inside_a_call_can_read_and_is_refused_a_write(index, monkeypatch):
    def child():
        assert len(index) == 3
        with pytest.raises(StorageError, match="forked during"):
            index.remove(["0"])

    monkeypatch.setattr("csm_search.store.usage._READ_WAIT_SECONDS", 0)
    process = FORK.Process(target=child)
    index.read(lambda _: process.start())
    process.join(30)
    assert process.exitcode == 0
