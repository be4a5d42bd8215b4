import multiprocessing
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

import pytest

from csm_search import Document, Index, StorageError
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
        assert index.related("tea")[0].term == "kettle"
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
        assert index.related("tea")[0].term == "kettle"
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
