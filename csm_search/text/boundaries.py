"""Where, in a stream of words, a term may begin and end. Every rule looks at near neighbours only.

The rules work on integers with a bit for each word, the first word's lowest: these are as quick as arrays
for a long stream, and far quicker for one article.
"""

from functools import reduce
from operator import and_, or_
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from csm_search.text.words import Role as R

Mask = NDArray[np.bool_]

# A longer run of English words without any stop word or punctuation is a list of keywords, not a phrase.
_KEYWORD_RUN = 6
_ROLES = np.arange(len(R), dtype=np.uint8)[:, None]


class Boundaries(NamedTuple):
    """One flag for each word of the stream."""

    joins: Mask
    """It can be in one compound with the word before."""
    starts: Mask
    """An indexed compound can start here."""
    ends: Mask
    opens: Mask
    """A term that starts here stands free on its left: nothing that belongs to it is cut off."""
    closes: Mask
    seam: Mask
    """A compound that joins this word to the one before is two things, not one free term."""
    doubtful: Mask
    """A link that is seldom part of a name. A compound with it is indexed, but never stands free."""
    alone: Mask
    """The word by itself stands free."""


def _before(flags: int) -> int:
    """Whether the word before has the flag."""
    return flags << 1


def _after(flags: int) -> int:
    return flags >> 1


def boundaries(roles: NDArray[np.uint8], spaced: Mask, katakana: Mask) -> Boundaries:
    """Apply the rules of both languages to a stream's roles."""
    given = np.packbits(np.concatenate(([spaced, katakana], roles == _ROLES)), axis=1, bitorder="little")
    spaces, kana, *by_role = (int.from_bytes(row, "little") for row in given)
    every = (1 << len(roles)) - 1
    found = b"".join(
        (flags & every).to_bytes(given.shape[1], "little") for flags in _rules(by_role, spaces, kana)
    )
    rows = np.frombuffer(found, np.uint8).reshape(len(Boundaries._fields), -1)
    return Boundaries._make(np.unpackbits(rows, axis=1, count=len(roles), bitorder="little").view(np.bool_))


def _rules(by_role: list[int], spaced: int, katakana: int) -> tuple[int, ...]:
    def has(*wanted: R) -> int:
        return reduce(or_, map(by_role.__getitem__, wanted))

    tight = ~spaced
    latin, capital = has(R.LOWER, R.CAPITAL), has(R.CAPITAL)
    participle, person, prefix = has(R.PARTICIPLE), has(R.PERSON), has(R.PREFIX)
    digits, numeral = has(R.DIGITS), has(R.NUMERAL)
    loose, adverbial, modifier = has(R.LOOSE_SUFFIX), has(R.ADVERBIAL), has(R.MODIFIER)

    # 3日 and 14人 are quantities: the counter is no part of what follows.
    after_digits, after_numeral = _before(digits), _before(numeral)
    counter = has(R.COUNTER) | (has(R.MEASURE, R.SUFFIX) & (after_digits | after_numeral))
    noun = has(R.NOUN, R.PROPER, R.PERSON, R.MEASURE) & ~counter
    suffix = has(R.SUFFIX) & ~counter
    japanese = noun | suffix | prefix | numeral | adverbial | modifier | loose | (counter & after_numeral)

    named = has(R.PROPER, R.PERSON)
    joins = tight & ((japanese & _before(japanese | latin)) | (latin & _before(japanese)))
    joins &= ~(prefix & _before(latin))
    joins |= spaced & latin & _before(latin | participle)
    hyphen = has(R.HYPHEN) & _before(latin | participle) & _after((latin | participle) & tight)
    hyphen |= has(R.HYPHEN) & _before(capital) & _after(digits & tight)  # COVID-19
    of = has(R.OF) & _before(capital) & _after(capital)
    dot = has(R.DOT) & tight & _before(katakana) & _after(katakana & tight)
    dot &= _before(person) | _after(person)
    no = (
        has(R.NO)
        & tight
        & _before(has(R.PROPER) | (suffix & _before(named)))
        & _after(has(R.NOUN, R.MODIFIER, R.MEASURE) & tight)
    )
    no &= ~_after(_after(joins))
    doubtful = no | (has(R.AND) & spaced & _before(capital) & _after(capital))
    link = hyphen | of | dot | doubtful
    joins |= link | _before(link)

    # A full name is complete though a title follows: 小泉純一郎|首相.
    name_ends = person & _before(person | dot) & ~_after(person | dot)
    name_starts = person & _after(person | dot) & ~_before(person | dot)
    seam = joins & (_before(name_ends) | (name_starts & ~_before(prefix)))
    seam |= joins & _before(adverbial & joins)
    seam |= spaced & capital & _before(has(R.LOWER))
    first = ~joins | seam | doubtful | _before(doubtful)
    last = _after(first)
    nominal = noun | latin

    starts = (nominal | prefix | numeral | adverbial | modifier | participle) & ~(_before(numeral) & joins)
    starts &= ~_before(hyphen)
    ends = nominal | suffix | (adverbial & joins) | _before(no) | ((participle | digits) & _before(hyphen))
    ends &= ~_after(hyphen) & (suffix | named | ~_after(suffix & joins))

    opens = first | _before(((adverbial | participle) & first) | loose)
    opens &= starts & ~(after_digits & tight) & ~(has(R.LOWER) & _before(has(R.BEFORE_VERB)))
    closes = last | _after(loose | (adverbial & last) | of)
    closes |= capital & _before(capital | of) & _after(has(R.LOWER))
    # A word that runs on into a number is a date or a label: 平成3年.
    closes &= ends & ~adverbial & ~participle & ~(~latin & _after((digits | numeral) & tight))

    # The head of an English phrase is a term by itself too.
    inner = joins & ~link
    long_run_starts = reduce(and_, (inner >> step for step in range(1, _KEYWORD_RUN)))
    keyword = reduce(or_, (long_run_starts << step for step in range(_KEYWORD_RUN)))
    head = has(R.LOWER) & closes & joins & ~_before(hyphen)
    alone = (nominal & opens & closes & ~_after(of)) | head | (latin & keyword)
    return joins, starts, ends, opens, closes, seam, doubtful, alone
