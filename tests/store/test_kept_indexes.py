"""An index of each released format is kept in tests/indexes. Never write one again: add one at a release."""

import multiprocessing
import os
import shutil
import signal
import tempfile
from pathlib import Path

import lmdb
import msgpack
import pytest

from csm_search import Document, Index, IndexFormatError, Rule
from csm_search.store import FORMAT_VERSION

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
KEPT = Path(__file__).parent.parent / "indexes"
FORK = multiprocessing.get_context("fork")


@pytest.fixture
def old():
    with tempfile.TemporaryDirectory() as folder:  # where another user can read it
        Path(folder).chmod(0o755)
        shutil.unpack_archive(KEPT / "format-1.zip", folder)
        yield Path(folder)


def assert_whole(path):
    index = Index(path)
    assert (index.check().faults, index.stats().format) == ((), FORMAT_VERSION)
    assert index.ids() == ["bus", "comic", "kettle", "茶1", "茶2"]
    assert index.document("茶1") == Document("茶1", "茶と急須と湯。", "茶の道具", "https://example.org/tea")
    assert index.sources()["feed"].fingerprint == "v1"
    assert (index.term_list(), index.note("kept")) == (("進撃の巨人",), {"a": [1]})
    assert {(rule.action, frozenset((rule.term, rule.other))) for rule in index.rules()} == {
        ("pin", frozenset(("kettle", "急須"))),
        ("block", frozenset(("湯", None))),
    }
    assert "ライオン" in index.headwords()
    assert len(list(path.glob("*.mdb"))) == 1
    return index


def put(path, table, entries):
    """Add to a format 1 file what release 0.1 would have written."""
    with lmdb.open(str(next(path.glob("*.mdb"))), subdir=False, max_dbs=30) as environment:
        database = environment.open_db(table.encode())
        with environment.begin(database, write=True) as txn:
            for key, value in entries.items():
                txn.put(key.encode(), msgpack.packb(value))


def run(*targets):
    processes = [FORK.Process(target=target) for target in targets]
    for process in processes:
        process.start()
    for process in processes:
        process.join(60)
    return [process.exitcode for process in processes]


@pytest.mark.parametrize("archive", sorted(KEPT.glob("format-*.zip")), ids=lambda archive: archive.stem)
def test_an_index_of_every_released_format_opens_whole_and_takes_changes(tmp_path, archive):
    shutil.unpack_archive(archive, tmp_path)
    index = assert_whole(tmp_path)
    assert index.search("kettles")[0].id == "kettle"
    index.add([Document("new", "茶と茶碗")])
    index.remove(["bus"])
    assert (len(index), index.check().faults) == (5, ())


def test_a_trained_model_is_carried_over(old):
    put(old, "name_value", {"hierarchy model frequency": {"weights": [0.5]}})
    assert Index(old).untrain(model="frequency")


def test_rules_that_now_coincide_leave_the_block_and_those_without_meaning_are_named(old, caplog):
    rules = {
        "a": [("block", "a", "bus", "b", "stop")],
        "c": [("pin", "c", "Bus", "d", "Stop"), ("pin", "c", "Tea", "e", "tea")],
        "f": [("block", "f", "kettle", "g", "。"), ("block", "f", "、", "", "")],
    }
    put(old, "term_rules", rules)
    kept = Index(old).rules()
    assert [rule.action for rule in kept if rule.term.lower() in ("bus", "stop")] == ["block"]
    assert len(kept) == 3 and Rule("block", "kettle", None) not in kept
    assert caplog.text.count("is dropped") == 3


@pytest.mark.parametrize("step", ["fsync", "replace", "unlink"])
@pytest.mark.parametrize("calls", [0, 1])
def test_a_kill_during_the_upgrade_loses_nothing(old, step, calls):
    def upgrade():
        real, left = getattr(os, step), iter(range(calls))

        def die_or_do(*arguments, **options):
            if next(left, None) is None:
                os.kill(os.getpid(), signal.SIGKILL)
            real(*arguments, **options)

        setattr(os, step, die_or_do)
        Index(old).rebuild()

    assert run(upgrade) == [-signal.SIGKILL]
    Index(old).compact()
    assert_whole(old)


def test_processes_that_open_an_old_index_at_once_all_get_it_whole(old):
    assert run(*[lambda: assert_whole(old)] * 3) == [0, 0, 0]


@pytest.mark.skipif(os.geteuid() != 0, reason="needs root, to become another user")
def test_a_user_who_may_only_read_is_told_the_command_that_upgrades(old, cli):
    def reader():
        os.setuid(65534)
        with pytest.raises(IndexFormatError, match=f"run: csm-search rebuild --index {old}$"):
            Index(old)

    assert run(reader) == [0]
    assert cli("rebuild", "--index", old).code == 0
    assert_whole(old)


def test_a_truncated_old_index_is_refused_and_left_alone(old):
    os.truncate(file := next(old.glob("*.mdb")), 20_000)
    with pytest.raises(IndexFormatError, match="truncated"):
        Index(old)
    assert list(old.glob("*.mdb")) == [file]
