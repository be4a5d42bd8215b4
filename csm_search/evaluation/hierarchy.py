"""The second paper's experiment: four-fold cross-validation of every model on labelled pairs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from csm_search.errors import InputError
from csm_search.hierarchy import lexicon
from csm_search.hierarchy.models import MODELS, Data, Model
from csm_search.hierarchy.training import (
    FOLDS,
    Labelled,
    Split,
    cross_validate,
    labelled,
    random_splits,
    require_descriptions,
)
from csm_search.hierarchy.verdicts import Signs
from csm_search.index import Index
from csm_search.text.identity import term_key


@dataclass(frozen=True)
class HierarchySettings:
    models: Sequence[str] = MODELS
    depths: Sequence[int] = (1, 2, 3, 4, 5)
    dimensions: Sequence[int] = (1, 10, 20, 30, 40)
    one_description: bool = True
    """Whether to repeat the experiment with one description for each headword."""
    seed: int = 0


@dataclass(frozen=True, slots=True)
class HierarchyScore:
    model: str
    descriptions: str
    """"all", or "one" for each headword."""
    folds: str
    """"random", or "disjoint": no term of a test pair is in a training pair."""
    depth: int | None
    dimensions: int | None
    accuracy: float
    """Over broader, narrower and neither."""
    found: float
    """The share of hierarchical pairs found, the right way round."""
    direction: float | None
    """Of the hierarchical pairs found either way round, the share that is the right way."""


def evaluate_hierarchy(
    index: Index, given: Iterable[tuple[str, str, str]], settings: HierarchySettings | None = None
) -> tuple[HierarchyScore, ...]:
    """Score each model over the depths, and the syntax models over the dimensions at the usual depth."""
    settings = settings or HierarchySettings()
    models, gold = _variants(settings), labelled(given)
    index.read(require_descriptions)
    splits = {
        "random": list(random_splits(gold.signs, settings.seed)),
        "disjoint": disjoint_splits(gold, settings.seed),
    }
    usual = [model for model in models if model == _usual(model.name, settings)]
    data = _measured(index, models, gold)
    runs = [(model, "all", "random", data) for model in models]
    runs += [(model, "all", "disjoint", data) for model in usual if splits["disjoint"]]
    if settings.one_description:
        with TemporaryDirectory() as folder, Index(Path(folder), create=True) as reduced:
            reduced.describe((entry.headword, entry.text) for entry in index.read(lexicon.one_each))
            data = _measured(reduced, usual, gold)
        runs += [(model, "one", "random", data) for model in usual]
    return tuple(
        HierarchyScore(
            model.name,
            held,
            folds,
            None if model.name == "default" else model.depth,
            model.dimensions if model.name.startswith("syntax") else None,
            *rates(*cross_validate(model, data[model.name], gold.signs, splits[folds])),
        )
        for model, held, folds, data in runs
    )


def rates(right: Signs, given: Signs) -> tuple[float, float, float | None]:
    """The accuracy, found and direction of `HierarchyScore`."""
    agrees, detected = right == given, (right != 0) & (given != 0)
    direction = float(agrees[detected].mean()) if detected.any() else None
    return float(agrees.mean()), float(agrees[right != 0].mean()), direction


def disjoint_splits(gold: Labelled, seed: int) -> list[Split]:
    """Splits that test every pair once, each fitted only to pairs that share no term with its test pairs.

    Terms are dealt into four groups. A split tests the pairs between two groups, or within one, and fits
    to the pairs of the others. There are none if that leaves some split without both classes.
    """
    names = [[term_key(text) for text in pair] for pair in gold.pairs]
    distinct, places = np.unique(np.array(names, object), return_inverse=True)
    group = np.random.default_rng(seed).permutation(len(distinct)) % FOLDS
    low, high = np.sort(group[places.reshape(-1, 2)], axis=1).T
    splits = [
        (~np.isin(low, (one, other)) & ~np.isin(high, (one, other)), (low == one) & (high == other))
        for one, other in sorted(set(zip(low.tolist(), high.tolist(), strict=True)))
    ]
    return splits if all(len(set((gold.signs[fitted] != 0).tolist())) == 2 for fitted, _ in splits) else []


def _usual(name: str, settings: HierarchySettings) -> Model:
    """The model as `classify` uses it, or as near as the settings come."""
    model = Model(name)
    if name == "default":
        return model
    depth = min(settings.depths, key=lambda depth: abs(depth - model.depth))
    return Model(name, depth, max(settings.dimensions))


def _variants(settings: HierarchySettings) -> list[Model]:
    if not (settings.models and settings.depths and settings.dimensions):
        raise InputError("name at least one model, one depth and one number of dimensions")

    def of(usual: Model) -> Iterator[Model]:
        for depth, dimensions in product(settings.depths, settings.dimensions):
            varied = depth == usual.depth and usual.name.startswith("syntax")
            if usual.name != "default" and (varied or dimensions == usual.dimensions):
                yield Model(usual.name, depth, dimensions)
        yield usual

    return list(dict.fromkeys(model for name in settings.models for model in of(_usual(name, settings))))


def _measured(index: Index, models: list[Model], gold: Labelled) -> dict[str, Data]:
    """By a model's name. The paper's models share the data of the deepest among them."""
    deepest = max((model.depth for model in models if model.name != "default"), default=1)
    sources = {m.name: m if m.name == "default" else Model("frequency", deepest) for m in models}
    data = index.read(lambda s: {source: source.measure(s, gold.pairs) for source in set(sources.values())})
    return {name: data[source] for name, source in sources.items()}
