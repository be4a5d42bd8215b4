"""The stated links without cycles, decided link by link, so that no pass over the whole graph is needed.

Terms are ordered by `rank`. Links that rise in that order cannot form a cycle, and are all kept. A link that
falls is kept only if no path leads back over rising links and stronger falling ones. Every cycle has a weakest
falling link, which therefore goes.
"""

import heapq
from collections.abc import Callable, Iterator
from typing import NamedTuple

from csm_search.hierarchy import links
from csm_search.hierarchy.links import Link
from csm_search.store.snapshot import Snapshot

_MAX_SEARCHED = 150
_MAX_STEPS = 3
_MIN_SCORE = 0.3
_FURTHER_STEP = 0.8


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


def neighbours(snapshot: Snapshot, name: str, upward: bool) -> Iterator[Link]:
    """The kept links of a term, strongest first."""
    for other, link in (links.above if upward else links.below)(snapshot, name).items():
        if holds(snapshot, name, other, link.score) if upward else holds(snapshot, other, name, link.score):
            yield link


def walk(
    snapshot: Snapshot, name: str, upward: bool, passable: Callable[[str, Link], bool]
) -> Iterator[Path]:
    """The best path to each term above or below one, best first. Work is done only as paths are taken."""
    seen = {name}
    # Each item is the most that a term's remaining links can score, and what is needed to follow them.
    queue: list[tuple[float, int, Path, str, Iterator[Link], Link | None]] = [
        (-1.0, 0, Path(1.0, ()), name, neighbours(snapshot, name, upward), None)
    ]
    order = 0
    while queue:
        bound, turn, path, term, rest, link = heapq.heappop(queue)
        if link is not None and link.name not in seen and passable(term, link):
            seen.add(link.name)
            taken = (*path.links, link)
            yield Path(-bound, taken)
            if len(taken) < _MAX_STEPS:
                order += 1
                onward = Path(-bound * _FURTHER_STEP * links.certainty(snapshot, link.name), taken)
                further = neighbours(snapshot, link.name, upward)
                heapq.heappush(queue, (-onward.score, order, onward, link.name, further, None))
        if path.score >= _MIN_SCORE and (link := next(rest, None)) and path.score * link.score >= _MIN_SCORE:
            heapq.heappush(queue, (-path.score * link.score, turn, path, term, rest, link))
