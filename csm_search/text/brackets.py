"""Names given in brackets: World Health Organization (WHO), 国際通貨基金(IMF), 厚生労働省(以下、厚労省).

A bracket can hold anything, so what is found here is only evidence for `synonym_evidence` to weigh.
"""

from collections.abc import Iterator
from itertools import takewhile

from csm_search.text.acronyms import long_form
from csm_search.text.identity import abbreviates, term_key
from csm_search.text.statements import Statement
from csm_search.text.stream import Stream
from csm_search.text.tags import JAPANESE_NOUNS, Tag, among, tags
from csm_search.text.words import Word, label_of

NAMES = "names"
"""The kind of statement. A pair is stated in both orders, each with the spelling of its second term."""

_MOST_BEFORE, _MOST_INSIDE, _MOST_IN_SHORT_FORM = 24, 16, 5  # words
_IN_A_NAME = JAPANESE_NOUNS | tags("PREFIX NUMERAL DOT HYPHEN")
_PLAIN_ENGLISH = [tag for tag in Tag if tag >= Tag.DETERMINER and tag is not Tag.ACRONYM]
# A bracket after a person's name gives an age, a role or a club, not another name.
_NEVER_BESIDE = tags("END PUNCTUATION PERSON PARTICLE PREDICATE COUNTER")
_INTRODUCTIONS = frozenset(("以下", "略称", "通称", "愛称", "別名"))
# Punctuation that a name in letters may hold, if no space follows it.
_INNER_MARKS = frozenset(",'/()-+")


def statements(stream: Stream) -> Iterator[Statement]:
    for token, before, after in _brackets(stream):
        is_english = before[-1].latin and after[0].latin
        if pair := (_english_pair if is_english else _japanese_pair)(before, after):
            keys = term_key(pair[0]), term_key(pair[1])
            if all(keys) and keys[0] != keys[1]:
                yield Statement(token, NAMES, keys[0], keys[1], pair[1])
                yield Statement(token, NAMES, keys[1], keys[0], pair[0])


def _brackets(stream: Stream) -> Iterator[tuple[int, list[Word], list[Word]]]:
    """Each bracket that may give a name, with some of its sentence's words before it and after it."""
    opening = stream.where([Tag.PUNCTUATION], lambda word: word.surface in ("(", "["))
    last, first, second = (stream.tags.take(opening + step, mode="clip") for step in (-1, 1, 2))
    is_unlikely = among(last, _NEVER_BESIDE) | among(first, _NEVER_BESIDE)
    is_number = (first == Tag.DIGITS) & (second != Tag.HYPHEN)
    # In English, a short form has capitals, or is one word in brackets of its own.
    is_prose = among(last, _PLAIN_ENGLISH) & among(first, _PLAIN_ENGLISH)
    is_spaced = stream.map_words(lambda word: word.spaced, opening) > 0
    is_prose &= ~is_spaced | ((second >= Tag.DETERMINER) & (last != Tag.NAME))
    opening = opening[~(is_unlikely | is_number | is_prose)]
    for token, start, found in stream.contexts(opening, _MOST_BEFORE, _MOST_INSIDE):
        yield token, found[: token - start], found[token - start + 1 :]


def _english_pair(before: list[Word], after: list[Word]) -> tuple[str, str] | None:
    """A short form and the words that it stands for, with either in the brackets."""
    end = next((at for at, word in enumerate(after) if word.surface in ")];,"), 0)
    if not end:
        return None
    inner = label_of(after[:end])
    if end <= _MOST_IN_SHORT_FORM:
        start = len(before) - 1
        while start and (
            before[start - 1].latin
            or (before[start - 1].surface in _INNER_MARKS and not before[start].spaced)
        ):
            start -= 1
        if long := long_form(inner, before[start:]):
            return inner, long
    if long_form(short := before[-1].surface, after[:end]) == inner:
        return short, inner
    return None


def _japanese_pair(before: list[Word], after: list[Word]) -> tuple[str, str] | None:
    """The run of nouns before the bracket and the run that fills it, if they may name one thing."""
    if is_introduced := after[0].surface in _INTRODUCTIONS:
        after = [word for word in after[1:] if word.surface not in "、,:「」\u3000"]
    inside = list(takewhile(_is_in_name, after))
    if not 0 < len(inside) < len(after) or after[len(inside)].surface != ")" or inside[-1].tag is Tag.PERSON:
        return None
    outer = label_of(list(takewhile(_is_in_name, reversed(before)))[::-1]).strip("・-")
    inner = label_of(inside)
    if is_introduced or outer.isascii() != inner.isascii() or abbreviates(*sorted((outer, inner), key=len)):
        return outer, inner
    return None


def _is_in_name(word: Word) -> bool:
    return word.latin or word.tag in _IN_A_NAME
