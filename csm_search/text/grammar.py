"""What a term is, in each language, as patterns over a text's tags (see `tags.pattern`).

A term stands free where it is a whole phrase or a natural part of one, and not an arbitrary piece. Pieces
are indexed too, but a term that seldom stands free is not shown.
"""

from collections.abc import Iterator
from functools import lru_cache

from csm_search.text.tags import JAPANESE_NOUNS, Tag, pattern, tags

# English: up to two adjectives, then names, then nouns. Hyphens bind tightest.
_BEFORE_HYPHEN = "<NOUN NAME ACRONYM LETTER ABBREVIATION ADJECTIVE VERB PARTICIPLE ADVERB>"
_PREFIXED = f"(?: (?= . <HYPHEN> ) (?: {_BEFORE_HYPHEN} <HYPHEN> ){{1,3}} | )"
_ADJECTIVE = f"(?: {_PREFIXED} <ADJECTIVE> (?! <HYPHEN> ) )"
# COVID-19, Wi-Fi
_NAME = f"(?: <NAME ACRONYM LETTER> (?: <HYPHEN> <DIGITS> )++ | {_PREFIXED} <NAME ACRONYM> (?! <HYPHEN> ) )"
_NOUN = f"(?: {_PREFIXED} <NOUN> (?! <HYPHEN> ) )"
_END_OF_NAME = "(?: <OF> <NAME>++ | <LETTER CALENDAR> (?! <DIGITS HYPHEN> ) )"  # Bank of Japan, Vitamin A
_ENGLISH = (
    f"{_ADJECTIVE}{{0,2}} (?: {_NAME}++ {_END_OF_NAME}? {_NOUN}*+ | {_NOUN}++ <LETTER>? )"
    " <POSSESSIVE>? | <POSSESSIVE>"
)

# Japanese: a run of nouns with their prefixes and suffixes. A full name is a term apart from its title.
_HEAD = "<COMMON CHARACTER PROPER PERSON MEASURE>"
# 非, 第二次, 将来性
_LEAD = "(?: <PREFIX QUALITY> | <NUMERAL>{1,12}+ <COUNTER>? | <TIME> (?= <SUFFIX CHARACTER> ) )"
_LATIN = f"(?: {_NAME} | {_NOUN} | <LETTER ABBREVIATION> )"
_FULL_NAME = (
    "(?: <PERSON>{2,4}+ (?! <SUFFIX CHARACTER PERSON> )"  # or MeCab has cut the name short: 長友|佑|都
    "| <DOTTED>++ (?: <DOT> <DOTTED>++ )*+ <SUFFIX CHARACTER>{0,2}+ )"  # ゴールデン・グローブ賞
)
_CONTINUATION = (
    f"(?! {_FULL_NAME} ) (?: (?: {_LEAD} | <JOINING_SUFFIX> ){{0,4}} (?: {_HEAD} | <SUFFIX> ) | {_LATIN} )"
)
_LED = f"{_LEAD}{{1,4}} (?! {_FULL_NAME} ) (?: {_HEAD} | <SUFFIX> )"
_OPENING = f"(?: {_LATIN}{{1,3}} (?= {_HEAD} | <SUFFIX> ) | {_HEAD} | {_LED} )"
# Before digits it is a date, and before する a verb. Neither stands free: 平成3年, 利用する.
_JAPANESE = f"{_FULL_NAME} | {_OPENING} (?: {_CONTINUATION} )*+ <DIGITS SURU>?"

_JAPANESE_OPENERS = "NUMERAL PREFIX COMMON CHARACTER PROPER PERSON DOTTED QUALITY TIME MEASURE"
_ENGLISH_OPENERS = "NOUN NAME ACRONYM POSSESSIVE LETTER ABBREVIATION ADJECTIVE VERB PARTICIPLE ADVERB"
_OPENERS = f"{_JAPANESE_OPENERS} {_ENGLISH_OPENERS}"
# This lookahead is only for speed: English text skips the Japanese pattern.
_NEAR_JAPANESE = f"(?= <HYPHEN DIGITS {_ENGLISH_OPENERS}>{{0,24}}+ <SUFFIX {_JAPANESE_OPENERS}> )"
PHRASE = pattern(
    f"( (?= <{_OPENERS}> ) (?: {_NEAR_JAPANESE} (?: {_JAPANESE} ) | (?<! <HYPHEN> ) (?: {_ENGLISH} ) ) )"
)
"""A longest run of words that holds terms."""

