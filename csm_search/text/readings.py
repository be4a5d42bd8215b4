"""How Japanese is read aloud, and which foreign word a loanword comes from. Both are UniDic's."""

import re
from functools import cache, lru_cache
from typing import Any, NamedTuple

from csm_search.text import japanese

KANJI = "々\u3400-\u9fff\uf900-\ufaff"
KATAKANA_WORD = re.compile(f"[ァ-ヴ][{japanese.KATAKANA}]+")

_READING = re.compile(f"[{japanese.KATAKANA}]+")


class Entry(NamedTuple):
    lemma: str
    source: str
    """camera for カメラ. Empty for a native word, and for most names."""


@cache
def _reader() -> Any:
    import fugashi
    import unidic_lite

    folder = unidic_lite.DICDIR
    return fugashi.GenericTagger(f'-r "{folder}/mecabrc" -d "{folder}" -O "" -F "%f[17]" -U "%m" -E "|"')


def readings(text: str) -> list[str]:
    """The two likeliest, in katakana: 日本 is ニッポン and ニホン."""
    return list(dict.fromkeys(filter(_READING.fullmatch, _reader().nbest(text, 2).split("|"))))


@lru_cache(maxsize=50_000)
def entry(word: str) -> Entry | None:
    """What the dictionary says of a word. None unless it has that as one word."""
    surface, _, lemma = japanese.tag(word + "を").partition("\n")[0].split("\t")
    lemma, _, source = lemma.partition("-")
    return Entry(lemma, source if source.isascii() else "") if surface == word and lemma else None
