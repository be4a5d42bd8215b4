"""Whether two texts are one term, or one is a piece or an abbreviation of the other."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

from csm_search.text.tags import STOP_WORDS
from csm_search.text.term_list import NO_LIST, TermList
from csm_search.text.tokens import words
from csm_search.text.words import Word, key_of, trimmed


@lru_cache(maxsize=20_000)
def term_words(text: str) -> tuple[Word, ...]:
    """The words of a short text, without the punctuation around them."""
    return tuple(trimmed(words(text)))


def term_key(text: str, listed: TermList = NO_LIST) -> str:
    """The key of a text taken as one term. Empty if it has no word.

    Punctuation at its ends counts only if the term list has it so: Yahoo!
    """
    return key_as_term(words(text), listed) if listed.keys else key_of(term_words(text))


def key_as_term(found: Sequence[Word], listed: TermList) -> str:
    """`term_key`, given the text's words."""
    return whole if (whole := key_of(found)) in listed.keys else key_of(trimmed(found))


def stems_of(text: str) -> str:
    """The text's stems, joined. Terms that search does not tell apart have the same."""
    return "".join([word.stem for word in term_words(text)])


def is_piece(key: str, text: str) -> bool:
    """Whether a term is all or part of a text. It may not split a Latin word, except at a dot."""
    found = term_words(text)
    whole = key_of(found)
    if key not in whole:
        return False
    bounds = pairwise(accumulate((len(word.key) for word in found), initial=0))
    inside = {
        at
        for word, (start, end) in zip(found, bounds, strict=True)
        if word.latin
        for at in range(start + 1, end)
    }
    inside -= {at + side for at, character in enumerate(whole) if character == "." for side in (0, 1)}
    return any(
        whole.startswith(key, at) and at not in inside and at + len(key) not in inside
        for at in range(len(whole))
    )


def abbreviates(short: str, long: str) -> bool:
    """厚労省 for 厚生労働省, or IMF for International Monetary Fund. It takes labels, not keys."""
    if len(short) < 2 or len(long) < max(len(short) + 1, 4) or short[0].lower() != long[0].lower():
        return False
    if short.isascii():
        initials = [word.key[:1] for word in term_words(long) if word.tag not in STOP_WORDS]
        return term_key(short) == "".join(initials)
    rest = iter(long)
    return len(long) <= 3 * len(short) and short not in long and all(character in rest for character in short)
