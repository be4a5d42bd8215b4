"""Runs and ranges in numpy arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.integer[Any]]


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


def ranges(starts: Numbers, sizes: Numbers) -> Numbers:
    """The numbers of several ranges, end to end."""
    numbers: Numbers = (starts + sizes - sizes.cumsum()).repeat(sizes)
    numbers += np.arange(len(numbers))
    return numbers
