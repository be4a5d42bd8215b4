"""What the review page asks for, beyond the public API."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

from csm_search import Index
from csm_web.api import Answer
from csm_web.parameters import Parameters

_EXAMPLES = 12
_NEIGHBOURS = 10
_GENERAL_NEIGHBOURS = 3
# One term includes another when its CSM over it is this many times the CSM back.
_LOPSIDED = 1.25


@dataclass(frozen=True, slots=True)
class Link:
    """The source includes the target, or each includes the other about equally if `mutual`."""

    source: str
    target: str
    score: float
    mutual: bool


def _overview(index: Index, _: Parameters) -> object:
    """The index's size, and terms to start from: frequent enough to be topics, too rare to be filler."""
    size = len(index)
    common = index.terms(max(2, size // 200))
    topics = [term for term in common if term.documents <= max(5, size // 20)]
    topics.sort(key=lambda term: -term.documents * min(len(term.term.encode()), 12) ** 2)
    return {"documents": size, "examples": [term.term for term in topics[:_EXAMPLES]]}


def _tree(index: Index, given: Parameters) -> object:
    return index.tree(given.text("q"), limit=8)


def _neighbourhood(index: Index, given: Parameters) -> object:
    """The terms around a query, the more general first; their links to it, and the strongest among them."""
    query = given.text("q")
    general = index.related(query, _GENERAL_NEIGHBOURS, direction="general")
    around = dict.fromkeys(found.term for found in (*general, *index.related(query, _NEIGHBOURS)))
    terms = list(around)[:_NEIGHBOURS]
    spokes = [_link(index, query, term) for term in terms]
    among = [_link(index, *pair) for pair in combinations(terms, 2)]
    among = sorted((link for link in among if link.score > 0), key=lambda link: -link.score)
    return {"terms": terms, "links": spokes + among[: len(terms) // 2]}


def _link(index: Index, first: str, second: str) -> Link:
    forward, backward = index.similarity(first, second), index.similarity(second, first)
    if backward > forward:
        first, second, forward, backward = second, first, backward, forward
    return Link(first, second, forward, mutual=forward <= _LOPSIDED * backward)


ENDPOINTS: Mapping[str, Answer] = {"overview": _overview, "tree": _tree, "neighbourhood": _neighbourhood}
