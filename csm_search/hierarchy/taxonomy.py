"""The stated links without cycles, decided link by link, so that no pass over the whole graph is needed.

Terms are ordered by `rank`. Links that rise in that order cannot form a cycle, and are all kept. A link that
falls is kept only if no path leads back over rising links and stronger falling ones. Every cycle has a
weakest falling link, which therefore goes.
"""

import heapq
from collections.abc import Callable, Iterator
from itertools import count
from typing import NamedTuple

from csm_search.hierarchy import links
from csm_search.hierarchy.links import Link
from csm_search.store.snapshot import Snapshot

_MAX_SEARCHED = 150

Passable = Callable[[Link, Link], bool]
"""Whether a link, the second, may be taken from the term that the first leads to."""


class Reach(NamedTuple):
    """How far a walk goes."""

    steps: int
    min_score: float
    further_step: float
    """What each step after the first multiplies the score by."""
    acyclic: bool
    """Whether it takes only the links that `holds` keeps."""


SHOWN = Reach(3, 0.3, 0.8, acyclic=True)
"""For lists, which nobody checks. It is short, since one wrong sense on the way can lead anywhere."""
ASKED = Reach(6, 0.2, 1.0, acyclic=False)
"""For a given pair. It can be long, since a wrong turn seldom leads to the very term that was asked about."""


class Path(NamedTuple):
    score: float
    links: tuple[Link, ...]


def rank(snapshot: Snapshot, name: str) -> tuple[int, str]:
    return links.uses(snapshot, name), name


def holds(snapshot: Snapshot, narrow: str, broad: str, score: float) -> bool:
    """Whether a stated link is kept. If the search for a way back grows too wide to finish, it is not."""
    if rank(snapshot, broad) > rank(snapshot, narrow):
        return True
    strength = (score, narrow, broad)
    seen, waiting = {broad}, [broad]
    for term in waiting:
        own = rank(snapshot, term)
        for other, link in links.above(snapshot, term).items():
            if other not in seen and ((link.score, term, other) > strength or rank(snapshot, other) > own):
                if other == narrow or len(seen) == _MAX_SEARCHED:
                    return False
                seen.add(other)
                waiting.append(other)
    return True


def neighbours(
    snapshot: Snapshot, name: str, upward: bool, min_score: float = 0.0, acyclic: bool = True
) -> Iterator[Link]:
    """The links of a term, strongest first."""
    # Compounds take longest to find.
    with_compounds = min_score <= links.HEAD_WEIGHT
    stated = links.above(snapshot, name) if upward else links.below(snapshot, name, with_compounds)
    for other, link in stated.items():
        if link.score < min_score:
            return
        narrow, broad = (name, other) if upward else (other, name)
        if not acyclic or holds(snapshot, narrow, broad, link.score):
            yield link


def walk(
    snapshot: Snapshot, start: Link, upward: bool, passable: Passable, reach: Reach = SHOWN
) -> Iterator[Path]:
    """The best path to each term above or below one, best first. Work is done only as paths are taken."""
    seen, turns = {start.name}, count()
    # An item is a negated score, its turn, a path, the links still to try from the path's end, and the next
    # of those once it is known. Until then the path's own score bounds what they can give.
    first = neighbours(snapshot, start.name, upward, reach.min_score, reach.acyclic)
    queue: list[tuple[float, int, Path, Iterator[Link], Link | None]]
    queue = [(-1.0, next(turns), Path(1.0, ()), first, None)]
    while queue:
        negated, turn, path, rest, link = heapq.heappop(queue)
        if link and link.name not in seen and passable(path.links[-1] if path.links else start, link):
            seen.add(link.name)
            taken = (*path.links, link)
            yield Path(-negated, taken)
            score = -negated * reach.further_step * links.certainty(snapshot, link.name)
            if len(taken) < reach.steps and score >= reach.min_score:
                further = neighbours(snapshot, link.name, upward, reach.min_score / score, reach.acyclic)
                heapq.heappush(queue, (-score, next(turns), Path(score, taken), further, None))
        if link := next(rest, None):
            heapq.heappush(queue, (-path.score * link.score, turn, path, rest, link))


def chain(
    snapshot: Snapshot, narrow: Link, broad: str, passable: Passable = lambda _, __: True
) -> Path | None:
    """The best path of stated links from one term up to another."""
    paths = walk(snapshot, narrow, True, passable, ASKED)
    return next((path for path in paths if path.links[-1].name == broad), None)
