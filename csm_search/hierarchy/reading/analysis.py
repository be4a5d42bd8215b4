"""From a headword and a text to what the text says about it."""

import re
from collections.abc import Iterable

from csm_search.hierarchy.reading import english, japanese
from csm_search.hierarchy.reading.names import spellings_in
from csm_search.store.descriptions import Entry
from csm_search.text.analysis import Analysis
from csm_search.text.classes import classes_in, heads_of
from csm_search.text.identity import is_piece, term_key
from csm_search.text.japanese import HAS_LETTER
from csm_search.text.tags import MARKS, STOP_WORDS, Tag
from csm_search.text.term_list import TermList
from csm_search.text.words import Word

# Brackets, and a dictionary's opening <subject> or /pronunciation/.
_BRACKETS = re.compile(r" ?[(（\[][^()（）\[\]]*[)）\]]|^<[^<>]*>|^/[^/]{1,40}/(?: or /[^/]{1,40}/)?")
# What a dictionary puts before a definition: a sense's number, a part of speech.
_SENSE_LABEL = re.compile(r"^(?:(?:\w+\. )?1[.)]\s+|1 (?=[a-z])|(?:n\.|pl\.|[Nn]oun[.:])\s+)+")
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
_NO_CONTENT = MARKS | STOP_WORDS | {Tag.DIGITS}
_OPENING_CHARACTERS = 600
_MAX_NESTING = 4
# A compound's head is a little less specific than the compound.
_SHORTER, _SHORTER_THAN_NO_TERM = 0.95, 0.99

COMMANDS = frozenset(("command", "statement", "keyword", "コマンド"))
"""What a manual puts under these is a command's name, which is often an ordinary word too: Merge."""


def without_brackets(text: str) -> str:
    for _ in range(_MAX_NESTING):
        text, removed = _BRACKETS.subn("", text)
        if not removed:
            break
    return text


def entry(headword: str, text: str, listed: TermList, *, harvested: bool) -> Entry:
    """A headword that holds no word, such as `&&`, gets no names. Nor does a command in an article."""
    names = _by_key(spellings_in(headword), listed)
    content = None if harvested else stems(text)
    nameless = Entry(headword, text, [], [], [], [], content)
    if not names:
        return nameless
    opening, spellings = text[:_OPENING_CHARACTERS], list(names.values())
    opening = without_brackets(_TAG.sub("", opening) if "</" in opening else opening)
    opening = _SENSE_LABEL.sub("", opening.strip())
    if HAS_LETTER.search(opening):
        phrases = japanese.class_phrases(opening, spellings, harvested, listed)
        members = japanese.examples(opening)
    else:
        phrases = english.class_phrases(" ".join(opening.split()), spellings, harvested)
        members = english.examples(opening)
    classes: dict[str, tuple[str, str, float, bool]] = {}
    for phrase, weight in phrases:
        for key, label, is_term in classes_in(phrase, listed):
            # A sorting operator is no class of operators.
            if key and not any(key.endswith(name) and is_piece(name, label) for name in names):
                classes.setdefault(key, (key, label, round(weight, 3), is_term))
                weight *= _SHORTER if is_term else _SHORTER_THAN_NO_TERM
    if harvested and not COMMANDS.isdisjoint(classes):
        return nameless
    return Entry(
        headword,
        text,
        list(names.items()),
        list(classes.values()),
        [member for member in _by_key(members, listed).items() if member[0] not in names],
        [head[:2] for head in heads_of(spellings[0], listed)],
        content,
    )


def _by_key(spellings: Iterable[str], listed: TermList) -> dict[str, str]:
    found: dict[str, str] = {}
    for spelling in spellings:
        if key := term_key(spelling, listed):
            found.setdefault(key, spelling)
    return found


def body(text: str) -> str:
    """Japanese brackets hold readings and dates, and are left out."""
    return without_brackets(text) if HAS_LETTER.search(text) else text


def stems(text: str) -> str:
    """The content words' stems, each between spaces. A line break ends the first sentence."""
    analysis = Analysis(body(text))
    end = analysis.sentences[0].stop if analysis.sentences else 0
    return "\n".join(
        f" {' '.join(content_stems(part))} " for part in (analysis.words[:end], analysis.words[end:])
    )


def content_stems(found: Iterable[Word]) -> list[str]:
    return [word.key for word in found if word.tag not in _NO_CONTENT]
