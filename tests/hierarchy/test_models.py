"""The paper's models against dense arithmetic, and training."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from csm_search import Index, InputError
from csm_search.hierarchy import network
from csm_search.hierarchy.default import combined
from csm_search.hierarchy.models import MODELS
from csm_search.hierarchy.paper import frequency, syntax
from csm_search.hierarchy.paper.matrix import Expanded, expand
from tests.glossaries import THINGS, labelled_pairs

WORDS = ["ネコ", "動物", "植物", "野菜", "家畜"]
MORPHEMES = ["など", "や", "の"]
DEPTH = 4
TEXTS = st.lists(st.tuples(st.integers(0, 4), st.integers(0, 2)), min_size=1, max_size=4)


@settings(max_examples=15)
@given(st.lists(TEXTS, min_size=5, max_size=5))
def test_pushed_columns_equal_dense_powers_and_syntax_vectors(tmp_path_factory, texts):
    counts = np.zeros((5, 5, 3))
    for j, text in enumerate(texts):
        for i, morpheme in text:
            counts[i, j, morpheme] += 1
    a = counts.sum(axis=2) / counts.sum(axis=(0, 2))
    x = counts / np.maximum(counts.sum(axis=2, keepdims=True), 1)
    powers = [np.linalg.matrix_power(a, n) for n in range(DEPTH + 1)]
    repaired = sum(np.einsum("ik,ikw,kj->ijw", a, x, power) for power in powers[:-1])
    printed = sum(powers[1:])[:, :, None] * x

    with Index(tmp_path_factory.mktemp("dense"), create=True) as index:
        index.describe(
            (word, "、".join(WORDS[i] + MORPHEMES[morpheme] for i, morpheme in text))
            for word, text in zip(WORDS, texts, strict=True)
        )
        for places in ([(0, 1)], list(np.ndindex(5, 5))):
            data = index.read(lambda s, p=places: expand(s, [(WORDS[i], WORDS[j]) for i, j in p], DEPTH))
            i, j = np.transpose(places)
            assert data.powers[:, 0] == pytest.approx(np.stack(powers[1:], axis=2)[i, j])
            assert data.powers[:, 1] == pytest.approx(np.stack(powers[1:], axis=2)[j, i])
            # The third morpheme falls into the slot for all others.
            assert syntax.vectors(data, MORPHEMES[:2], DEPTH, False)[:, 0] == pytest.approx(repaired[i, j])
            assert syntax.vectors(data, MORPHEMES[:2], DEPTH, True)[:, 1] == pytest.approx(printed[j, i])


def test_in_english_the_word_before_a_term_is_its_marker(index):
    index.describe([("cat", "A pet, not a wild beast."), ("pet", "Kept at home."), ("beast", "Not tame.")])
    markers = index.read(lambda s: expand(s, [("pet", "cat"), ("beast", "cat")], 1)).markers
    assert [{word: w.tolist() for word, w in both[0].items()} for both in markers] == [
        {"a": [0.5]},
        {"wild": [0.5]},
    ]


def random_pairs():
    draw = np.random.default_rng(1)
    signs = draw.integers(-1, 2, 200)
    powers = draw.random((200, 2, 3)) / 4
    powers[signs == 1, 0] += [0.3, 0.1, 0]
    powers[signs == -1, 1] += [0.3, 0.1, 0]
    return Expanded(powers, [({}, {})] * 200), signs


def test_alpha_is_the_linear_discriminant_of_the_oriented_pairs():
    data, signs = random_pairs()
    x = data.powers[:, 0] - data.powers[:, 1]
    linked = np.array([row * sign for row, sign in zip(x, signs, strict=True) if sign])
    others = np.array([row if row.sum() > 0 else -row for row in x[signs == 0]])
    within = np.cov(linked.T) * (len(linked) - 1) + np.cov(others.T) * (len(others) - 1)
    alpha = np.linalg.inv(within) @ (linked.mean(axis=0) - others.mean(axis=0))
    assert frequency.fit_discriminant(data, signs, 3)["alpha"] == pytest.approx(alpha / np.abs(alpha).sum())


@pytest.mark.parametrize("fit", [frequency.fit_discriminant, frequency.fit_exponential])
def test_no_other_threshold_gets_more_training_pairs_right(fit):
    data, signs = random_pairs()
    fitted = fit(data, signs, 3)
    h = (data.powers[:, 0] - data.powers[:, 1]) @ fitted["alpha"]
    best = max(((np.sign(h) * (np.abs(h) > d)) == signs).sum() for d in [0, *np.abs(h)])
    assert (frequency.predict(fitted, data).signs == signs).sum() == best


def test_the_baseline_weights_are_powers_of_one_base():
    alpha = frequency.fit_exponential(*random_pairs(), 3)["alpha"]
    assert alpha == pytest.approx([alpha[0] ** n for n in (1, 2, 3)])


def test_the_following_morpheme_overrules_the_sign_of_h():
    def pair(first, second):
        return {first: np.array([0.5])}, {second: np.array([0.1])}

    # In every pair the first term is named more, but in half of them as an example.
    markers = [pair("。", "など"), pair("など", "。"), ({}, {})] * 6
    data = Expanded(np.array([[[0.5], [0.1]], [[0.5], [0.1]], [[0], [0]]] * 6), markers)
    signs = np.array([1, -1, 0] * 6)
    fitted = syntax.fit(data, signs, 1, 40) | {"alpha": [1.0], "threshold": 0.1}
    assert syntax.predict(fitted, data).signs.tolist() == signs.tolist()


def test_logistic_regression_recovers_known_odds():
    x = np.repeat([[0.0], [1.0]], 4, axis=0)
    y = np.array([1, 0, 0, 0, 1, 1, 1, 0], bool)
    fitted = network.fit(x, y, 0.0)
    assert (fitted.weights[0, 0], fitted.biases[0]) == pytest.approx((np.log(9), -np.log(3)), abs=1e-4)


def test_hidden_units_learn_what_no_regression_can():
    x = np.repeat([[0.0, 0], [0, 1], [1, 0], [1, 1]], 10, axis=0)
    y = x[:, 0] != x[:, 1]
    assert ((network.fit(x, y, 0.1, hidden=6).probability(x) > 0.5) == y).all()


@pytest.mark.parametrize("model", MODELS)
def test_a_trained_model_is_used_and_survives_a_rebuild(index, model):
    index.describe(THINGS)
    before = index.classify("tool", "lion", model=model), index.classify("tool", "saw", model=model)
    trained = index.train(labelled_pairs(), model=model)
    assert (trained.model, trained.pairs, trained.hierarchical, trained.accuracy) == (model, 48, 24, 1.0)
    index.rebuild()
    after = index.classify("tool", "lion", model=model), index.classify("tool", "saw", model=model)
    assert [result.relation for result in after] == ["unrelated", "broader"]
    assert after != before
    assert (index.untrain(model=model), index.untrain(model=model)) == (True, False)
    assert index.classify("tool", "saw", model=model) == before[1]


def test_a_model_trained_before_some_features_existed_goes_on_working(index):
    index.describe(THINGS)
    weights = {"uses as a class": [1, 0, 0], "any chain": [0, 9, 0]}
    old = {"intercept": -4, "threshold": 0.5, "weights": weights}
    index._write(lambda txn: txn.set_value("hierarchy model default", old))
    assert [index.classify("tool", term).relation for term in ("saw", "lion")] == ["broader", "unrelated"]


def test_a_model_of_the_first_release_links_a_pair_in_the_direction_that_it_learnt():
    values = np.array([[[2.0], [1]], [[1], [2]], [[0], [-1]]])
    data = combined.Measured(["size"], values, np.zeros((3, 2)), np.ones((3, 2), bool))
    old = {"intercept": -2, "threshold": 0.5, "weights": {"size": [1, 1, 2]}}
    assert combined.predict(old, data).signs.tolist() == [1, -1, 0]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (labelled_pairs()[:5] * 9, "too few pairs: 5"),
        (labelled_pairs()[::2], "both classes are needed"),
        ([("a", "b", "above")], "pair 1 .*'above'"),
        ([("a", "?", "broader")], "holds no word"),
        (["abc"], "not three strings"),
    ],
)
def test_pairs_that_cannot_be_learnt_from_get_a_clear_message(index, rows, message):
    index.describe(THINGS)
    with pytest.raises(InputError, match=message):
        index.train(rows)


def test_training_needs_descriptions(index):
    with pytest.raises(InputError, match="no descriptions"):
        index.train(labelled_pairs())
