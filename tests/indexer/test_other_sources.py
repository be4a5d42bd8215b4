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
