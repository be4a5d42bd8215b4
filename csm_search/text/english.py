"""Words in Latin and other alphabets, read as English."""

import re
import threading
import unicodedata
from functools import lru_cache

import Stemmer

from csm_search.text.lexicon import can_be_verb, lexicon, penn_tag, singular
from csm_search.text.tags import STOP_WORDS, Tag
from csm_search.text.words import Word

_LETTERS = r"A-Za-zÀ-ÖØ-öø-\u024f\u0370-\u03ff\u0400-\u0481\u1e00-\u1fff\uac00-\ud7a3"
_INNER = rf"[{_LETTERS}0-9_]"
# A word holds a letter, and may hold what C++, Node.js, USB3.0, __init__, U.S., AT&T and don't do.
# A URL is one token.
WORD = (
    rf"{_INNER}(?:(?<![0-9_])|(?<=_)_[A-Za-z]|(?<!_)[0-9]{{0,8}}+[{_LETTERS}]){_INNER}*+"
    rf"(?:(?=[.'&+#:])(?:://[!#-'*-;=?-~]*+"
    rf"|(?:(?:[.'&][{_LETTERS}]|(?<=[0-9])\.[0-9]){_INNER}*+)*+"
    rf"(?:(?<=\.[A-Z])\.|(?:\+\+|#)(?!{_INNER}))?))?"
)
TOKEN = re.compile(rf" ?(?:{WORD}|[0-9]+|[^ ])")
STARTS_WORD = re.compile(rf"(?:__)?[{_LETTERS}0-9]")
STEMMER_VERSION: str = Stemmer.version()

_INITIALS = re.compile(r"(?:[a-z]\.)+[a-z]\.?")
_BRITISH = re.compile(
    r"(?<=[a-z]{4}[dlmnrt])is(?=(?:e[ds]?|ers?|ing|ation(?:s|al)?)$)|(?<=[a-z]{3})our(?=(?:s|ed|ing|able|ites?|al|hoods?)?$)"
)
_QUANTITY = re.compile(r"[0-9]+(?:[a-z]+|ST|ND|RD|TH)")
_PART_BREAK = re.compile(r"[._]+|(?<=[a-z0-9])(?=[A-Z][a-zA-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")

_BY_PENN_TAG = {
    penn: tag
    for tag, penn_tags in {
        Tag.DETERMINER: "DT PDT WP$",
        Tag.ARTICLE: "PRP$",
        Tag.PRONOUN: "PRP EX",
        Tag.RELATIVE: "WDT WP",
        Tag.PREPOSITION: "IN WRB RP CC",
        Tag.TO: "TO",
        Tag.MODAL: "MD",
        Tag.QUANTITY: "CD",
        Tag.ADVERB: "RB RBR RBS UH",
        Tag.VERB: "VB VBP VBZ",
        Tag.PARTICIPLE: "VBD VBN",
        Tag.ING: "VBG",
        Tag.ADJECTIVE: "JJ JJR JJS",
    }.items()
    for penn in penn_tags.split()
}
# Closed classes that the Penn tags do not set apart.
_BY_WORD = {
    word: tag
    for tag, words in {
        Tag.OF: "of de da der von",
        Tag.AND: "and",
        Tag.ARTICLE: "a an the every",
        Tag.RELATIVE: "that",
        Tag.BE: "am is are was were be been being has have had having isn't aren't wasn't weren't hasn't",
        Tag.MODAL: "do does did not cannot don't doesn't didn't",
        Tag.DETERMINER: "her other same own many much few several more most",
        Tag.PREPOSITION: "also only just very too so such then here once again however thus up down "
        "e.g i.e etc",
        Tag.PRONOUN: "i something anything nothing everything someone anyone everyone others "
        "somebody anybody everybody nobody",
        Tag.CALENDAR: "january february april june july september october november december jan feb apr jun "
        "jul aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday today "
        "yesterday tomorrow",
    }.items()
    for word in words.split()
}
_MONTHS_BY_CAPITAL = ("March", "May", "August")
_stemmer = Stemmer.Stemmer("english", 0)
_stemming = threading.Lock()


