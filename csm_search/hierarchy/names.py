"""The identity of a term in the hierarchy, and the names in a heading."""

import re
from functools import lru_cache

from csm_search.text.identity import term_words
from csm_search.text.japanese import HAS_LETTER
from csm_search.text.words import label_of

_ALTERNATIVES = re.compile(r"\s+/\s+|\s*／\s*")
_WITH_BRACKETS = re.compile(r"([^(（]+?)\s*[(（]([^()（）]*)[)）]")
_SECTION_NUMBER = re.compile(r"^(?:\d{1,2}(?:\.\d{1,2})*\.|\d{1,2}(?:\.\d{1,2}){2,}|第\d+[章節])\s+(?=\S)")
_ACRONYM = re.compile(r"[A-Z][A-Z0-9]+s?")


def without_end_marks(text: str, listed: tuple[str, ...]) -> tuple[str, dict[str, str]]:
    """The text with listed terms such as Yahoo! bare, lest their marks end a phrase, and what each was."""
    marked = {}
    for term, bare, alone in _with_end_marks(listed) if listed else ():
        if term in text:
            text = alone.sub(bare.replace("\\", r"\\"), text)
            marked[bare] = term
    return text, marked


@lru_cache(maxsize=4)
def _with_end_marks(listed: tuple[str, ...]) -> list[tuple[str, str, re.Pattern[str]]]:
    """Each such term, its bare form, and a pattern for it outside a longer name."""
    return [
        (term, bare, re.compile(rf"{re.escape(term)}(?![^\Wぁ-ん])"))
        for term in listed
        if not (term[0] + term[-1]).isalnum() and (bare := label_of(term_words(term))) not in ("", term)
    ]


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
