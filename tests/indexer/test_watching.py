import datetime
import json
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest


@pytest.fixture
def wait_for(cli, write, indexed, tmp_path):
    """Start `sync --watch` on an index of docs/, and give a function that waits for some ids."""

    def wait(*ids):
        deadline = time.monotonic() + 30
        while tuple(indexed()) != ids:
            assert time.monotonic() < deadline, list(indexed())
            time.sleep(0.05)

    write({"docs/sub/a.md": "tea", "mkdocs.yml": "site_name: Tea"})
    cli("add", "docs")
    command = [sys.executable, "-m", "indexer", "sync", "--watch", "--json"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as watcher:
        try:
            assert json.loads(watcher.stdout.readline())["unchanged"] == 1
            yield wait
            watcher.send_signal(signal.SIGINT)
            assert b"Traceback" not in watcher.communicate(timeout=30)[1]
            assert watcher.returncode == 130
        finally:
            watcher.kill()


def test_watching_follows_edits_a_rebuilt_folder_and_a_restored_index(write, wait_for):
    shutil.copytree(".csm-index", "copy")
    write({"docs/sub/b.md": "cup"})
    wait_for("docs/sub/a.md", "docs/sub/b.md")
    shutil.rmtree("docs")
    write({"docs/sub/c.md": "pot"})
    wait_for("docs/sub/c.md")
    Path(".csm-index").rename("old")
    Path("copy").rename(".csm-index")
    wait_for("docs/sub/c.md")
    write({"docs/sub/d.md": "jug"})
    wait_for("docs/sub/c.md", "docs/sub/d.md")


def test_watching_follows_new_paths_settings_and_the_clock(cli, write, wait_for):
    soon = datetime.datetime.now(datetime.UTC) + datetime.timedelta(seconds=1.5)
    write({"blog/b.md": "cup", "blog/c.md": f"---\npublishDate: {soon.isoformat()}\n---\npot"})
    cli("add", "blog")
    wait_for("blog/b.md", "blog/c.md", "docs/sub/a.md")
    write({"blog/b.md": "---\ndraft: true\n---\ncup"})
    wait_for("blog/c.md", "docs/sub/a.md")
    write({"mkdocs.yml": "site_name: Tea\nexclude_docs: sub/"})
    wait_for("blog/c.md")
