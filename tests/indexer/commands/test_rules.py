from pathlib import Path

import pytest

from csm_search import Index
from tests.corpus import documents


@pytest.fixture(autouse=True)
def index(cli):
    with Index(".csm-index", create=True) as index:
        index.add(documents(*["tea, kettle, cup. The Green Tea Society (GTS)"] * 2, "bus, stop", "a river"))


def test_rules_go_to_a_file_and_come_back(cli):
    commands = ["pin tea matcha", "block --pattern kett*", "alias chai tea", "synonyms --add cup mug"]
    assert [cli(*command.split()).code for command in commands] == [0] * 4
    assert "Wrote 4 rules" in cli("rules", "export", "rules.csv").out
    for command in ("pin tea matcha", "block --pattern kett*", "alias chai", "synonyms cup mug"):
        assert [cli(*command.split(), "--undo").code for _ in range(2)] == [0, 1]
    cli("block", "river")
    assert cli("rules", "import", "rules.csv").out.splitlines() == [
        "removed  block  river",
        "4 rules added, 1 removed, 0 unchanged",
    ]
    assert "kett*  (pattern)" in cli("block", "--list").out
    assert cli("alias", "--json").json == [{"action": "alias", "term": "chai", "other": "tea"}]


def test_a_bad_row_fails_with_its_line(cli):
    Path("rules.csv").write_text("action,term,other\npin,tea\n")
    run = cli("rules", "import", "rules.csv")
    assert run.code == 1 and "rules.csv, line 2" in run.err


def test_related_says_what_it_understood(cli):
    run = cli("related", "ketle")
    assert "Showing terms for kettle" in run.err and run.out == cli("related", "kettle").out != ""


def test_synonyms_are_shown_with_their_evidence(cli):
    assert "Green Tea Society (GTS)" in cli("synonyms", "gts").out
    [group] = cli("synonyms", "--json").json
    assert (sorted(group["terms"]), group["kinds"]) == (["GTS", "Green Tea Society"], ["abbreviation"])
    assert cli("synonyms", "tea", "cup").code == 2
