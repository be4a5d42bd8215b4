"""Japanese words, from MeCab and UniDic."""

import re
from functools import cache
from typing import Any

from csm_search.text.words import Role, Word, make_word

LETTER = "[々〆ぁ-ゖゝゞァ-ヺーヽヾ\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]"
HAS_LETTER = re.compile(LETTER)

# MeCab crashes on long input and takes quadratic time on runs of one script, so it gets short pieces.
_CHUNK = re.compile(r".{1,500}\Z|.{1,500}。|.{1,500}[、,.]|.{1,500}(?= )|.{1,250}", re.DOTALL)
_KATAKANA = re.compile("[ァ-ヺー・]+")
_HIRAGANA = re.compile("[ぁ-ゖー]+")

# The longest prefix of UniDic's part of speech decides.
_ROLES = {
    "名詞": Role.NOUN,
    "名詞,固有名詞": Role.PROPER,
    "名詞,固有名詞,人名": Role.PERSON,
    "名詞,数詞": Role.NUMERAL,
    "名詞,助動詞語幹": Role.BREAK,
    "名詞,普通名詞,副詞可能": Role.ADVERBIAL,
    "名詞,普通名詞,助数詞可能": Role.MEASURE,
    "接頭辞": Role.PREFIX,
    "接尾辞": Role.PREDICATE,
    "接尾辞,名詞的": Role.SUFFIX,
    "接尾辞,名詞的,助数詞": Role.COUNTER,
    "接尾辞,名詞的,副詞可能": Role.LOOSE_SUFFIX,
    "接尾辞,形状詞的": Role.LOOSE_SUFFIX,
    "形状詞": Role.MODIFIER,
    "形状詞,助動詞語幹": Role.BREAK,
    "動詞": Role.PREDICATE,
    "形容詞": Role.PREDICATE,
    "副詞": Role.PREDICATE,
}
# Closed classes that UniDic's tags do not set apart, by lemma.
_AUXILIARY_VERBS = frozenset(
    ["為る", "有る", "居る", "成る", "出来る", "無い", "下さる", "致す", "因る", "つく", "於く"]
)
_DETERMINERS = frozenset("同今各当約計翌某")
_FORMAL_NOUNS = frozenset(
    ["事", "物", "者", "所", "為", "時", "訳", "筈", "方", "他", "内", "侭", "際", "積もり", "通り"]
)
_LOOSE_SUFFIXES = frozenset(["等", "達", "さん", "様", "君", "ちゃん", "共", "毎", "宛て", "頃", "内", "用"])


@cache
def _tagger() -> Any:
    """One per process. `parse` holds the GIL and returns a string, so threads can share it."""
    import fugashi
    import unidic_lite

    folder = unidic_lite.DICDIR
    tags = r"%M\\t%F,[0,1,2]\\t"
    return fugashi.GenericTagger(
        f'-r "{folder}/mecabrc" -d "{folder}" -O "" -F "{tags}%f[7]\\\\n" -U "{tags}\\\\n" -E "EOS"'
    )


def tag(text: str) -> str:
    """One line for each token: its surface after any spaces, its part of speech and its lemma."""
    parse = _tagger().parse
    return "".join([parse(chunk)[:-3] for chunk in _CHUNK.findall(text)])


def is_inside_word(before: str, after: str) -> bool:
    """Whether a dictionary word spans the place between two texts."""
    position = 0
    for line in _tagger().parse(before + after).split("\n"):
        surface, _, tags = line.partition("\t")
        position += len(surface)
        if position >= len(before):
            return position > len(before) and not tags.endswith("\t")
    return False


def word(surface: str, part_of_speech: str, lemma: str, spaced: bool) -> Word:
    """The word for one line of `tag`."""
    spelling = surface.strip("・")
    if not HAS_LETTER.search(spelling.strip("ー")):
        return make_word(
            surface, spelling, surface, Role.DOT if surface == "・" else Role.BREAK, spaced, False
        )
    while part_of_speech and part_of_speech not in _ROLES:
        part_of_speech = part_of_speech.rpartition(",")[0]
    role = _ROLES.get(part_of_speech, Role.NO if surface == "の" else Role.BREAK)
    lemma = lemma.partition("-")[0]
    if (role is Role.PREDICATE and lemma in _AUXILIARY_VERBS) or (
        role is Role.PREFIX and surface in _DETERMINERS
    ):
        role = Role.BREAK
    elif role is Role.SUFFIX and lemma in _LOOSE_SUFFIXES:
        role = Role.LOOSE_SUFFIX
    elif role >= Role.NOUN and _HIRAGANA.fullmatch(surface) and (lemma in _FORMAL_NOUNS or len(surface) == 1):
        role = Role.FORMAL
    return make_word(surface, _stem(spelling, lemma, role), spelling, role, spaced, False)


def _stem(surface: str, lemma: str, role: Role) -> str:
    if role is Role.PREDICATE:
        return lemma or surface
    if _KATAKANA.fullmatch(surface):
        if _KATAKANA.fullmatch(lemma):
            return lemma.replace("・", "")
        if not lemma:
            # Without a lemma, the usual variation is a long word's final ー.
            return (surface.removesuffix("ー") if len(surface) > 4 else surface).replace("・", "")
    # A name's lemma is its reading, which other names share. A single character's depends on a guess at
    # its reading, and a one-character lemma would merge a kana word with an unrelated kanji.
    common = role in (Role.NOUN, Role.MODIFIER, Role.ADVERBIAL, Role.MEASURE)
    if common and len(surface) > 1 and (len(lemma) > 1 or (lemma and not _HIRAGANA.fullmatch(surface))):
        return lemma
    return surface
