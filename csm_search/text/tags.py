"""Parts of speech, and patterns over them. A text's tags are a byte for each word."""

import re
from collections.abc import Iterable
from enum import IntEnum, auto

import numpy as np

from csm_search.arrays import Mask, Numbers


class Tag(IntEnum):
    END = auto()  # of a sentence or a line
    PUNCTUATION = auto()
    SPACE = auto()  # between two Japanese words
    HYPHEN = auto()
    SLASH = auto()
    DOT = auto()  # ・ between katakana
    DIGITS = auto()

    # Japanese
    PARTICLE = auto()  # and other words that only do grammar: こと, ある
    SURU = auto()  # and できる or ください, which make a verb of the noun before
    NO = auto()  # の
    PREDICATE = auto()  # a verb, adjective or adverb
    NUMERAL = auto()  # 三十三
    PREFIX = auto()
    COMMON = auto()  # a common noun
    CHARACTER = auto()  # a noun of one character
    PROPER = auto()
    PERSON = auto()
    DOTTED = auto()  # katakana in a run with ・; only the grammar of terms is given this tag
    QUALITY = auto()  # the stem of a na-adjective: クリーン
    TIME = auto()  # a noun of time or circumstance: 今日, 場合
    MEASURE = auto()  # a noun that is a counter after a number: ページ
    COUNTER = auto()
    SUFFIX = auto()
    JOINING_SUFFIX = auto()  # one that leads on to another noun: 的, 用
    LOOSE_SUFFIX = auto()  # one that is no part of the term before it: ら, 氏, 後

    # English
    DETERMINER = auto()
    ARTICLE = auto()  # a determiner that cannot stand alone: the, its
    PRONOUN = auto()
    RELATIVE = auto()  # that, which, who
    PREPOSITION = auto()  # and other words that only do grammar
    OF = auto()
    AND = auto()
    TO = auto()
    MODAL = auto()
    BE = auto()  # and have
    SHOUTED = auto()  # one of the above in capitals: IT, CAN
    ABBREVIATION = auto()  # one whose full stop ends no sentence: Mr.
    LETTER = auto()  # a capital by itself
    QUANTITY = auto()  # million, 3rd, 10km
    CALENDAR = auto()  # Monday, May
    ADVERB = auto()
    VERB = auto()
    PARTICIPLE = auto()
    ING = auto()
    ADJECTIVE = auto()
    ADJECTIVE_OR_NOUN = auto()
    NOUN_OR_VERB = auto()
    NOUN = auto()
    POSSESSIVE = auto()  # a noun with 's
    NAME = auto()
    ACRONYM = auto()


def tags(names: str) -> frozenset[Tag]:
    return frozenset(Tag[name] for name in names.split())


MARKS = tags("END PUNCTUATION SPACE HYPHEN SLASH DOT")
STOP_WORDS = tags(
    "PARTICLE SURU NO ARTICLE DETERMINER PRONOUN RELATIVE PREPOSITION OF AND TO MODAL BE SHOUTED"
)
JAPANESE_NOUNS = tags(
    "COMMON CHARACTER PROPER PERSON DOTTED QUALITY TIME MEASURE COUNTER SUFFIX JOINING_SUFFIX LOOSE_SUFFIX"
)
NOUNS = JAPANESE_NOUNS | tags("NOUN POSSESSIVE NAME ACRONYM")
"""The words that are terms by themselves, whether or not they stand free."""


def among(found: Numbers, wanted: Iterable[Tag]) -> Mask:
    """Which items of an array of tags are wanted."""
    table = bytes(map(set(wanted).__contains__, range(len(Tag) + 1))).ljust(256)
    return np.frombuffer(found.tobytes().translate(table), np.bool_)


def pattern(source: str) -> re.Pattern[bytes]:
    """A regular expression in which `<NOUN NAME>` matches one word with either tag. Spaces mean nothing."""

    def one_of(names: re.Match[str]) -> str:
        return "[" + "".join(f"\\x{tag:02x}" for tag in sorted(tags(names[1]))) + "]"

    return re.compile(re.sub(r"<([A-Z_\s]+)>", one_of, source).encode(), re.VERBOSE | re.DOTALL)
