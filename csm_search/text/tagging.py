"""A word has a likeliest tag, and these rules correct it by its neighbours."""

import re

from csm_search.text.tags import MARKS, Tag, pattern

_JAPANESE = "PARTICLE SURU NO PREDICATE COMMON CHARACTER PROPER PERSON QUALITY TIME MEASURE SUFFIX"
_ANY_WORD = " ".join(tag.name for tag in Tag if tag not in MARKS)
_NOUN = "NOUN NOUN_OR_VERB NAME ACRONYM"


def _rule(
    was: str, becomes: Tag, *, after: str = "", not_after: str = "", before: str = "", not_before: str = ""
) -> tuple[re.Pattern[bytes], bytes]:
    """Retag a word that has a tag of `was`, if it comes after and before words with the given tags."""
    looks = {"(?<=<{}>.)": after, "(?<!<{}>.)": not_after, "(?=<{}>)": before, "(?!<{}>)": not_before}
    where = "".join(look.format(names) for look, names in looks.items() if names)
    return pattern(f"<{was}> {where}"), bytes([becomes])


_RULES = (
    _rule("END", Tag.PUNCTUATION, after="DIGITS CALENDAR", before="DIGITS"),  # 3.5, Jan. 5
    _rule("END", Tag.PUNCTUATION, after="ABBREVIATION"),  # Mr. Smith
    _rule("SLASH", Tag.HYPHEN, after="ACRONYM LETTER", before="ACRONYM LETTER NAME"),  # TCP/IP
    _rule("NUMERAL", Tag.DIGITS, after="DIGITS"),  # 1600万画素
    (pattern("<LOOSE_SUFFIX> (?<= <PREFIX> <CHARACTER> . )"), bytes([Tag.SUFFIX])),  # お父さん
    _rule("COUNTER", Tag.SUFFIX, not_after="DIGITS NUMERAL"),
    _rule("MEASURE SUFFIX", Tag.COUNTER, after="NUMERAL"),  # 三冊
    _rule("MEASURE SUFFIX COMMON CHARACTER PROPER TIME", Tag.COUNTER, after="DIGITS"),  # 14人
    _rule("CHARACTER", Tag.COUNTER, after="COUNTER", before="SUFFIX"),  # 1年半ぶり
    _rule("VERB ING ADJECTIVE ADVERB PARTICIPLE SHOUTED", Tag.NOUN, before=_JAPANESE),  # open メソッド
    _rule("VERB", Tag.NOUN, after="ARTICLE", not_before="ARTICLE DETERMINER PRONOUN"),  # the build
    _rule("ARTICLE", Tag.DETERMINER),
    # a simple, fast language
    (
        pattern("<ADJECTIVE_OR_NOUN> (?= <PUNCTUATION AND> <ADJECTIVE ADJECTIVE_OR_NOUN> )"),
        bytes([Tag.ADJECTIVE]),
    ),
    _rule(  # a primary key
        "ADJECTIVE_OR_NOUN",
        Tag.NOUN,
        after="DETERMINER ADJECTIVE ADJECTIVE_OR_NOUN POSSESSIVE NOUN ACRONYM",
        not_before=f"{_NOUN} ADJECTIVE ADJECTIVE_OR_NOUN HYPHEN POSSESSIVE ING DIGITS QUANTITY",
    ),
    _rule("ADJECTIVE_OR_NOUN", Tag.ADJECTIVE),
    _rule("SHOUTED", Tag.ACRONYM, not_after="ACRONYM SHOUTED", not_before="ACRONYM SHOUTED"),  # the CAN bus
    _rule("NOUN_OR_VERB", Tag.VERB, after="MODAL PRONOUN RELATIVE"),  # can use
    _rule("NOUN_OR_VERB", Tag.VERB, after="TO", not_before=f"END PUNCTUATION OF AND {_JAPANESE}"),  # to use
    _rule(  # returns a
        "NOUN_OR_VERB",
        Tag.VERB,
        not_after="DETERMINER ADJECTIVE PREPOSITION OF DIGITS POSSESSIVE",
        before="DETERMINER PRONOUN",
    ),
    _rule("NOUN_OR_VERB", Tag.NOUN),
    _rule("VERB", Tag.NOUN, not_after=_ANY_WORD, before="END PUNCTUATION"),  # start, stop, restart
    _rule(  # a will
        "VERB MODAL", Tag.NOUN, after="DETERMINER ADJECTIVE POSSESSIVE", before="END PUNCTUATION OF BE"
    ),
    _rule(  # an operating system
        "ING PARTICIPLE", Tag.ADJECTIVE, after="DETERMINER POSSESSIVE HYPHEN", before=_NOUN
    ),
    _rule("ING", Tag.NOUN, after="DETERMINER POSSESSIVE", not_before="DETERMINER ADJECTIVE"),  # the setting
    _rule(  # cloud computing is
        "ING",
        Tag.NOUN,
        not_after="BE VERB ADVERB ADJECTIVE PRONOUN PARTICIPLE TO",
        before="END PUNCTUATION BE MODAL AND OF",
    ),
)


def corrected(tags: bytes) -> bytes:
    for wrong, right in _RULES:
        tags = wrong.sub(right, tags)
    return tags
