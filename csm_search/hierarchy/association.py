"""Whether two terms are strongly associated by CSM in the articles."""

import math

from csm_search.relations.csm import weights_for
from csm_search.relations.patterns import Pattern
from csm_search.relations.similarity import compare, moments
from csm_search.store.snapshot import Snapshot

_MIN_DOCUMENTS = 2
_MIN_CORRELATION = 0.1
# In a small corpus a high correlation can be chance: it must be this many standard errors above zero.
_MIN_ERRORS = 2.0


def association(snapshot: Snapshot, first: Pattern, second: Pattern) -> float:
    """A confidence above 0.5 if they are, else 0. S(f, t) over f's own spread is their correlation."""
    if min(len(first.documents), len(second.documents)) < _MIN_DOCUMENTS:
        return 0.0
    weights, documents = weights_for(snapshot, True), snapshot.sizes.documents
    score, _, shared = compare(snapshot, first, second, weights)
    total, squares = moments(first, weights)
    spread = documents * squares - total * total
    if shared < _MIN_DOCUMENTS or score <= 0 or spread <= 0:
        return 0.0
    correlation = score / math.sqrt(spread)
    least = max(_MIN_CORRELATION, _MIN_ERRORS / math.sqrt(documents + 1))
    return correlation / (correlation + least) if correlation > least else 0.0
