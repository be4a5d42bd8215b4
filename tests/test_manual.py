import re
import subprocess
import sys
from pathlib import Path

import typer

from csm_search import Index
from indexer.cli import application

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def commands(group, prefix=""):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{name} ")
        else:
            yield prefix + name, command


def test_every_command_and_option_is_in_the_manual():
    manual = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)
    for name, command in commands(typer.main.get_command(application())):
        assert re.search(rf"(`|csm-search |indexer ){name}\b", manual), name
        for parameter in command.params:
            options = [*parameter.opts, *parameter.secondary_opts]
            assert not options[0].startswith("-") or any(option in manual for option in options), (
                name,
                options,
            )


def test_every_link_between_pages_leads_somewhere():
    for page in PAGES:
        prose = re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf-8"))
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            file = page.parent / target if target else page
            assert file.exists(), (page.name, target)
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", file.read_text(encoding="utf-8"))
                assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings], (
                    anchor
                )


def test_the_python_pages_example_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"(?s)```python\n(.*?)```", (ROOT / "docs/python.md").read_text(encoding="utf-8"))[1], {})
    assert "投票" in capsys.readouterr().out


def test_the_demo_shows_full_lists(tmp_path):
    subprocess.run([sys.executable, ROOT / "docs/demo.py", tmp_path], check=True)
    queries = re.findall(r"related (\w+)", (ROOT / "Makefile").read_text())
    assert queries and all(len(Index(tmp_path).related(query)) >= 8 for query in queries)
