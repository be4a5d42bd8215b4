"""How many documents and sentences hold each term, and the totals over all terms."""

from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

import numpy as np

from csm_search.arrays import Floats, Numbers, firsts, ranges, tally
from csm_search.store.rows import FLAG_BITS, Entries

# Sums of ratios are kept in fixed point: integers come out the same after any history, and floats do not.
_ONE = 1 << 30


@dataclass(slots=True)
class Counts:
    """An item for each of some terms. All but the first count own text, without what is repeated."""

    aside: Numbers
    """The documents that hold the term only where it relates nothing."""
    once: Numbers
    twice: Numbers
    more: Numbers
    free: Numbers
    """The documents in which it stands free."""
    titles: Numbers
    sentences: Numbers
    documents: Numbers = field(init=False)

    WIDTH: ClassVar = 7
    """Of a stored row."""

    def __post_init__(self) -> None:
        self.documents = self.once + self.twice + self.more

    @classmethod
    def of(cls, table: Numbers) -> "Counts":
        """From a row for each term."""
        return cls(*table.T.astype(np.int64, order="C"))

    def take(self, places: Numbers) -> "Counts":
        columns = self.aside, self.once, self.twice, self.more, self.free, self.titles, self.sentences
        return Counts(*(column.take(places) for column in columns))

    @property
    def holders(self) -> Numbers:
        return self.aside + self.documents

    @property
    def burstiness(self) -> Floats:
        """The share of its documents that repeat the term, smoothed."""
        return np.asarray((self.twice + self.more + 0.5) / (self.documents + 2))


def holders(table: Numbers) -> Numbers:
    """`Counts.holders` from a row for each term, without copying the table."""
    return np.asarray(table[:, 0] + table[:, 1] + table[:, 2] + table[:, 3])


class Tally(NamedTuple):
    """The distinct values of some rows, ascending, and how often each comes."""

    values: Numbers
    times: Numbers

    def terms(self) -> Numbers:
        """Of rows of `Entries`: the distinct terms, ascending."""
        terms = self.values >> FLAG_BITS
        return terms.compress(firsts(terms)).astype(np.intp)

    def by_frequency(self) -> Numbers:
        """For each of `terms`, the first four of its `Counts`."""
        entries = Entries(*self)
        place = firsts(entries.term).cumsum(dtype=np.int32) - 1
        table = np.zeros((4, place.max(initial=-1) + 1), np.intp)
        np.add.at(table.ravel(), entries.frequency * table.shape[1] + place, self.times)
        return table.T

    def between(self, low: Numbers, width: int) -> tuple["Tally", Numbers]:
        """The values in each of some ranges in turn, and the place of each value's range."""
        low = low.astype(self.values.dtype)
        start, end = self.values.searchsorted(low), self.values.searchsorted(low + (width - 1), "right")
        at = ranges(start, end - start)
        return Tally(self.values.take(at), self.times.take(at)), np.arange(len(low)).repeat(end - start)


def count(terms: Numbers, entries: Tally, sentences: Tally | None = None) -> Numbers:
    """A row of `Counts` for each of some terms."""
    table = np.zeros((len(terms), Counts.WIDTH), np.int64)
    columns = Counts(*table.T)
    (values, times), place = entries.between(terms << FLAG_BITS, 1 << FLAG_BITS)
    kinds = Entries(values, times)
    np.add.at(table.ravel(), place * table.shape[1] + kinds.frequency, times)
    columns.free[:] = np.bincount(place, times * kinds.free, len(terms))
    columns.titles[:] = np.bincount(place, times * (kinds.in_title & (kinds.frequency > 0)), len(terms))
    if sentences is not None:
        (values, times), place = sentences.between(terms, 1)
        columns.sentences[place] = times * (values > 0)
    return table


def count_all(entries: Numbers, sentences: Numbers | None = None) -> tuple[Numbers, Numbers]:
    """The terms in some rows' values, ascending, and a row of `Counts` for each."""
    tallied = Tally(*tally(entries))
    terms = tallied.terms()
    return terms, count(terms, tallied, None if sentences is None else Tally(*tally(sentences)))


class Shares(NamedTuple):
    """The sums behind the corpus's CSM weights, over the terms that some document's own text holds."""

    terms: int = 0
    once: int = 0
    """The sum of df1/df."""
    twice: int = 0
    """The sum of (df1 + df2)/df."""

    def plus(self, table: Numbers, sign: int = 1) -> "Shares":
        """With these rows of `Counts` counted in, or out."""
        once, twice, more = (np.ascontiguousarray(table[:, column], np.int64) for column in (1, 2, 3))
        documents = once + twice + more
        several = (documents > 1).nonzero()[0]

        def summed(part: Numbers) -> int:
            """Of part / documents. Most terms are in one document, and need no division."""
            shared = part.take(several)
            return int((shared * _ONE // documents.take(several)).sum() + (part.sum() - shared.sum()) * _ONE)

        change = int(np.count_nonzero(documents)), summed(once), summed(once + twice)
        return Shares._make(old + sign * step for old, step in zip(self, change, strict=True))

    @property
    def weights(self) -> tuple[float, float]:
        """The mean of df1/df, and of (df1 + df2)/df."""
        scale = self.terms * _ONE
        return (self.once / scale, self.twice / scale) if scale else (1.0, 1.0)
