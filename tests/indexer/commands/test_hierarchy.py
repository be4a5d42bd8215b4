import json
from datetime import date

import pytest

from csm_search import Document, Index
from csm_search.hierarchy.models import MODELS
from tests.glossaries import CATS, THINGS, labelled_pairs


def write(path, rows, header=("headword", "text"), mark="\t", encoding="utf-8"):
    path.write_text("".join(mark.join(row) + "\n" for row in [header, *rows] if row), encoding=encoding)
    return path


@pytest.fixture
def cats(cli, tmp_path):
    assert cli("describe", write(tmp_path / "cats.csv", CATS, mark=",", encoding="cp932")).code == 0


def test_a_glossary_file_replaces_what_it_gave_and_can_be_removed(cli, tmp_path):
    file = tmp_path / "cats.jsonl"
    file.write_text("".join(json.dumps({"headword": word, "text": text}) + "\n" for word, text in CATS))
    assert cli("describe", file).out == "Added 3 descriptions, 0 unchanged, 0 removed\n"
    file.write_text(file.read_text().partition("\n")[2])
    assert cli("describe", "./cats.jsonl").out == "Added 0 descriptions, 2 unchanged, 1 removed\n"
    file.unlink()
    assert cli("describe", file).code == 1
    assert cli("describe", "--remove", file, "--json").json["removed"] == 2
    assert "no descriptions from this file" in cli("describe", "--remove", file).err


def test_a_bad_row_is_reported_and_the_rest_is_loaded(cli, tmp_path):
    run = cli(
        "describe", write(tmp_path / "g.tsv", [CATS[0], ("犬", ""), CATS[1], ("長" * 501, "語。")]), "--json"
    )
    assert (run.code, run.json["added"]) == (1, 2)
    assert "g.tsv, line 3" in run.err
    assert "g.tsv: the entry for '長長" in run.err


def test_broader_narrower_and_classify_print_the_library_results(cli, cats):
    assert cli("broader", "ネコ", "-n", "1", "--json").json == [
        {"term": "哺乳類", "key": "哺乳類", "score": 0.9, "steps": 1}
    ]
    assert cli("narrower", "ネコ").out.splitlines()[1].startswith("ペルシャ猫")
    lines = cli("classify", "哺乳類", "ペルシャ猫").out.splitlines()
    assert lines[0].startswith("哺乳類 is broader than ペルシャ猫 (confidence ")
    assert lines[1:] == ["  ペルシャ猫 → ネコ: ネコの品種の一つ。", "  ネコ → 哺乳類: ネコ科の哺乳類。"]


def test_the_tree_has_broader_terms_above_and_narrower_below(cli, cats):
    assert cli("tree", "ネコ", "-n", "1").out.splitlines() == [
        "    ┌── 脊椎動物",
        "┌── 哺乳類",
        "ネコ",
        "└── ペルシャ猫",
    ]


@pytest.mark.parametrize("command", [("broader",), ("narrower",), ("tree",), ("classify", "犬")])
def test_with_no_descriptions_a_command_says_how_to_add_some(cli, tmp_path, command):
    Index(tmp_path / ".csm-index", create=True).close()
    run = cli(*command, "ネコ")
    assert run.code == 0
    assert "describe FILE" in run.err


def test_the_command_line_knows_the_library_models_and_no_others(cli, cats):
    assert [cli("broader", "ネコ", "--model", model).code for model in (*MODELS, "lda")] == [0] * len(
        MODELS
    ) + [2]


@pytest.mark.parametrize("header", [("First", "Second", "Relation"), ()])
def test_train_reads_pairs_with_or_without_a_header(cli, tmp_path, header):
    cli("describe", write(tmp_path / "things.tsv", THINGS))
    assert cli("train", write(tmp_path / "pairs.tsv", labelled_pairs(), header), "--json").json["pairs"] == 48


def test_a_bad_relation_is_named_with_its_line(cli, tmp_path, cats):
    run = cli("train", write(tmp_path / "p.tsv", [("a", "b", "up")], ("first", "second", "relation")))
    assert run.code == 1
    assert "p.tsv, line 2: the relation is 'up'" in run.err


def test_eval_hierarchy_reports_the_chosen_model(cli, tmp_path):
    cli("describe", write(tmp_path / "things.tsv", THINGS))
    pairs = write(tmp_path / "pairs.tsv", labelled_pairs(), ())
    scores = cli("eval", "hierarchy", pairs, "--model", "frequency", "--depth", "2", "--json").json
    assert {(score["model"], score["depth"], score["accuracy"]) for score in scores} == {
        ("frequency", 2, 1.0)
    }


def test_a_glossary_with_other_field_names_is_told_the_options(cli, tmp_path):
    file = write(tmp_path / "g.tsv", CATS, header=())
    assert "--headword-field" in cli("describe", file).err
    assert cli("describe", file, "--headword-field", "1", "--text-field", "2", "--json").json["added"] == 3


def test_training_can_be_undone(cli, tmp_path):
    cli("describe", write(tmp_path / "things.tsv", THINGS))
    before = cli("classify", "tool", "saw", "--json").json
    pairs = write(tmp_path / "pairs.tsv", labelled_pairs(), header=())
    assert [cli("train", *given).code for given in ((), (pairs, "--reset"), (pairs,))] == [2, 2, 0]
    assert cli("train", "--reset", "--json").json == {"model": "default", "reset": True}
    assert cli("classify", "tool", "saw", "--json").json == before


def test_an_emptied_glossary_is_reported_and_takes_nothing_away(cli, cats, tmp_path):
    run = cli("describe", write(tmp_path / "cats.csv", [], header=()), "--json")
    assert (run.code, run.json["removed"]) == (1, 0)
    assert "--remove" in run.err


@pytest.mark.parametrize(
    "command", [("broader", "Acme"), ("narrower", "bank"), ("tree", "Acme"), ("classify", "bank", "Acme")]
)
def test_filters_hide_what_other_documents_define(cli, tmp_path, command):
    rows = [
        Document("a", "Acme is a bank in Ohio.", fields={"for": "staff"}, date=date(2020, 1, 1)),
        Document("b", "Nothing.", fields={"for": "all"}, date=date(2024, 1, 1)),
    ]
    with Index(tmp_path / "dated", create=True) as index:
        index.add(rows)

    def answer(*options):
        result = cli(*command, "--json", "--index", tmp_path / "dated", *options)
        assert result.code == 0
        return result.out

    assert answer("--until", "2021-01-01") == answer("--where", "for=staff") != answer("--where", "for=all")
    assert answer("--where", "for=all") == answer("--since", "2021-01-01")
