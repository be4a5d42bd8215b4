"""Break things around a live index, and count what survives. Mounts and namespaces need root.

python -m benchmarks.faults [KILLS [TRIAL ...]]
"""

import json
import multiprocessing
import os
import random
import shutil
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
from csm_search import CsmError, Document, Index

QUERY = "tibababak"


def start(index: Path, *arguments: object) -> subprocess.Popen:
    command = [sys.executable, "-m", "indexer", *map(str, arguments), "--index", str(index)]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)


def finish(index: Path, *arguments: object) -> None:
    process = start(index, *arguments)
    assert process.wait() == 0, process.stderr.read()


def fetch(url: str):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=30) as response:
        return json.load(response)


@contextmanager
def running(*command: object, **options) -> Iterator[subprocess.Popen]:
    process = subprocess.Popen(list(map(str, command)), start_new_session=True, **options)
    try:
        yield process
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@contextmanager
def serving(index: Path, *before: str) -> Iterator[str]:
    """Yields the address that asks for the terms related to `QUERY`."""
    command = (sys.executable, "-m", "indexer", "serve", "--port", 0, "--json", "--index", index)
    with running(*before, *command, stdout=subprocess.PIPE, text=True) as server:
        printed = ""
        while not printed.rstrip().endswith("}"):
            printed += server.stdout.readline() or sys.exit("the server did not start")
        yield f"{json.loads(printed)['url'].rstrip('/')}/api/related?min_confidence=0&q={QUERY}"


def write(file: Path, documents) -> Path:
    file.parent.mkdir(exist_ok=True)
    file.write_text("".join(json.dumps({"id": d.id, "text": d.text}) + "\n" for d in documents))
    return file


def assert_same(index: Index, documents, folder: Path) -> None:
    fresh = Index(tempfile.mkdtemp(dir=folder), create=True)
    fresh.add(documents)
    assert index.check().faults == () and index.ids() == fresh.ids()
    assert index.terms(raw=True) == fresh.terms(raw=True)
    assert index.related(QUERY, min_confidence=0) == fresh.related(QUERY, min_confidence=0)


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
    """Each is killed inside its snapshot."""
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
    assert index.related(QUERY, min_confidence=0) and index.check().faults == ()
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
            assert reader.check().faults == () and reader.related(QUERY, min_confidence=0)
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
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor(1) as pool:
        options = f"--preload --workers 2 --worker-class asgi --bind fd://{listener.fileno()} served:app"
        command = [sys.executable, "-m", "gunicorn", "--log-level", "error", *options.split()]
        server = subprocess.Popen(command, cwd=folder, pass_fds=[listener.fileno()])
        try:
            writer, answers = pool.submit(_churn, index, 300), 0
            while not writer.done() or answers < 1000:
                assert fetch(
                    f"http://127.0.0.1:{listener.getsockname()[1]}/api/related?min_confidence=0&q={QUERY}"
                )
                answers += 1
            writer.result()
        finally:
            server.terminate()
            server.wait()
    return f"{answers:,} requests, none failed, beside 300 commits and 6 compactions"


def uwsgi(folder: Path) -> str:
    """By default it opens the index at import, then forks in C and runs none of Python's hooks."""
    index = Index(folder / "index", create=True)
    index.add(corpus(2000))
    (folder / "served.py").write_text(
        "import csm_search, os\nindex = csm_search.Index('index')\nlen(index)\n"
        "def application(request, respond):\n"
        "    if request['PATH_INFO'] == '/write':\n"
        "        index.set_note('worker', os.getpid())\n"
        "    respond('200 OK', [])\n"
        f"    return [b'%d' % len(index.related({QUERY!r}, raw=True))]\n"
    )
    requests = 3000
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor(1) as pool:
        options = f"--master --processes 2 --http-socket fd://{listener.fileno()} --wsgi-file served.py"
        command = (Path(sys.executable).with_name("uwsgi"), "--home", sys.prefix, *options.split())
        with running(*command, cwd=folder, pass_fds=[listener.fileno()], stderr=subprocess.DEVNULL):
            address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
            for number in range(requests):
                if number == requests // 2:  # until then, the workers keep the map that they inherited
                    writer = pool.submit(_churn, index, 100)
                assert fetch(address + ("write" if number > 1200 and number % 50 == 0 else ""))
            writer.result()
    assert index.check().faults == () and index.note("worker") and len(index) == 2100
    return (
        f"{requests:,} requests, some of them writes, none failed; half beside 100 commits and 2 compactions"
    )


def containers(folder: Path) -> str:
    alone, rounds, answers = ("unshare", "--pid", "--fork"), 10, 0
    path, file = folder / "index", write(folder / "site/articles.jsonl", corpus(1000))
    finish(path, "add", file)
    with serving(path, *alone) as url:
        for number in range(1, rounds + 1):
            write(file, corpus(1000 + 50 * number))
            command = [*alone, sys.executable, "-m", "indexer", "sync", "--index", path]
            sync = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            while sync.poll() is None:
                assert fetch(url)
                answers += 1
            assert sync.returncode == 0
    assert_same(Index(path), corpus(1000 + 50 * rounds), folder)
    return f"`serve` and {rounds} runs of `sync`, each as process 1; {answers:,} requests, none failed"


