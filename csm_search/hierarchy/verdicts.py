"""What every model takes and gives."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from csm_search.arrays import Floats

SIGNS = {"broader": 1, "narrower": -1, "related": 0, "unrelated": 0}

Pair = tuple[str, str]
Signs = NDArray[np.int64]
"""For each pair: 1 if the first term is the broader, -1 if it is the narrower, 0 if neither."""
Coefficients = dict[str, Any]
"""A fitted model, as plain JSON values."""


class Verdicts(NamedTuple):
    signs: Signs
    confidence: Floats
