"""The identity of a term in the hierarchy, and the names in a heading."""

import re
from collections.abc import Sequence

from csm_search.text.japanese import HAS_LETTER
from csm_search.text.tokens import words
from csm_search.text.words import Role, Word, trimmed

_SEPARATOR = "\0"
_SINGULAR = re.compile(r"(?<=..)ies?$|(?<=.[sxzho])es?$|(?<=..[^sui])s$")
_ALTERNATIVES = re.compile(r"\s+/\s+|\s*／\s*")
_WITH_BRACKETS = re.compile(r"([^(（]+?)\s*[(（]([^()（）]*)[)）]")
_ACRONYM = re.compile(r"[A-Z][A-Z0-9]+s?")


def name_of(term: Sequence[Word]) -> str:
    """The term's stems, and its last word in the singular: `computer` and `computing` share only a stem."""
    key, last = term[0].stem, term[0]
    for word in term[1:]:
        if word.role is not Role.HYPHEN:
            key += " " + word.stem if word.latin and last.latin else word.stem
            last = word
    if not last.latin:
        return key + _SEPARATOR
    folded = last.spelling.casefold().replace(".", "")
    singular = _SINGULAR.sub(lambda ending: "y" if ending[0][0] == "i" else "", folded)
    return key + _SEPARATOR + (singular if singular.isascii() else "")


def stem_of(name: str) -> str:
    """What the index counts the term under, if it holds the term."""
    return name.partition(_SEPARATOR)[0]


def prefix_of(stem: str) -> str:
    """What the names with this stem begin with."""
    return stem + _SEPARATOR


def label_of(term: Sequence[Word]) -> str:
    return "".join([" " + word.spelling if word.spaced else word.spelling for word in term]).lstrip()


def term_words(text: str) -> Sequence[Word]:
    return trimmed(words(text))


def spellings_in(heading: str) -> list[str]:
    """The names that a heading gives one thing. A bracket is another name if it translates or abbreviates."""
    found = []
    for part in _ALTERNATIVES.split(heading.strip()):
        if (match := _WITH_BRACKETS.fullmatch(part)) is None or not match[2].strip():
            found.append(part)
            continue
        outer, inner = match[1], match[2].strip()
        found.append(outer)
        translates = bool(HAS_LETTER.search(outer)) != bool(HAS_LETTER.search(inner))
        abbreviates = inner[0].upper() == outer[0].upper() and any(map(_ACRONYM.fullmatch, (outer, inner)))
        if (translates or abbreviates) and not inner[0].isdigit():
            found.append(inner)
    return found
