import json
import signal
import socket
import subprocess
import sys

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
