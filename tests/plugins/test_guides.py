"""Follow the guides: append each Python block to the file it names, and run each shell block."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def run(script, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    done = subprocess.run(
        ["sh", "-ec", script], cwd=folder, env=env | {"PATH": path}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def follow(page, folder):
    """What each shell block printed."""
    printed = []
    for language, block in re.findall(r"```(python|sh)\n(.*?)```", (DOCS / page).read_text(), re.DOTALL):
        if language == "sh":
            printed.append(run(block, folder))
        else:
            with (folder / block.split()[1]).open("a") as file:
                file.write(block)
    return printed


def test_the_whoosh_guide_runs_as_written(tmp_path):
    *_, searched, updated = follow("whoosh.md", tmp_path)
    also, first, second = searched.splitlines()
    assert "仏閣" in also
    assert re.match("1 .*>寺院</b>", first)
    assert re.match("2 .*>仏閣</b>", second)
    assert re.search("^4 .*>仏像</b>", updated, re.MULTILINE)


def test_the_django_guide_runs_as_written(tmp_path):
    follow("django.md", tmp_path)
    visit = "from django.test import Client;"
    visit += "print(Client(SERVER_NAME='127.0.0.1').get('/search/?q=寺院').content.decode())"
    page = json.loads(run(f'python manage.py shell -c "{visit}"', tmp_path).splitlines()[-1])
    assert [hit["title"] for hit in page["hits"]] == ["京都", "座禅"]
    assert "<em>仏閣</em>" in page["hits"][1]["excerpt"]
    assert "仏閣" in page["also"]
