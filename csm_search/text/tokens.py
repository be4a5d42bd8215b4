"""Cut mixed Japanese and English text into words."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from csm_search.text import english, japanese
from csm_search.text.japanese import FIRST_KATAKANA, HIRAGANA_LETTERS, KANJI, KATAKANA
from csm_search.text.normalize import Normalized
from csm_search.text.tags import Tag
from csm_search.text.words import MAX_WORD_CHARACTERS, Word, mark

# MeCab would split C++ and Node.js, and cuts katakana by what follows. So these are cut out first.
# Only katakana that may be part of a native word, as in 消しゴム and サボる, are left to MeCab.
_KATAKANA = f"[{FIRST_KATAKANA}](?<![{KATAKANA}しきりみ].)[{KATAKANA}]++(?![るらりれろっいくた])"
_DOT = f"・(?<=[{KATAKANA}]・)(?=[{KATAKANA}])"
_PRE_CUT = re.compile(f"({english.WORD}|{_KATAKANA}|{_DOT})")
_ENDS_IN_HIRAGANA = re.compile(f"[{HIRAGANA_LETTERS}ー{KANJI}]*[{HIRAGANA_LETTERS}]ー?")
_SHORT_TEXT = 12
# Replaces a `_PRE_CUT` match for MeCab. MeCab takes it for a letter, and NFKC leaves none in a text.
_PLACEHOLDER = "\u0149"
_MARKS = dict.fromkeys("。.!?【】|—", Tag.END) | {
    "\u3000": Tag.SPACE,
    "・": Tag.DOT,
    "-": Tag.HYPHEN,
    "/": Tag.SLASH,
}


def words(text: str) -> list[Word]:
    """Every word of a text, particles and punctuation included."""
    return list(map(word_of, next(segment([Normalized(text)]))))


def segment(texts: Iterable[Normalized]) -> Iterator[list[str]]:
    """The tokens of each text, as strings for `word_of`. Equal strings are equal words."""
    # MeCab is quicker if it reads all the texts in one go, while its dictionary is in the processor's cache.
    for text, lines in [(each.text, each.has_japanese and _tagged(each.text)) for each in texts]:
        yield lines.split("\n")[:-1] if lines else english.TOKEN.findall(text)


def _tagged(text: str) -> str:
    """A line for each token."""
    if len(text) <= _SHORT_TEXT and _ENDS_IN_HIRAGANA.fullmatch(text):
        return japanese.tag_alone(text)
    pieces = _PRE_CUT.split(text)
    first, *rest = japanese.tag_briefly(_PLACEHOLDER.join(pieces[::2])).split(_PLACEHOLDER)
    # What MeCab says of a placeholder is dropped: the rest of its line.
    pieces[::2] = first, *[lines[lines.find("\n") + 1 :] if lines[:1] == "\t" else lines for lines in rest]
    pieces[1::2] = [
        japanese.tag_katakana(run) if "ァ" <= run[0] <= "ヴ" else run + "\n" for run in pieces[1::2]
    ]
    return "".join(pieces)


@lru_cache(maxsize=200_000)
def word_of(token: str) -> Word:
    """The word behind one of `segment`'s strings."""
    written, _, tags = token.partition("\t")
    surface = written.lstrip(" ")
    spaced = surface != written
    if len(surface) > MAX_WORD_CHARACTERS:
        word = mark(surface)._replace(key="\ufffd")
    elif english.STARTS_WORD.match(surface):
        word = english.word(surface)
    elif surface == "&":
        word = english.word("and")._replace(surface=surface, spelling=surface)
    elif surface in _MARKS and not (spaced and surface in "-/") and not (tags and surface == "・"):
        word = mark(surface, _MARKS[surface])
    else:
        word = japanese.word(surface, *japanese.features(surface, tags))
    return word._replace(spaced=True) if spaced else word
