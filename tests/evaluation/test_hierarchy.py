import numpy as np

from csm_search import Index
from csm_search.evaluation.hierarchy import HierarchySettings, disjoint_splits, evaluate_hierarchy, rates
from csm_search.hierarchy.training import labelled
from tests.glossaries import THINGS, labelled_pairs


def test_every_model_is_scored_over_depths_dimensions_and_descriptions(tmp_path):
    settings = HierarchySettings(depths=(1, 3), dimensions=(1, 40))
    with Index(tmp_path, create=True) as index:
        index.describe(THINGS + [(word, "Unknown.") for word, _ in THINGS])
        scores = evaluate_hierarchy(index, labelled_pairs(), settings)
        assert scores == evaluate_hierarchy(index, labelled_pairs(), settings)
    accuracy = {
        (s.model, s.descriptions, s.depth, s.dimensions): s.accuracy for s in scores if s.folds == "random"
    }
    assert {key[2:] for key in accuracy if key[:2] == ("syntax", "all")} == {(1, 40), (3, 1), (3, 40)}
    assert accuracy["default", "all", None, None] == accuracy["frequency", "all", 1, None] == 1
    assert accuracy["frequency", "one", 3, None] < 1


def test_disjoint_splits_test_each_pair_once_and_share_no_term_with_training():
    draw = np.random.default_rng(0)
    gold = labelled(
        [(f"a{a}x", f"b{b}x", ("broader", "unrelated")[a % 2]) for a, b in draw.integers(0, 60, (200, 2))]
    )
    splits = disjoint_splits(gold, 0)
    assert (sum(test for _, test in splits) == 1).all()
    terms = np.array(gold.pairs)
    assert all(set(terms[fitted].flat).isdisjoint(terms[test].flat) for fitted, test in splits)


def test_a_pair_found_the_wrong_way_round_is_not_found():
    assert rates(np.array([1, 1, -1, -1, 0]), np.array([1, -1, 0, -1, 0])) == (3 / 5, 2 / 4, 2 / 3)
