"""Names given in brackets: World Health Organization (WHO), 国際通貨基金(IMF), 厚生労働省(以下、厚労省).

A bracket can hold anything, so what is found here is only evidence for relations/synonyms.py to weigh.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

import numpy as np

from csm_search.text.identity import abbreviates, term_key
from csm_search.text.statements import Statement
from csm_search.text.stream import Spans, Stream
from csm_search.text.tags import JAPANESE_NOUNS, STOP_WORDS, Tag, tags
from csm_search.text.words import Word, key_of, label_of

NAMES = "names"
"""The kind of statement. It is made from both sides, and its spelling is that of the second term."""

_MOST_WORDS = 16
_IN_A_NAME = JAPANESE_NOUNS | tags("PREFIX NUMERAL DOT HYPHEN DIGITS LETTER NAME ACRONYM NOUN NOUN_OR_VERB")
_INTRODUCTIONS = frozenset(("以下", "略称", "通称", "愛称", "別名"))
_SHORT_FORM = re.compile(r"(?=.{2,10}$)(?=.+[A-Z]|[A-Z].{1,2}$)[A-Za-z0-9]+(?:[-&. ]?[A-Za-z0-9]+)?+\.?")


def statements(stream: Stream, terms: Spans) -> Iterator[Statement]:
    for token, before, inside in _brackets(stream):
        if pair := _pair(before, inside):
            keys = term_key(pair[0]), term_key(pair[1])
            if all(keys) and keys[0] != keys[1]:
                yield Statement(token, NAMES, keys[0], keys[1], pair[1])
                yield Statement(token, NAMES, keys[1], keys[0], pair[0])


def _brackets(stream: Stream) -> Iterator[tuple[int, list[Word], list[Word]]]:
    """Each bracket that may give a name, the words before it back to any punctuation, and those after it."""
    place = next((at for at, word in enumerate(stream.words) if word.surface == "("), None)
    if place is None:
        return
    stops = np.append(-1, stream.has([Tag.END, Tag.PUNCTUATION]).nonzero()[0])
    is_opening = np.array([word.surface == "(" for word in stream.words])
    at = is_opening.take(stream.tokens.take(stops[1:])).nonzero()[0] + 1
    opening, start = stops.take(at), stops.take(at - 1) + 1
    first, last = stream.tags.take(opening + 1), stream.tags.take(opening - 1)
    # A number is a date, an age or a size. After a person's name comes an age, a part or a club.
    wanted = ~np.isin(first, [Tag.DIGITS, Tag.QUANTITY, Tag.PERSON, Tag.PUNCTUATION]) & (last != Tag.PERSON)
    wanted &= start < opening
    ends = stream.sentence_ends.take(stream.sentence_ends.searchsorted(opening, "right"))
    for token, begin, end in zip(
        *(column[wanted].tolist() for column in (opening, start, ends)), strict=True
    ):
        begin = max(begin, token - 2 * _MOST_WORDS)
        found = [stream.words[t] for t in stream.tokens[begin : min(end, token + _MOST_WORDS)].tolist()]
        yield token, found[: token - begin], found[token - begin + 1 :]


def _pair(before: list[Word], after: list[Word]) -> tuple[str, str] | None:
    introduced = bool(after) and after[0].surface in _INTRODUCTIONS
    if introduced:
        after = after[1:]
        while after and after[0].tag in (Tag.PUNCTUATION, Tag.SPACE):
            after = after[1:]
    inside = list(takewhile(lambda word: word.tag is not Tag.PUNCTUATION, after))
    if not 0 < len(inside) < len(after) or after[len(inside)].surface not in "),;、」":
        return None
    if before[-1].latin and inside[-1].latin and inside[0].latin:
        return _in_letters(before, inside)
    name = list(takewhile(lambda word: word.tag in _IN_A_NAME or word.latin, reversed(before)))[::-1]
    if not name or not all(word.tag in _IN_A_NAME or word.latin for word in inside):
        return None
    if after[len(inside)].surface in ",;、":
        return None
    outer, inner = label_of(name).strip("・-"), label_of(inside)
    is_pair = (
        introduced or outer.isascii() != inner.isascii() or abbreviates(*sorted((outer, inner), key=len))
    )
    return (outer, inner) if is_pair else None


def _in_letters(before: list[Word], inside: list[Word]) -> tuple[str, str] | None:
    """A short form and the words that it stands for, with either in the brackets."""
    before = list(takewhile(lambda word: word.latin or word.tag is Tag.HYPHEN, reversed(before)))[::-1]
    inner = label_of(inside)
    if _SHORT_FORM.fullmatch(inner) and (long := _long_form(inner, before)):
        return inner, long
    short = before[-1].surface
    if _SHORT_FORM.fullmatch(short) and _long_form(short, inside) == inner:
        return short, inner
    return None


def _long_form(short: str, found: Sequence[Word]) -> str | None:
    """The last of the words, as few as hold the short form's letters in order (Schwartz and Hearst, 2003).

    Unlike theirs, it prefers words that give their initials, and lets at most one word give no letter.
    """
    letters = "".join(filter(str.isalnum, short.removesuffix("s") if len(short) > 2 else short)).lower()
    best: tuple[int, int] | None = None
    for start in range(len(found) - 1, max(len(found) - 2 * len(letters) - 5, -1), -1):
        first = found[start]
        if first.surface[0].lower() == letters[0] and (
            first.tag not in STOP_WORDS or first.tag is Tag.SHOUTED
        ):
            cost = _cost(letters, [word for word in found[start:] if word.latin])
            if cost is not None and (best is None or cost < best[0]):
                best = cost, start
    if best is None:
        return None
    long = found[best[1] :]
    is_longer = len(key_of(long)) > len(letters) + 2 and all(word.surface != short for word in long)
    return label_of(long) if is_longer and long[-1].tag not in STOP_WORDS else None


def _cost(letters: str, found: Sequence[Word]) -> int | None:
    """The fewest words that give no initial, when the words give all the letters. None if they cannot."""
    costs = {(0, 0): 0}  # by the letters given, and the words that gave none
    for place, word in enumerate(found):
        text = word.surface.lower()
        onward: dict[tuple[int, int], int] = {}
        for (given, idle), cost in costs.items():
            ways = (
                []
                if not place
                else [(given, idle + (word.tag not in STOP_WORDS), word.tag not in STOP_WORDS)]
            )
            rest, is_initial = iter(text), text.startswith(letters[given : given + 1])
            for taken in range(given, len(letters)):
                if letters[taken] not in rest:
                    break
                ways.append((taken + 1, idle, not is_initial))
            for now, idle_now, more in ways:
                if idle_now <= 1:
                    onward[now, idle_now] = min(cost + more, onward.get((now, idle_now), len(found)))
        costs = onward
    return min((cost for (given, _), cost in costs.items() if given == len(letters)), default=None)
