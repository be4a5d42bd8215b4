import json
import signal
import socket
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from csm_search import Document, Index


@pytest.fixture
def index(cli):
    with Index(".csm-index", create=True) as index:
        index.add([Document("a", "tea, kettle"), Document("b", "bus, ticket")])
        yield index


@pytest.mark.parametrize("workers", ["1", "2"])
def test_serve_listens_on_loopback_sees_new_articles_and_stops_on_ctrl_c(index, workers):
    command = [sys.executable, "-m", "indexer", "serve", "--port", "0", "--workers", workers, "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = json.loads(server.stdout.readline())["url"]
            assert url.startswith("http://127.0.0.1:")
            with httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
                assert client.get("api/related?q=violin").json() == []
                index.add([Document("c", "violin, bow")])
                assert client.get("api/related?q=violin").json()[0]["term"] == "bow"
                assert client.get("", headers={"host": "rebound.example"}).status_code == 400
        finally:
            server.send_signal(signal.SIGINT)
        assert server.wait(60) == 0


def test_serve_names_a_missing_index(cli):
    run = cli("serve", "--port", 0)
    assert (run.code, "no index" in run.err) == (1, True)


def test_serve_names_a_port_that_is_taken(cli, index):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        run = cli("serve", "--port", port)
    assert (run.code, f"port {port}: Address already in use" in run.err) == (1, True)


@pytest.mark.parametrize(
    ("kind", "written"), [("static", "out/csm-terms-1-0.json"), ("skos", "out"), ("csv", "out")]
)
def test_each_export_writes_the_terms(cli, index, kind, written):
    assert cli("export", kind, "out", "--json").json["terms"] == 4
    assert "kettle" in Path(written).read_text(encoding="utf-8")


@pytest.mark.parametrize("kind", ["skos", "csv"])
def test_a_dash_sends_the_export_and_nothing_else_to_standard_output(cli, index, kind):
    cli("export", kind, "out")
    assert cli("export", kind, "-").out == Path("out").read_bytes().decode()
    assert cli("export", kind, "-", "--json").code == cli("export", "static", "-").code == 2
    assert not Path("-").exists()


def test_an_export_sends_no_control_code_to_a_terminal(cli, index, monkeypatch):
    index.pin("tea", "red \x1b[31m leaf")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert "red \\x1b[31m leaf" in cli("export", "csv", "-").out


def test_a_failed_export_keeps_the_earlier_file(cli, index):
    Path("terms.ttl").write_text("earlier")
    assert cli("export", "skos", "terms.ttl", "--base", "no scheme").code == 1
    assert Path("terms.ttl").read_text() == "earlier"
    assert {file.name for file in Path().iterdir()} == {".csm-index", "terms.ttl"}


def test_an_export_never_overwrites_the_index(cli, index):
    assert cli("export", "csv", ".csm-index/index.json").code == 1
    assert len(index) == 2


def test_a_site_that_holds_its_own_export_syncs_cleanly(cli):
    Path("site").mkdir()
    for name, text in enumerate(["tea, kettle", "bus, ticket"]):
        Path(f"site/{name}.txt").write_text(text)
    cli("add", "site")
    assert cli("export", "static", "site/related", "--json").json["terms"] == 4
    assert cli("sync").code == 0
    assert len(Index(".csm-index")) == 2
