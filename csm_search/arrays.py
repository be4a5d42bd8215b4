"""Runs and ranges in numpy arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[Any]
"""Whole numbers of any width."""
Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]
Objects = NDArray[np.object_]


def firsts(ordered: NDArray[Any]) -> NDArray[np.bool_]:
    """Which items of a sorted array differ from the one before."""
    is_first = np.empty(len(ordered), np.bool_)
    is_first[:1] = True
    is_first[1:] = ordered[1:] != ordered[:-1]
    return is_first


def run_sizes(starts: Numbers, end: int) -> NDArray[np.intp]:
    """The sizes of runs that follow one another up to `end`."""
    sizes = np.empty(len(starts), np.intp)
    sizes[:-1], sizes[-1:] = starts[1:], end
    sizes -= starts
    return sizes


def tally(values: Numbers) -> tuple[Numbers, Numbers]:
    """The distinct values, ascending, and how often each comes."""
    ordered = np.sort(values)
    starts = firsts(ordered).nonzero()[0]
    return ordered.take(starts), run_sizes(starts, len(ordered))


def grouped(values: Numbers) -> tuple[Numbers, Numbers]:
    """A stable order of some values, none negative, and where in it each run of equal ones starts."""
    shift = len(values).bit_length()
    if int(values.max(initial=0)).bit_length() + shift > 63:
        order = values.argsort(kind="stable")
    else:
        # Sorting with the place in the low bits is several times as fast.
        order = values << shift | np.arange(len(values))
        order.sort()
        order &= (1 << shift) - 1
    return order, firsts(values.take(order)).nonzero()[0]


def distinct(values: Numbers) -> tuple[Numbers, Numbers]:
    """Where each distinct value first comes, and each value's place among those."""
    order, starts = grouped(values)
    places = np.empty(len(values), np.intp)
    places[order] = np.arange(len(starts)).repeat(run_sizes(starts, len(values)))
    return order.take(starts), places


def renumbered(values: Numbers) -> tuple[list[bool], Numbers]:
    """Whether each number from 0 up is one of the values, and each value's place among those that are."""
    is_used = np.bincount(values) > 0
    return is_used.tolist(), (is_used.cumsum() - 1).take(values)


def ranges(starts: Numbers, sizes: Numbers) -> Numbers:
    """The numbers of several ranges, end to end."""
    numbers: Numbers = (starts + sizes - sizes.cumsum()).repeat(sizes)
    numbers += np.arange(len(numbers))
    return numbers


def mixed(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """A hash of each value, so that sums of them seldom collide."""
    values = values * np.uint64(0x9E3779B97F4A7C15)
    values ^= values >> np.uint64(29)
    return values * np.uint64(0xBF58476D1CE4E5B9)
