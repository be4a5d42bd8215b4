import json
import signal
import socket
import subprocess
import sys

import httpx
import pytest

from csm_search import Document, Index

OPEN = {"audience": "public"}


@pytest.fixture
def index(cli):
    with Index(".csm-index", create=True) as index:
        index.add([Document("a", "tea, kettle", fields=OPEN), Document("b", "bus, ticket")])
        yield index


@pytest.mark.parametrize("workers", ["1", "2"])
def test_serve_listens_on_loopback_sees_new_articles_in_scope_edits_and_stops_on_ctrl_c(index, workers):
    command = [sys.executable, "-m", "indexer", "serve", "--port", "0", "--workers", workers, "--json"]
    command += ["--where", "audience=public", "--edit"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            url, edit_url = json.loads(server.stdout.readline()).values()
            assert url.startswith("http://127.0.0.1:")
            with httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
                assert client.get("api/related?q=violin").json() == []
                index.add([Document("c", "violin, bow", fields=OPEN), Document("d", "violin, secret")])
                assert [found["term"] for found in client.get("api/related?q=violin").json()] == ["bow"]
                key = edit_url.removeprefix(f"{url}#key=")
                client.post("api/rules?action=block&term=bow", headers={"x-csm-key": key})
                assert client.get("api/related?q=violin").json() == []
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
    ("options", "code", "reason"),
    [
        (["--where", "audiense=public"], 1, "There are: audience"),
        (["--since", "soon"], 2, "must be a date"),
        (["--edit", "--no-page"], 2, "needs the page"),
        (["--edit", "--host", "0.0.0.0"], 1, "this machine alone"),
    ],
)
def test_serve_refuses_a_wrong_scope_and_editing_from_afar(cli, index, options, code, reason):
    run = cli("serve", "--port", 0, *options)
    assert (run.code, reason in run.err) == (code, True)
