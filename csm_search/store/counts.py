"""How many documents and sentences hold each term, and the totals over all terms."""

from typing import NamedTuple

import numpy as np

from csm_search.arrays import Floats, Numbers, firsts, tally
from csm_search.store.rows import Entries

# Sums of ratios are kept in fixed point: integers come out the same after any history, and floats do not.
_ONE = 1 << 30


class Counts(NamedTuple):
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

    @classmethod
    def of(cls, table: Numbers) -> "Counts":
        """From a row for each term."""
        return cls._make(table.T.astype(np.int64, order="C"))

    @property
    def documents(self) -> Numbers:
        return np.asarray(self.once + self.twice + self.more)

    @property
    def holders(self) -> Numbers:
        return self.aside + self.documents

    @property
    def burstiness(self) -> Floats:
        """The share of its documents that repeat the term, smoothed."""
        return np.asarray((self.twice + self.more + 0.5) / (self.documents + 2))


def count(entries: Numbers, sentences: Numbers = np.empty(0, np.uint32)) -> tuple[Numbers, Numbers]:  # noqa: B008
    """The terms in some rows' values, ascending, and a row of `Counts` for each."""
    values, times = tally(entries)
    kinds = Entries(values, times)
    is_first = firsts(kinds.term)
    terms, place = kinds.term[is_first].astype(np.intp), is_first.cumsum() - 1
    table = np.zeros((len(terms), len(Counts._fields)), np.int64)
    columns = Counts._make(table.T)
    np.add.at(table.ravel(), place * table.shape[1] + kinds.frequency, times)
    columns.free[:] = np.bincount(place, times * kinds.free, len(terms))
    columns.titles[:] = np.bincount(place, times * (kinds.in_title & (kinds.frequency > 0)), len(terms))
    mentioned, times = tally(sentences[sentences > 0])
    columns.sentences[terms.searchsorted(mentioned)] = times
    return terms, table


class Shares(NamedTuple):
    """The sums behind the corpus's CSM weights, over the terms that some document's own text holds."""

    terms: int = 0
    once: int = 0
    """The sum of df1/df."""
    twice: int = 0
    """The sum of (df1 + df2)/df."""

    def plus(self, table: Numbers, sign: int = 1) -> "Shares":
        """With these rows of `Counts` counted in, or out."""
        counts = Counts.of(table)
        held = counts.documents.nonzero()[0]
        once, twice, documents = (
            column.take(held) for column in (counts.once, counts.twice, counts.documents)
        )
        change = len(held), (once * _ONE // documents).sum(), ((once + twice) * _ONE // documents).sum()
        return Shares._make(old + sign * int(more) for old, more in zip(self, change, strict=True))

    @property
    def weights(self) -> tuple[float, float]:
        """The mean of df1/df, and of (df1 + df2)/df."""
        scale = self.terms * _ONE
        return (self.once / scale, self.twice / scale) if scale else (1.0, 1.0)
