"""Break things around a live index, and count what survives. The mounts need root.

python -m benchmarks.faults [KILLS]
"""

import json
import multiprocessing
import os
import random
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from benchmarks.synthetic import corpus
from benchmarks.timing import seconds, table
from csm_search import Document, Index

QUERY = "tibababak"


def start(index: Path, *arguments: object) -> subprocess.Popen:
    command = [sys.executable, "-m", "indexer", *map(str, arguments), "--index", str(index)]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)


def finish(index: Path, *arguments: object) -> None:
    process = start(index, *arguments)
    assert process.wait() == 0, process.stderr.read()


def write(file: Path, documents) -> Path:
    file.parent.mkdir(exist_ok=True)
    file.write_text("".join(json.dumps({"id": d.id, "text": d.text}) + "\n" for d in documents))
    return file


def assert_same(index: Index, documents, folder: Path) -> None:
    fresh = Index(tempfile.mkdtemp(dir=folder), create=True)
    fresh.add(documents)
    assert index.check().faults == () and index.ids() == fresh.ids()
    assert index.terms(raw=True) == fresh.terms(raw=True) and index.related(QUERY) == fresh.related(QUERY)


def kills(folder: Path, count: int) -> str:
    """Kill each command between its start-up and its usual end, with a new acknowledged write before each."""
    draw, path, file = random.Random(0), folder / "index", folder / "site/articles.jsonl"
    index, acknowledged, killed = Index(path, create=True), [], Counter()

    def edit(version: int) -> list[Document]:
        documents = [
            Document(str(n), d.text) for n, d in enumerate(corpus(draw.randint(2000, 2400), version))
        ]
        write(file, documents)
        return documents

    commands = {"add": ["add", file], "sync": ["sync"], "compact": ["compact"], "rebuild": ["rebuild"]}
    usual = {}
    for version, (name, arguments) in enumerate(commands.items()):
        documents = edit(version)
        usual[name] = seconds(lambda: finish(path, *arguments))  # noqa: B023
    start_up = seconds(lambda: finish(path, "stats"))
    while killed.total() < count:
        name = min(commands, key=killed.__getitem__)
        acknowledged.append(Document(f"kept-{len(acknowledged)}", QUERY))
        index.add(acknowledged[-1:])
        if name in ("add", "sync"):
            documents = edit(10 + len(acknowledged))
        before = {key: index.document(key) for key in index.ids()}
        process = start(path, *commands[name])
        time.sleep(draw.uniform(0.8 * start_up, usual[name]))
        process.kill()
        process.communicate()
        killed[name] += process.returncode == -signal.SIGKILL
        assert index.check().faults == ()
        wanted = {document.id: document for document in (*documents, *acknowledged)}
        assert all(index.document(key) in (old, wanted.get(key)) for key, old in before.items())
        assert all(index.document(document.id) == document for document in acknowledged)
    finish(path, "sync")
    assert_same(index, [*documents, *acknowledged], folder)
    return f"{dict(killed)}; `check` clean and nothing acknowledged lost after each"


@contextmanager
def mounted(target: Path, *arguments: object) -> Iterator[Path]:
    target.mkdir()
    subprocess.run(["mount", *map(str, arguments), target], check=True)
    try:
        yield target
    finally:
        subprocess.run(["umount", "--lazy", target], check=True)


def full_disk(folder: Path) -> str:
    first, more = write(folder / "first.jsonl", corpus(2000)), write(folder / "more.jsonl", corpus(4000, 1))
    refused = 0
    with mounted(folder / "disk", "-t", "tmpfs", "-o", "size=80m", "none") as disk:
        finish(disk / "index", "add", first)
        for room in (0, 4096, 100_000, 2_000_000):
            status = os.statvfs(disk)
            (disk / "ballast").write_bytes(bytes(status.f_bavail * status.f_frsize - room))
            for arguments in (["add", more], ["compact"], ["rebuild"]):
                process = start(disk / "index", *arguments)
                message = process.communicate()[1]
                assert process.returncode == 1 and "cannot write the index" in message, (process, message)
                assert Index(disk / "index").check().faults == () and len(Index(disk / "index")) == 2000
                refused += 1
            (disk / "ballast").unlink()
        finish(disk / "index", "add", more)
        assert_same(Index(disk / "index"), [*corpus(2000), *corpus(4000, 1)], folder)
    return f"{refused} writes refused with a message, index whole after each; finished once there was room"


