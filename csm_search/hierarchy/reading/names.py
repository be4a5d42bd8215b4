"""The names in a heading, and what kind of name a term is."""

import re
from collections.abc import Iterable

from csm_search.text.japanese import HAS_LETTER
from csm_search.text.lexicon import lexicon
from csm_search.text.tags import Tag
from csm_search.text.words import Word

_ALTERNATIVES = re.compile(r"\s+/\s+|\s*／\s*")
_WITH_BRACKETS = re.compile(r"([^(（]+?)\s*[(（]([^()（）]*)[)）]")
_SECTION_NUMBER = re.compile(
    r"^(?:(?:Chapter |[A-Z]\.)?\d{1,2}(?:\.\d{1,2})*\.|\d{1,2}(?:\.\d{1,2}){2,}|第\d+[章節])\s+(?=\S)"
)
_ACRONYM = re.compile(r"[A-Z][A-Z0-9]+s?")


def has_proper_name(words: Iterable[Word]) -> bool:
    """Whether a Japanese proper name is among the words."""
    return any(word.tag in (Tag.PROPER, Tag.PERSON) for word in words)


def is_keyword(word: str) -> bool:
    """Whether it is an ordinary word in capitals: END."""
    return len(word) > 1 and word.isupper() and word.lower() in lexicon()


def without_number(heading: str) -> str:
    """A heading without its section's number: 1.2.13. tmpfs"""
    return _SECTION_NUMBER.sub("", heading)


def spellings_in(heading: str) -> list[str]:
    """The names that a heading gives one thing. A bracket is another name if it translates or abbreviates."""
    found = []
    for part in _ALTERNATIVES.split(heading.strip()):
        match = _WITH_BRACKETS.fullmatch(part)
        # In 401(k) the bracket is part of the name.
        if match is None or not match[2].strip() or (match[1].isdigit() and " " not in part):
            found.append(part)
            continue
        outer, inner = match[1], match[2].strip()
        found.append(outer)
        translates = bool(HAS_LETTER.search(outer)) != bool(HAS_LETTER.search(inner))
        abbreviates = inner[0].upper() == outer[0].upper() and any(map(_ACRONYM.fullmatch, (outer, inner)))
        if (translates or abbreviates) and not inner[0].isdigit():
            found.append(inner)
    return found