LINKED_NAME = pattern(
    # 応仁の乱
    "<PROPER> <SUFFIX>? <NO> <COMMON CHARACTER QUALITY MEASURE> (?! <COMMON CHARACTER PROPER SUFFIX> )"
    # Food and Drug Administration
    "| <NAME> (?<! <NAME>. ) <NAME>? <AND> <NAME>{1,2}+ (?! <NAME> )"
)
"""Names joined by の or "and". Most are accidents, so they never stand free, and show only as full forms."""

_COMPLETE_WITHOUT_SUFFIX = tags("SUFFIX PROPER PERSON DOTTED")
_STARTS = tags(_OPENERS)
_ENDS = tags(
    "COMMON CHARACTER PROPER PERSON DOTTED MEASURE SUFFIX NOUN NAME ACRONYM POSSESSIVE LETTER CALENDAR DIGITS"
)
_ENGLISH_TAILS = pattern(
    f"{_ADJECTIVE}*+ ( (?: {_NAME}+ {_END_OF_NAME}? (?! <HYPHEN> ) )? ) ( .*? ) ( <NOUN POSSESSIVE> )? $"
)
# The most words in a term: standing free, at one end of a longer phrase, and inside one.
_MOST_JAPANESE = (8, 5, 3)
_MOST_ENGLISH = (5, 3, 2)


@lru_cache(maxsize=50_000)
def terms_in(phrase: bytes) -> list[tuple[int, int, bool]]:
    """The start and end of a `PHRASE`'s compounds and free words, and whether each stands free."""
    if JAPANESE_NOUNS.isdisjoint(phrase):
        most, free = _MOST_ENGLISH, _free_in_english(phrase)
    elif phrase[-1] in (Tag.DIGITS, Tag.SURU) and phrase[-2] != Tag.HYPHEN:
        most, free, phrase = _MOST_JAPANESE, set(), phrase[:-1]
    else:
        most, free = _MOST_JAPANESE, {(0, len(phrase))}
    spans = {span for span in free if 0 < span[1] - span[0] <= most[0]}.union(_pieces(phrase, *most[1:]))
    return [(start, end, (start, end) in free) for start, end in sorted(spans)]


def _free_in_english(phrase: bytes) -> set[tuple[int, int]]:
    """The whole, the part after its adjectives, its name, the nouns after that, and its last noun."""
    if len(phrase) > _MOST_ENGLISH[0] and Tag.HYPHEN not in phrase:  # a list of keywords
        return {(at, at + 1) for at in range(len(phrase))}
    parts = _ENGLISH_TAILS.match(phrase)
    assert parts
    end = len(phrase)
    free = {(0, end), (parts.start(1), end), parts.span(1), (parts.end(1), end)}
    if parts[3] and phrase[-2:-1] != bytes([Tag.HYPHEN]):
        free.add(parts.span(3))
    return free


def _pieces(phrase: bytes, at_one_end: int, inside: int) -> Iterator[tuple[int, int]]:
    """The shorter compounds, so that 市立中央図書館 is found by 図書館."""
    for start, first in enumerate(phrase):
        if first not in _STARTS or (start and phrase[start - 1] in (Tag.HYPHEN, Tag.NUMERAL)):
            continue
        for end in range(start + 2, min(start + at_one_end, len(phrase)) + 1):
            fits = end - start <= inside or start == 0 or end == len(phrase)
            last, following = phrase[end - 1], phrase[end : end + 1]
            loses_suffix = following == bytes([Tag.SUFFIX]) and last not in _COMPLETE_WITHOUT_SUFFIX
            if fits and last in _ENDS and not loses_suffix and following != bytes([Tag.HYPHEN]):
                yield start, end