def killed_readers(folder: Path) -> str:
    """More than there are reader slots, each killed inside its snapshot."""
    index = Index(folder, create=True)
    index.add(corpus(1000))
    readers = 1100
    for _ in range(readers):
        process = multiprocessing.get_context("fork").Process(
            target=index.read, args=(lambda _: os.kill(os.getpid(), signal.SIGKILL),)
        )
        process.start()
        process.join()
        assert process.exitcode == -signal.SIGKILL
    before = index.stats().bytes
    for document in corpus(200, 1):
        index.add([document])
    assert index.related(QUERY) and index.check().faults == ()
    return f"{readers:,} killed; 200 commits later the file is {index.stats().bytes / before:.1f}x its size"


def _churn(index: Index, rounds: int) -> None:
    for number, document in enumerate(corpus(rounds, 1)):
        index.add([document])
        if number % 50 == 49:
            index.compact()


def read_only_mount(folder: Path) -> str:
    index = Index(folder / "index", create=True)
    index.add(corpus(2000))
    with mounted(folder / "view", "--bind", "-o", "ro", folder / "index") as view:
        writer = multiprocessing.get_context("fork").Process(target=_churn, args=(index, 300))
        writer.start()
        index.close()
        reader, checks = Index(view), 0
        while writer.is_alive():
            assert reader.check().faults == () and reader.related(QUERY)
            checks += 1
        assert writer.exitcode == 0 and len(reader) == 2300
    return f"{checks} full checks through the mount, all clean, beside 300 commits and 6 compactions"


def gunicorn(folder: Path) -> str:
    """The index is opened and read before the fork."""
    index = Index(folder / "index", create=True)
    index.add(corpus(2000))
    (folder / "served.py").write_text(
        "import csm_search, csm_web\nindex = csm_search.Index('index')\n"
        f"index.related({QUERY!r})\napp = csm_web.create_app(index)\n"
    )
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor(1) as pool:
        options = f"--preload --workers 2 --worker-class asgi --bind fd://{listener.fileno()} served:app"
        command = [sys.executable, "-m", "gunicorn", "--log-level", "error", *options.split()]
        server = subprocess.Popen(command, cwd=folder, pass_fds=[listener.fileno()])
        try:
            writer, answers = pool.submit(_churn, index, 300), 0
            while not writer.done() or answers < 1000:
                with opener.open(
                    f"http://127.0.0.1:{listener.getsockname()[1]}/api/related?q={QUERY}", timeout=30
                ) as r:
                    assert json.load(r)
                answers += 1
            writer.result()
        finally:
            server.terminate()
            server.wait()
    return f"{answers:,} requests, none failed, beside 300 commits and 6 compactions"


def dask(folder: Path) -> str:
    from distributed import Client, LocalCluster

    file = write(folder / "articles.jsonl", corpus(30_000))
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster) as client:
        address, victim = next(iter(client.run(os.getpid).items()))
        process = start(folder / "index", "add", file, "--scheduler", cluster.scheduler_address)
        while process.poll() is None and not client.processing().get(address):
            time.sleep(0.01)
        time.sleep(0.5)
        assert process.poll() is None and client.processing()[address]
        os.kill(victim, signal.SIGKILL)
        assert process.wait() == 0, process.stderr.read()
    assert_same(Index(folder / "index"), corpus(30_000), folder)
    return "1 of 2 workers killed with tasks in hand; 30,000 documents, equal to the local build"


def main(count: int) -> None:
    trials = {"`kill -9`": lambda folder: kills(folder, count), "Killed readers": killed_readers}
    trials |= {"Forked gunicorn workers": gunicorn, "Dask": dask}
    if os.geteuid() == 0:
        trials |= {"Full disk": full_disk, "Read-only mount": read_only_mount}

    def rows() -> Iterator[list[str]]:
        for name, trial in trials.items():
            with tempfile.TemporaryDirectory() as folder:
                yield [name, trial(Path(folder))]

    table("Faults", ["Fault", "Outcome"], rows())


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
