import json
import random
from pathlib import Path

import pytest

from indexer.syncing.updating import Update

pytestmark = pytest.mark.usefixtures("files_settle_at_once")

NAMES = ["docs/a.jsonl", "docs/m.jsonl", "docs/z.jsonl", "docs/sub/b.jsonl"]


@pytest.fixture
def save(write):
    """Write records. One without a text is a draft."""

    def run(name, **texts):
        Path(name).unlink(missing_ok=True)
        records = ({"id": key, "text": text or "secret", "draft": not text} for key, text in texts.items())
        write({name: "".join(json.dumps(record) + "\n" for record in records)})

    return run


@pytest.mark.parametrize("seed", [0, 1, 8, 22, 28, 36])
def test_any_edits_end_in_what_a_fresh_build_gives(cli, save, texts, seed):
    draw, files = random.Random(seed), {}
    for step in range(25):
        for name in draw.sample(NAMES, draw.randint(1, 2)):
            if name in files and len(files) > 1 and draw.random() < 0.3:
                Path(name).unlink()
                del files[name]
            else:
                keys = draw.sample("uvwxyz", draw.randint(1, 3))
                files[name] = {key: f"{name} {step}" * (draw.random() < 0.8) for key in keys}
                save(name, **files[name])
        if step and draw.random() < 0.3:
            cli(*draw.choice([("add", name), ("sync", name), ("remove", name), ("remove", "x")]))
        command = draw.choice(["add", "sync"])
        assert cli(command, "docs").code == 0
        last = {key: text for name in NAMES for key, text in files.get(name, {}).items()}
        fresh = {key: text for key, text in last.items() if text}
        assert "secret" not in texts().values()
        assert texts() == fresh if command == "sync" else texts().items() >= fresh.items()
    assert cli("check").code == 0


def test_an_edit_to_the_earlier_file_leaves_the_later_record_and_names_both(cli, save, texts):
    save("docs/a.jsonl", x="cup")
    save("docs/z.jsonl", x="mug")
    cli("add", "docs")
    save("docs/a.jsonl", x="cup", y="pot")
    run = cli("add", "docs")
    assert texts() == {"x": "mug", "y": "pot"}
    assert "1 added, 0 updated, 0 removed, 1 unchanged" in run.out
    assert "docs/z.jsonl: replaced 1 record with the same id from docs/a.jsonl" in run.err


def test_files_that_share_ids_are_not_read_while_nothing_changes(cli, save, monkeypatch):
    save("docs/a.jsonl", x="cup")
    save("docs/z.jsonl", x="mug")
    cli("add", "docs")
    monkeypatch.setattr("indexer.syncing.reading.read_articles", None)
    run = cli("sync")
    assert (run.code, run.err) == (0, "")


def test_a_path_that_is_added_again_takes_its_ids_back(cli, save, texts):
    save("a.jsonl", x="cup")
    save("z.jsonl", x="mug")
    for name, text in [("a.jsonl", "cup"), ("z.jsonl", "mug")] * 2:
        cli("add", name)
        assert texts() == {"x": text}


def test_removing_a_file_brings_back_the_records_that_it_had_replaced(cli, save, texts):
    save("old.jsonl", x="cup", y="pot")
    save("update.jsonl", x="mug")
    cli("add", "old.jsonl", "update.jsonl")
    assert "Removed 2 documents; 1 that they had replaced came back" in cli("remove", "y", "update.jsonl").out
    assert texts() == {"x": "cup"}


def test_a_record_that_comes_back_from_another_path_displaces_no_other(cli, save, texts):
    save("a.jsonl", x="cup", y="pot")
    save("b.jsonl", x="jug")
    save("c.jsonl", y="urn")
    save("d.jsonl", x="mug")
    cli("add", "a.jsonl", "b.jsonl", "c.jsonl", "d.jsonl")
    cli("remove", "d.jsonl")
    assert texts() == {"x": "jug", "y": "urn"}


def test_the_next_run_brings_back_a_record_that_an_interrupted_one_removed(cli, save, texts, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    save("docs/a.jsonl", x="cup")
    save("docs/z.jsonl", x="mug")
    cli("add", "docs")
    Path("docs/z.jsonl").unlink()
    with monkeypatch.context() as patch:
        patch.setattr(Update, "_read_again", interrupt)
        assert cli("sync").code == 130
    cli("sync")
    assert texts() == {"x": "cup"}


def test_a_record_that_an_earlier_files_draft_withdrew_comes_back_at_a_full_sync(cli, save, texts):
    save("docs/z.jsonl", x="mug", y="pot")
    cli("add", "docs")
    save("docs/a.jsonl", x="")
    cli("add", "docs/a.jsonl")
    assert texts() == {"y": "pot"}
    cli("sync")
    assert texts() == {"x": "mug", "y": "pot"}
