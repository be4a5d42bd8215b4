import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest

from indexer.output import print_json, print_lines, table

PROGRAM = [sys.executable, "-m", "indexer"]


def test_help_imports_no_numpy():
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "indexer", "--help"], capture_output=True, text=True
    )
    assert (run.returncode, "sync" in run.stdout, "numpy" in run.stderr) == (0, True, False)


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["stats"], 1),
        (["sync"], 1),
        (["remove", "x"], 1),
        (["add", "absent"], 1),
        (["add", ".", "--terms", "absent"], 1),
        (["add", ".", "--scheduler", "nonsense://x"], 1),
        (["nonsense"], 2),
        (["add"], 2),
        (["add", ".", "--format", "docx"], 2),
        (["add", ".", "--selector", "p["], 2),
        (["add", ".", "--exclude", "a\\"], 2),
        (["sync", "-", "--watch"], 2),
    ],
)
def test_a_mistake_gets_a_message_and_makes_no_index(cli, arguments, code):
    run = cli(*arguments)
    assert (run.code, run.out, bool(run.err), Path(".csm-index").exists()) == (code, "", True, False)


@pytest.mark.skipif(os.geteuid() != 0, reason="needs root, to become another user")
def test_an_index_that_the_user_may_not_read_is_a_failure_that_says_so(cli):
    cli("add", "-", stdin='{"id": 1, "text": "tea"}')
    Path().chmod(0o755)
    Path(".csm-index").chmod(0o700)
    os.setresuid(65534, 65534, 0)
    try:
        run = cli("stats")
    finally:
        os.setresuid(0, 0, 0)
    assert (run.code, "Permission denied" in run.err) == (1, True)


def test_upkeep_commands_keep_the_documents_and_the_roots(cli, write, monkeypatch):
    monkeypatch.setenv("CSM_INDEX", "site.csm")
    write({"docs/a.md": "tea, kettle", "docs/b.md": "bus, stop"})
    cli("add", "docs")
    for command in ("stats", "check", "compact", "rebuild"):
        assert cli(command, "--json").json["documents"] == 2
        assert "document" in cli(command, "--index", "site.csm").out
    assert cli("sync", "--json").json["unchanged"] == 2


def test_stats_shows_fields_and_repeated_text_until_counts_are_plain(cli, write):
    footer = "Sign up for our weekly newsletter and never miss another story."
    write(
        {f"docs/news/{name}.md": f"The {name} is new.\n\n{footer}" for name in ("tea", "bus", "cup", "pot")}
    )
    cli("add", "docs")
    shown = cli("stats").out
    assert (footer in shown, "news (4)" in shown, "37.5% of all" in shown) == (True, True, True)
    assert (cli("add", "--plain-counts").code, cli("sync").code) == (0, 0)
    shown = cli("stats").out
    assert (footer in shown, "plain counts" in shown) == (False, True)
    cli("sync", "--no-plain-counts")
    assert footer in cli("stats").out


def test_check_of_a_damaged_file_fails_and_counts_no_documents(cli):
    cli("add", "-", stdin='{"id": 1, "text": "batteries"}')
    (file,) = Path(".csm-index").glob("*.mdb")
    file.write_bytes(file.read_bytes().replace(b"batteries", b"catteries"))
    run = cli("check")
    assert (run.code, "Checked the index" in run.out) == (1, True)


def test_columns_line_up_in_japanese(capsys):
    print_lines(table(["term", "score"], [("選挙区", 0.5), ("[b]x", 12.0)]))
    assert capsys.readouterr().out == "term     score\n選挙区   0.500\n[b]x    12.000\n"


def test_control_codes_never_reach_the_terminal(cli, write, capsys):
    text = "\x1b[2J\x9b\u202e\n"
    write({f"{text}.jsonl": "{broken"})
    assert cli("add", ".").err[:-1].isprintable()
    print_lines(table([], [[text]]))
    print_json([text])
    row, encoded = capsys.readouterr().out.splitlines()
    assert (row.isprintable(), encoded.isprintable(), json.loads(encoded)) == (True, True, [text])


def test_a_closed_pipe_ends_quietly(cli):
    cli("add", "-", stdin='{"id": 1, "text": "tea"}')
    reading, writing = os.pipe()
    os.close(reading)
    run = subprocess.run([*PROGRAM, "stats"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (run.returncode, run.stderr) == (1, b"")


def test_slow_work_shows_progress_on_a_terminal(monkeypatch):
    from indexer import progress

    screen, terminal = pty.openpty()
    with os.fdopen(terminal, "w") as stream, os.fdopen(screen, "rb", 0) as shown:
        monkeypatch.setenv("TERM", "xterm")
        monkeypatch.setattr(sys, "stderr", stream)
        monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
        with progress.progress_bar("Indexing") as report:
            report(1, 2)
        stream.write("end\n")
        seen = b""
        while b"end" not in seen:
            seen += shown.read(4096)
    assert b"50%" in seen


def test_json_stays_valid_where_the_locale_is_not_utf8(cli):
    cli("add", "-", stdin='{"id": 1, "text": "tea, café, 茶"}\n{"id": 2, "text": "bus"}')
    environment = {**os.environ, "PYTHONIOENCODING": "ascii"}
    run = subprocess.run([*PROGRAM, "related", "tea", "--json"], capture_output=True, env=environment)
    assert [entry["term"] for entry in json.loads(run.stdout)] == ["café", "茶"]
