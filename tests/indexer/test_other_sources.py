import json
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

from distributed import LocalCluster
from whoosh.fields import ID, TEXT, Schema
from whoosh.index import create_in

from csm_search import Document


def whoosh_index(body_stored=True):
    Path("search").mkdir()
    schema = Schema(path=ID(stored=True, unique=True), title=TEXT(stored=True), body=TEXT(stored=body_stored))
    index = create_in("search", schema)
    with index.writer() as writer:
        writer.add_document(path="/a", title="Tea", body="kettle")
        writer.add_document(path="/b", title="Bus")
    return index


def test_a_whoosh_index_is_read_and_followed(cli, indexed):
    index = whoosh_index()
    assert cli("add", "--from-whoosh", "search", "--url-field", "path").code == 0
    assert list(indexed()) == ["/a", "/b"]
    index.delete_by_term("path", "/b")
    cli("sync", "--from-whoosh", "search")
    assert indexed() == {"/a": Document("/a", "kettle", "Tea", "/a")}


def test_a_whoosh_index_without_stored_text_is_explained(cli):
    whoosh_index(body_stored=False)
    run = cli("add", "--from-whoosh", "search")
    assert (run.code, "stored: path, title" in run.err) == (1, True)
    assert "cannot be opened as a Whoosh index" in cli("add", "--from-whoosh", ".").err


def test_analysis_runs_on_a_dask_cluster(cli, write, indexed):
    write({"a.txt": "茶と急須"})
    settings = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": None}
    with LocalCluster(n_workers=1, processes=False, **settings) as cluster:
        assert cli("add", "a.txt", "--scheduler", cluster.scheduler_address).code == 0
        assert cluster.scheduler.n_tasks > 0
    assert (list(indexed()), cli("check").code) == (["a.txt"], 0)


def test_watching_follows_edits_and_a_rebuilt_folder(write, indexed, tmp_path):
    def wait_for(ids):
        deadline = time.monotonic() + 30
        while list(indexed(tmp_path / "index")) != ids:
            assert time.monotonic() < deadline
            time.sleep(0.05)

    write({"docs/sub/a.md": "tea"})
    command = [sys.executable, "-m", "indexer", "sync", "docs", "--watch", "--json", "--index", "index"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as watcher:
        try:
            assert json.loads(watcher.stdout.readline())["added"] == 1
            write({"docs/sub/b.md": "cup"})
            wait_for(["docs/sub/a.md", "docs/sub/b.md"])
            shutil.rmtree(tmp_path / "docs")
            write({"docs/sub/c.md": "pot"})
            wait_for(["docs/sub/c.md"])
            write({"docs/sub/d.md": "jug"})
            wait_for(["docs/sub/c.md", "docs/sub/d.md"])
            watcher.send_signal(signal.SIGINT)
            assert b"Traceback" not in watcher.communicate(timeout=30)[1]
            assert watcher.returncode == 130
        finally:
            watcher.kill()
