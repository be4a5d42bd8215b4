"""Fit a model to labelled pairs, and measure it on pairs that it has not seen."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from csm_search.arrays import Mask
from csm_search.documents import Problem
from csm_search.errors import InputError
from csm_search.formats.records.fields import Field, MissingField
from csm_search.formats.records.streaming import read_record_file
from csm_search.formats.refusals import all_or_nothing, refuse
from csm_search.hierarchy import lexicon
from csm_search.hierarchy.models import Data, Model
from csm_search.hierarchy.verdicts import SIGNS, Pair, Signs
from csm_search.relations.query import checked
from csm_search.store.directory import Directory
from csm_search.store.snapshot import Snapshot
from csm_search.text.identity import term_words

FOLDS = 4
MIN_PAIRS = 20
MIN_PAIRS_OF_A_KIND = FOLDS

Split = tuple[Mask, Mask]
"""Which pairs to fit to, and which to test on."""


@dataclass(frozen=True, slots=True)
class Trained:
    model: str
    pairs: int
    hierarchical: int
    accuracy: float
    """The share of pairs given their class under four-fold cross-validation."""
    previous_accuracy: float
    """The share that the coefficients in use before got right."""


class Labelled(NamedTuple):
    pairs: list[Pair]
    signs: Signs


def read_pairs(path: Path) -> list[tuple[str, str, str]]:
    """The columns `first`, `second` and `relation`, in that order if there is no header.

    A bad row is an error, since a model fitted to part of a file would mislead.
    """
    records = list(read_record_file(path, [Field(("first",)), Field(("second",)), Field(("relation",))]))
    if records and isinstance(records[0], MissingField):
        bare = list(read_record_file(path, [Field((column,)) for column in "123"]))
        if bare and not isinstance(bare[0], Problem) and bare[0].values[2].casefold() in SIGNS:
            records = bare
    rows = []
    for line, values, _ in all_or_nothing(records):
        first, second, relation = map(str.strip, values)
        if not first or not second:
            refuse(path, line, "a term is empty")
        if relation.casefold() not in SIGNS:
            refuse(path, line, f"the relation is {relation[:40]!r}, not one of {', '.join(SIGNS)}")
        rows.append((first, second, relation))
    return rows


def labelled(given: Iterable[tuple[str, str, str]]) -> Labelled:
    """(first, second, relation) rows as pairs and signs, if they are enough to learn from."""
    pairs, signs = [], []
    for number, row in enumerate(given, 1):
        if not isinstance(row, tuple | list) or len(row) != 3 or not all(isinstance(c, str) for c in row):
            raise InputError(f"pair {number} is not three strings (first, second, relation)")
        first, second, relation = (cell.strip() for cell in row)
        place = f"pair {number} ({first[:40]}, {second[:40]})"
        if relation.casefold() not in SIGNS:
            raise InputError(f"{place}: the relation is {relation[:40]!r}, not one of {', '.join(SIGNS)}")
        if not all(term_words(checked(text)) for text in (first, second)):
            raise InputError(f"{place}: a term holds no word")
        pairs.append((first, second))
        signs.append(SIGNS[relation.casefold()])
    distinct = {frozenset(pair): sign != 0 for pair, sign in zip(pairs, signs, strict=True)}
    linked = sum(distinct.values())
    if len(distinct) < MIN_PAIRS:
        raise InputError(f"too few pairs: {len(distinct)}. At least {MIN_PAIRS} different ones are needed")
    if min(linked, len(distinct) - linked) < MIN_PAIRS_OF_A_KIND:
        raise InputError(
            f"both classes are needed, at least {MIN_PAIRS_OF_A_KIND} pairs each: there are {linked} broader "
            f"or narrower, and {len(distinct) - linked} related or unrelated"
        )
    return Labelled(pairs, np.array(signs, np.int64))


def require_descriptions(snapshot: Snapshot) -> None:
    if not lexicon.size(snapshot):
        raise InputError("the index has no descriptions to learn from. Load a glossary with `describe` first")


def random_splits(signs: Signs, seed: int = 0) -> Iterator[Split]:
    """Four folds, each with its share of hierarchical pairs."""
    shuffled = np.random.default_rng(seed).permutation(len(signs))
    fold = np.empty(len(signs), np.int64)
    fold[shuffled[np.argsort(signs[shuffled] != 0, kind="stable")]] = np.arange(len(signs)) % FOLDS
    return ((fold != number, fold == number) for number in range(FOLDS))


def cross_validate(model: Model, data: Data, signs: Signs, splits: Iterable[Split]) -> tuple[Signs, Signs]:
    """The right answers and the model's, for the test pairs of every split."""
    right, given = [], []
    for training, test in splits:
        given.append(model.predict(model.fit(data.take(training), signs[training]), data.take(test)).signs)
        right.append(signs[test])
    return np.concatenate(right), np.concatenate(given)


def untrain(directory: Directory, name: str) -> bool:
    """Go back to the named model's shipped coefficients, and say whether it had others."""
    key = Model(name).stored_as
    if was_trained := directory.read(lambda txn: txn.value(key) is not None):
        directory.write(lambda txn: txn.set_value(key, None))
    return was_trained


def train(directory: Directory, given: Iterable[tuple[str, str, str]], name: str) -> Trained:
    """Fit the named model, and keep its coefficients in the index in place of the shipped ones."""
    model = Model(name)
    pairs, signs = labelled(given)

    def read(snapshot: Snapshot) -> tuple[Data, Signs]:
        require_descriptions(snapshot)
        data = model.measure(snapshot, pairs)
        return data, model.predict(model.coefficients(snapshot, pairs), data).signs

    data, before = directory.read(lambda txn: read(Snapshot(txn)))
    right, answers = cross_validate(model, data, signs, random_splits(signs))
    coefficients = model.fit(data, signs)
    directory.write(lambda txn: txn.set_value(model.stored_as, coefficients))
    accuracy, previous = float(np.mean(right == answers)), float(np.mean(before == signs))
    return Trained(name, len(pairs), int(np.count_nonzero(signs)), accuracy, previous)