def restores(folder: Path) -> str:
    """By turns, move a backup into place or point a link at it."""
    path, file, rounds = folder / "index", write(folder / "site/articles.jsonl", corpus(500)), 6
    finish(path, "add", file.parent)
    index, quiet = Index(path), dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
    watch = (sys.executable, "-m", "indexer", "sync", "--watch", "--index", path)
    with serving(path) as url, running(*watch, **quiet):
        for number in range(rounds):
            index.backup(copy := folder / f"backup-{number}")
            Index(copy).pin(QUERY, pinned := f"restored{'abcdef'[number]}")
            with index.writing():  # between two passes of the watcher
                path.rename(folder / f"old-{number}")
                path.symlink_to(copy) if number % 2 else copy.rename(path)
            assert pinned in str(fetch(url))
            write(file, corpus(size := 501 + number))
            deadline = time.monotonic() + 60
            while len(Index(path)) != size:
                assert time.monotonic() < deadline
                time.sleep(0.1)
    return f"{rounds} restores, each followed by an open `Index`, `serve` and `sync --watch`"


def forks(folder: Path) -> str:
    """Children that outlive the writer's turn. Every tenth writes too."""
    index, children = Index(folder, create=True), []
    context = multiprocessing.get_context("fork")
    with ThreadPoolExecutor(1) as pool:
        writer = pool.submit(_churn, index, 1000)
        while not writer.done() and len(children) < 300:
            target = (time.sleep, (600,)) if len(children) % 10 else (index.set_note, ("child", 1))
            children.append(context.Process(target=target[0], args=target[1]))
            children[-1].start()
        try:
            writer.result(300)
            for child in children[::10]:
                child.join(60)
                assert child.exitcode == 0
        finally:
            for child in children:
                child.kill()
                child.join()
    assert len(index) == 1000 and index.check().faults == ()
    return f"{len(children)} forks beside a thread's 1,000 commits; no writer hung"


def backups(folder: Path) -> str:
    index, made = Index(folder / "index", create=True), 0
    index.add(corpus(2000))
    writer = multiprocessing.get_context("fork").Process(target=_churn, args=(index, 300))
    writer.start()
    while writer.is_alive():
        before = len(index)
        documents = index.backup(folder / "copy").documents
        assert before <= documents <= len(index) and Index(folder / "copy").check().faults == ()
        shutil.rmtree(folder / "copy")
        made += 1
    assert writer.exitcode == 0
    return f"{made} backups beside 300 commits and 6 compactions, all whole"


def _answers(index: Index) -> object:
    terms = index.terms(raw=True)
    asked = [term.term for term in terms[::40]]
    return (
        (terms, index.rules(), index.sources(), index.note("kept"), index.headwords(), index.stats()),
        [index.document(key) for key in index.ids()],
        [(index.related(term, raw=True), index.search(term)) for term in asked],
    )


_OUTCOMES = ("harmless", "crashed", "found", "refused at opening", "unseen")


def _judge(path: Path, expected: object) -> None:
    """Exits with its place in `_OUTCOMES`. An exception exits with 1."""
    signal.alarm(60)
    try:
        index = Index(path)
    except CsmError:
        sys.exit(3)
    sys.exit(2 if index.check().faults else 0 if _answers(index) == expected else 4)


def flips(folder: Path, count: int) -> str:
    """A third anywhere, a third in the heads of pages, a third in the file's header and its branch pages."""
    with Index(folder, create=True) as index:
        index.add(corpus(30), source="feed")
        index.describe([("lion", "A lion is a kind of cat.")])
        index.block(QUERY, "bababak")
        index.compact()
        index.set_note("kept", [1])
        expected = _answers(index)
    del index
    file, draw, outcomes = next(folder.glob("*.mdb")), random.Random(0), Counter()
    whole, page = file.read_bytes(), os.sysconf("SC_PAGESIZE")
    starts = range(0, len(whole), page)
    branches = [
        at for start in starts if whole[start + 10] == 1 for at in range(start, start + page) if whole[at]
    ]
    places = (
        range(len(whole)),
        [start + at for start in starts for at in range(24)],
        [*range(152), *range(page, page + 152), *branches],
    )
    for number in range(count):
        damaged = bytearray(whole)
        damaged[draw.choice(places[number % 3])] ^= 1 << draw.randrange(8)
        file.write_bytes(damaged)
        process = multiprocessing.get_context("fork").Process(target=_judge, args=(folder, expected))
        process.start()
        process.join()
        outcomes[_OUTCOMES[process.exitcode if process.exitcode >= 0 else 1]] += 1
    return ", ".join(f"{outcomes[outcome]:,} {outcome}" for outcome in _OUTCOMES)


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


def main(count: int, chosen: list[str]) -> None:
    trials = {"`kill -9`": lambda folder: kills(folder, count), "Killed readers": killed_readers}
    trials |= {"Forked gunicorn workers": gunicorn, "uWSGI": uwsgi, "Dask": dask, "Forks": forks}
    trials |= {
        "Restores": restores,
        "Backups": backups,
        "Flipped bits": lambda folder: flips(folder, 6 * count),
    }
    if os.geteuid() == 0:
        trials |= {"Full disk": full_disk, "Read-only mount": read_only_mount, "Two containers": containers}

    def rows() -> Iterator[list[str]]:
        for name in chosen or trials:
            with tempfile.TemporaryDirectory() as folder:
                yield [name, trials[name](Path(folder))]

    table("Faults", ["Fault", "Outcome"], rows())


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200, sys.argv[2:])
