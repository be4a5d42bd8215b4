"""How Japanese is read aloud, and which foreign word a loanword comes from. Both are UniDic's."""

from functools import lru_cache
from typing import NamedTuple

from csm_search.text import japanese


class DictionaryWord(NamedTuple):
    lemma: str
    source: str
    """camera for カメラ. Empty for a native word, and for most names."""


def readings(text: str) -> list[str]:
    """The two likeliest, in katakana: 日本 is ニッポン and ニホン."""
    likeliest = japanese.mecab("%f[17]", "%m", "|").nbest(text, 2).split("|")
    return list(dict.fromkeys(filter(japanese.KATAKANA_RUN.fullmatch, likeliest)))


@lru_cache(maxsize=50_000)
def entry(word: str) -> DictionaryWord | None:
    """What the dictionary says of a word. None unless it has that as one word."""
    surface, _, lemma = japanese.tag(word + "を").partition("\n")[0].split("\t")
    lemma, _, source = lemma.partition("-")
    return DictionaryWord(lemma, source if source.isascii() else "") if surface == word and lemma else None
