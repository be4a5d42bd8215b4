"""Find keys in a stored text, to quote the place."""

from collections.abc import Collection

from csm_search.text.analysis import Analysis
from csm_search.text.term_list import TermList
from csm_search.text.words import PART, STEM, key_of


def places(text: str, keys: Collection[str]) -> list[tuple[int, int, str]]:
    """The start, end and key of each occurrence of these keys, in order."""
    wanted, analysis = TermList(keys), Analysis(text)
    found = []
    for start, word in enumerate(analysis.words):
        for key in (STEM + word.stem, STEM + word.key, *(PART + part for part in word.parts)):
            if key in wanted.keys:
                found.append((*analysis.offsets[start], key))
                break
        if word.key in wanted.prefixes:
            for end in wanted.ends(analysis.words, start):
                found.append((*analysis.place(start, end), key_of(analysis.words[start:end])))
    return found
