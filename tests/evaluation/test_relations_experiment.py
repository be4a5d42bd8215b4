import json
import math
import random
from itertools import combinations

import pytest
from scipy import stats

from csm_search import InputError
from csm_search.evaluation import RelationsSettings, evaluate_relations, sign_test

WORDS = ["tea", "cup", "pot", "bus", "road", "car", "milk", "jam"]
LINKS = [("tea", "cups"), ("road", "bus"), ("pot", "car"), ("milk", "jam"), ("absent", "tea")]


@pytest.fixture
def documents(tmp_path):
    draw = random.Random(5)
    documents = [draw.choices(draw.choice([WORDS[:3], WORDS[3:6], WORDS]), k=4) for _ in range(60)]
    lines = (
        json.dumps({"id": str(at), "text": ", ".join(words)}) + "\n" for at, words in enumerate(documents)
    )
    (tmp_path / "small.jsonl").write_text("".join(lines))
    return documents


def test_the_papers_ten_wins_three_losses_and_a_tie_reject_at_five_percent():
    test = sign_test([1] * 10 + [-1] * 3 + [0], [0] * 14)
    assert (test.wins, test.losses, test.ties) == (10, 3, 1)
    assert test.p == pytest.approx(stats.binomtest(10, 13, alternative="greater").pvalue)
    assert test.p < 0.05
    assert sign_test([1], [1]).p == 1


def test_each_measures_top_pairs_are_those_of_scoring_all_pairs(documents, tmp_path):
    n = len(documents)
    formulas = {
        "csm-binary": lambda a, f, t: max((n * a - f * t) / math.sqrt(x * (n - x)) for x in (f, t)),
        "dice": lambda a, f, t: 2 * a / (f + t),
        "cosine": lambda a, f, t: a / math.sqrt(f * t),
        "pmi": lambda a, f, t: math.log2(n * a / (f * t)),
        "chi-square": lambda a, f, t: (
            (n * a > f * t) * stats.chi2_contingency([[a, f - a], [t - a, n - f - t + a]], False)[0]
        ),
    }
    holders = [{at for at, words in enumerate(documents) if word in words} for word in WORDS]
    cells = [(len(one & other), len(one), len(other)) for one, other in combinations(holders, 2)]
    report = evaluate_relations([tmp_path / "small.jsonl"], LINKS, settings=RelationsSettings(top=5))
    links = [{"tea", "cup"}, *map(set, LINKS)]
    for name, formula in formulas.items():
        pairs = [pair for pair in report.pairs if pair.measure == name]
        best = sorted((formula(*cell) for cell in cells if cell[0]), reverse=True)[:5]
        assert [pair.score for pair in pairs] == pytest.approx(best)
        linked = sum({pair.first, pair.second} in links for pair in pairs)
        assert report.summary.corpora[0].precision[name] == linked / 5 > 0


@pytest.mark.parametrize("header", ["", "First\tSecond\n"])
def test_the_command_reads_a_thesaurus_and_keeps_the_pairs(cli, documents, tmp_path, header):
    (tmp_path / "links.tsv").write_text(header + "".join(f"{a}\t{b}\n" for a, b in LINKS))
    run = cli("eval", "relations", "small.jsonl", "--thesaurus", "links.tsv", "--set", "top=3", "-o", "out")
    assert run.out.splitlines()[1].split()[:3] == ["small", "60", "8"]
    assert "sign test" in run.err
    assert len((tmp_path / "out/pairs.jsonl").read_text().splitlines()) == 6 * 3


def test_a_thesaurus_that_matches_nothing_is_an_error(documents, tmp_path):
    with pytest.raises(InputError, match="fewer than two"):
        evaluate_relations([tmp_path / "small.jsonl"], [("寺院", "仏閣")])


@pytest.mark.parametrize("row", ["tea,cup,pot", "tea cup", "tea,"])
def test_a_row_that_is_no_pair_is_named(documents, tmp_path, row):
    (tmp_path / "links.csv").write_text(row)
    with pytest.raises(InputError, match="line 1: expected two terms"):
        evaluate_relations([tmp_path / "small.jsonl"], tmp_path / "links.csv")
