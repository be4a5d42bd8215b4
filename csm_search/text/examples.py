"""Sentences that name members of a class: "types such as integer", 「犬や猫などの動物」 (Hearst, 1992)."""

import re
from collections.abc import Iterator
from itertools import product

import numpy as np

from csm_search.text.classes import Phrase, classes_in, is_shouted
from csm_search.text.statements import Statement
from csm_search.text.stream import Spans, Stream
from csm_search.text.term_list import NO_LIST
from csm_search.text.words import Word, key_of, label_of

CLASS_OF, MEMBER_OF = "class", "member"
"""The kinds of statement. The first is looked up by the member, and the second by the class."""

_WORDS_READ = 24
_QUOTES = frozenset('"“”「」『』')

# The patterns read the words around a cue, with a space after each, and with _ in place of each term.
_JAPANESE = (
    r"(?P<members>(?:_ [や、] )*_ )(?:など の|と いっ た) (?P<class>_) (?=[をがはもにでとへ、。] |から )"
)
_PATTERNS = {
    "such": r"(?P<class>_) (?:[,(] )?such as (?P<members>_ (?:, _ )*(?:(?:, )?(?:and|or) _ )?)(?!of |\( )",
    "other": r"(?P<members>(?:_ , )*_ )(?:, )?(?:and|or) other (?P<class>_) (?!of )",
    "など": _JAPANESE,
    "いっ": _JAPANESE,
}
_AFTER_CUE = _QUOTES | {"の", "た"}


def statements(stream: Stream, terms: Spans) -> Iterator[Statement]:
    cues = np.array([word.surface in _PATTERNS for word in stream.words]).take(stream.tokens).nonzero()[0]
    cues = cues.compress(stream.map_words(lambda word: word.latin or word.surface in _AFTER_CUE, cues + 1))
    term_ends = np.zeros(len(stream.tokens), np.intp)
    np.maximum.at(term_ends, terms.start[terms.free], terms.end[terms.free])
    for cue, first, words in stream.contexts(cues, _WORDS_READ, _WORDS_READ):
        last = first + len(words)
        outline, spans = _outline(words, (term_ends[first:last] - first).tolist())
        for match in re.finditer(_PATTERNS[words[cue - first].surface], outline):
            start, end = spans[match.start("class")]
            classes = classes_in(Phrase(words, stream.tags[first:last].tobytes(), start, end), NO_LIST)
            members = [spans[place] for place in range(*match.span("members")) if place in spans]
            for broad, (left, right) in product([each for each in classes if each.is_term], members):
                member = key_of(words[left:right])
                quotation = label_of(words[min(start, left) : max(end, right)])
                if member != broad.key and not is_shouted(label_of(words[left:right])):
                    yield Statement(cue, CLASS_OF, member, broad.key, quotation)
                    yield Statement(cue, MEMBER_OF, broad.key, member, quotation)


def _outline(words: list[Word], term_ends: list[int]) -> tuple[str, dict[int, tuple[int, int]]]:
    """The words as `_PATTERNS` read them, and for the offset of each _ the range of words it replaces."""
    outline, spans, at = "", {}, 0
    while at < len(words):
        if at < term_ends[at] <= len(words):
            spans[len(outline)] = at, term_ends[at]
            outline, at = outline + "_ ", term_ends[at]
        else:
            outline += "" if words[at].surface in _QUOTES else words[at].surface.replace("_", "-") + " "
            at += 1
    return outline, spans