@lru_cache(maxsize=20_000)
def word(surface: str) -> Word:
    """The word for a surface that `STARTS_WORD`."""
    if surface.isdigit():
        return Word(surface, surface, surface, surface, Tag.DIGITS, Tag.DIGITS, latin=True)
    spelling = surface[:-2] if surface.endswith(("'s", "'S")) else surface
    folded = _folded(spelling)
    tag, opening_tag = _tags(spelling, folded)
    if spelling != surface and tag in (Tag.NOUN, Tag.NOUN_OR_VERB, Tag.NAME, Tag.ACRONYM):
        tag = opening_tag = Tag.POSSESSIVE
    # The S of AIDS is no plural.
    is_name = spelling.isupper() and lexicon().get(spelling) == "NNP"
    key = folded if is_name or tag in STOP_WORDS else _singular(spelling, folded)
    stem = folded if opening_tag in STOP_WORDS else _stem(folded)
    return Word(
        surface, spelling, _american(key), stem, tag, opening_tag, False, True, _parts(spelling, stem)
    )


def _folded(spelling: str) -> str:
    """Without case, accents or the full stops of initials."""
    folded = spelling.casefold()
    if not folded.isascii():
        letters = unicodedata.normalize("NFD", folded)
        folded = unicodedata.normalize("NFC", "".join(c for c in letters if not unicodedata.combining(c)))
    return folded.replace(".", "") if "." in folded and _INITIALS.fullmatch(folded) else folded


def _singular(spelling: str, folded: str) -> str:
    if len(spelling) > 2 and spelling[-1] == "s" and spelling[:-1].isupper():  # APIs
        return folded[:-1]
    return folded if "." in folded else singular(folded)


def _american(folded: str) -> str:
    if "is" not in folded and "our" not in folded:
        return folded
    return _BRITISH.sub(lambda ending: "iz" if ending[0] == "is" else "or", folded)


def _stem(folded: str) -> str:
    if "." in folded:
        return folded
    with _stemming:
        return str(_stemmer.stemWord(_american(folded)))


def _parts(spelling: str, stem: str) -> tuple[str, ...]:
    """The names between the dots, and the words in each."""
    is_one_word = spelling.isalpha() and (spelling[1:].islower() or spelling.isupper())
    if is_one_word or _INITIALS.fullmatch(spelling.lower()):
        return ()
    parts = _PART_BREAK.split(spelling)
    return tuple(sorted({_stem(_folded(part)) for part in parts + spelling.split(".")} - {stem, ""}))


def _tags(spelling: str, folded: str) -> tuple[Tag, Tag]:
    """The word's tag inside a sentence, and at the start of one."""
    tag = _lower_case_tag(spelling.casefold() if spelling.casefold() in _BY_WORD else folded)
    if "://" in folded or not folded:
        tag = Tag.PREPOSITION
    elif _QUANTITY.fullmatch(spelling):
        tag = Tag.QUANTITY
    elif spelling in _MONTHS_BY_CAPITAL or tag is Tag.CALENDAR:
        tag = Tag.CALENDAR
    elif len(spelling) == 1 and spelling != "I" and spelling.isascii():
        tag = Tag.LETTER if spelling.isupper() else tag if spelling == "a" else Tag.ABBREVIATION
        return tag, Tag.ARTICLE if spelling == "A" else tag
    elif spelling + "." in lexicon() and spelling.istitle() and folded not in lexicon() and len(folded) < 5:
        tag = Tag.ABBREVIATION
    elif spelling.isupper() and spelling != "I":
        tag = Tag.SHOUTED if tag in STOP_WORDS and "." not in spelling else Tag.ACRONYM
    elif not spelling.islower() and tag not in STOP_WORDS and tag is not Tag.QUANTITY:
        is_plain_word = spelling.istitle() and folded in lexicon()
        return Tag.NAME, tag if is_plain_word else Tag.NAME
    return tag, tag


@lru_cache(maxsize=20_000)
def _lower_case_tag(folded: str) -> Tag:
    if folded in _BY_WORD:
        return _BY_WORD[folded]
    if "'" in folded and (bare := _lower_case_tag(folded.partition("'")[0])) in STOP_WORDS:
        return bare
    if not folded.isalpha() and folded not in lexicon():
        return Tag.NOUN
    tag = _BY_PENN_TAG.get(penn_tag(folded), Tag.NOUN)
    if tag in (Tag.PARTICIPLE, Tag.ADJECTIVE) and lexicon().get(folded + "s") == "NNS":  # set, key
        return Tag.VERB if tag is Tag.PARTICIPLE else Tag.ADJECTIVE_OR_NOUN
    return Tag.NOUN_OR_VERB if tag is Tag.NOUN and can_be_verb(singular(folded)) else tag
