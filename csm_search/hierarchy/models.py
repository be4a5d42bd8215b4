"""The models by name, and where their coefficients come from."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from csm_search.errors import InputError
from csm_search.hierarchy import lexicon
from csm_search.hierarchy.default import combined
from csm_search.hierarchy.default.combined import Measured
from csm_search.hierarchy.paper import frequency, matrix, syntax
from csm_search.hierarchy.paper.matrix import Expanded
from csm_search.hierarchy.verdicts import Coefficients, Pair, Signs, Verdicts
from csm_search.relations.query import term_key
from csm_search.store.descriptions import Place
from csm_search.store.snapshot import Snapshot
from csm_search.text.japanese import HAS_LETTER

MODELS = ("default", "frequency", "exponential", "syntax", "syntax-printed")
MAX_DEPTH = 8
SHIPPED_FILE = "coefficients.json"

Data = Measured | Expanded


@dataclass(frozen=True)
class Model:
    name: str = "default"
    depth: int = 3
    """The paper's N. It does not bear on the default model, nor does W."""
    dimensions: int = 40
    """The paper's W."""

    def __post_init__(self) -> None:
        if self.name not in MODELS:
            raise InputError(f"there is no model {self.name!r}. Choose from {', '.join(MODELS)}")
        if not 1 <= self.depth <= MAX_DEPTH or self.dimensions < 1:
            raise InputError(f"the depth must be from 1 to {MAX_DEPTH}, and the dimensions at least 1")

    def measure(self, snapshot: Snapshot, pairs: Sequence[Pair]) -> Data:
        """What the model needs to know of some pairs. Every term must hold a word."""
        if self.name == "default":
            return combined.measure(snapshot, pairs)
        return matrix.expand(snapshot, pairs, self.depth)

    def fit(self, data: Data, signs: Signs) -> Coefficients:
        if isinstance(data, Measured):
            return combined.fit(data, signs)
        if self.name == "frequency":
            return frequency.fit_discriminant(data, signs, self.depth)
        if self.name == "exponential":
            return frequency.fit_exponential(data, signs, self.depth)
        return syntax.fit(data, signs, self.depth, self.dimensions, self.name == "syntax-printed")

    def predict(self, coefficients: Coefficients, data: Data) -> Verdicts:
        if isinstance(data, Measured):
            return combined.predict(coefficients, data)
        predict = syntax.predict if self.name.startswith("syntax") else frequency.predict
        return predict(coefficients, data)

    @property
    def stored_as(self) -> str:
        return f"hierarchy model {self.name}"

    def coefficients(self, snapshot: Snapshot, pairs: Sequence[Pair]) -> Coefficients:
        """The index's trained ones, or else the shipped ones. The paper's depend on the language."""
        trained: Coefficients | None = snapshot.txn.value(self.stored_as)
        group = "any" if self.name == "default" else language(snapshot, pairs[0])
        return trained or shipped()[group][self.name]

    def judge(self, snapshot: Snapshot, pairs: Sequence[Pair]) -> Verdicts:
        return self.predict(self.coefficients(snapshot, pairs), self.measure(snapshot, pairs))


@cache
def shipped() -> dict[str, dict[str, Coefficients]]:
    """Coefficients by language and model."""
    return dict(json.loads(files("csm_search.hierarchy").joinpath(SHIPPED_FILE).read_bytes()))


def language(snapshot: Snapshot, pair: Pair) -> str:
    """Japanese if either term, or a description of it, is."""
    names = [term_key(snapshot, text) for text in pair]
    said = [entry.text for name in names for entry in lexicon.entries(snapshot, Place.HEADWORD, name, 1)]
    return "ja" if any(map(HAS_LETTER.search, (*pair, *said))) else "en"
