"""What the review page asks for, beyond the public API."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from itertools import combinations

from csm_search import Index
from csm_web.answers import Endpoint
from csm_web.parameters import Parameters

_EXAMPLES = 12
_FIELD_VALUES = 30
_NEIGHBOURS = 10
# One term includes another when its CSM over it is this many times the CSM back.
_LOPSIDED = 1.25


@dataclass(frozen=True, slots=True)
class Link:
    """The source includes the target, or each includes the other about equally if `mutual`.

    Neither includes the other unless the score is above 0.
    """

    source: str
    target: str
    score: float
    mutual: bool


def _overview(editable: bool, index: Index, _: Parameters) -> object:
    return {"documents": len(index), "fields": index.fields(_FIELD_VALUES), "editable": editable}


def _examples(index: Index, _: Parameters) -> object:
    """Terms to start from: frequent enough to be topics, and too rare to be filler."""
    size = len(index)
    topics = [term for term in index.terms(max(2, size // 100)) if term.documents <= max(5, size // 20)]
    topics.sort(key=lambda term: -term.documents * min(len(term.term.encode()), 12) ** 2)

    def titles(term: str) -> int:
        """A subject is named in titles. A credit or a stock phrase is as frequent, but is not."""
        return sum(term.casefold() in hit.title.casefold() for hit in index.search(term))

    return sorted((term.term for term in topics[: 4 * _EXAMPLES]), key=titles, reverse=True)[:_EXAMPLES]


def _tree(index: Index, given: Parameters) -> object:
    """With one branch more than the page shows, which tells it that there are more."""
    return index.tree(given.text("q"), limit=9)


def _neighbourhood(index: Index, given: Parameters) -> object:
    """A query's related terms, their links to it, and the strongest among them."""
    query = index.interpret(given.text("q")).text
    terms = [found.term for found in index.related(query, _NEIGHBOURS)]
    spokes = [_link(index, query, term) for term in terms]
    among = [_link(index, *pair) for pair in combinations(terms, 2)]
    among = sorted((link for link in among if link.score > 0), key=lambda link: -link.score)
    return {"terms": terms, "links": spokes + among[: len(terms) // 2]}


def _link(index: Index, first: str, second: str) -> Link:
    forward, backward = index.similarity(first, second), index.similarity(second, first)
    if backward > forward:
        first, second, forward, backward = second, first, backward, forward
    return Link(first, second, forward, mutual=0 < forward <= _LOPSIDED * backward)


def endpoints(editable: bool) -> Mapping[str, Endpoint]:
    return {
        "overview": partial(_overview, editable),
        "examples": _examples,
        "tree": _tree,
        "neighbourhood": _neighbourhood,
    }
