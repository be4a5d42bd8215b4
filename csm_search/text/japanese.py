"""Japanese words, from MeCab and UniDic."""

import re
from functools import cache, lru_cache
from typing import Any

from csm_search.text.tags import JAPANESE_NOUNS, Tag
from csm_search.text.words import Word, mark

# Ranges of characters, to go between the brackets of a regular expression.
HIRAGANA_LETTERS = "ぁ-ゖ"
KATAKANA = "ァ-ヺーヽヾ"
FIRST_KATAKANA = "ァ-ヴ"  # those that can begin a word
KANJI = "々\u3400-\u9fff\uf900-\ufaff"

LETTER = f"[{HIRAGANA_LETTERS}ゝゞ{KATAKANA}{KANJI}〆\U00020000-\U0003ffff]"
HAS_LETTER = re.compile(LETTER)
HIRAGANA = re.compile(f"[{HIRAGANA_LETTERS}ー]+")
KATAKANA_RUN = re.compile(f"[{KATAKANA}]+")
KATAKANA_WORD = re.compile(f"[{FIRST_KATAKANA}][{KATAKANA}]+")

# MeCab crashes on long input and takes quadratic time on runs of one script, so it gets short pieces.
_CHUNK = re.compile(r".{1,500}\Z|.{1,500}。|.{1,500}[、,.]|.{1,500}(?= )|.{1,250}", re.DOTALL)
_VOWELS = re.compile("(?<=.)[ーッァィゥェォャュョアイウエオヤ]")
_TO_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)}
# Older and variant forms of kanji, which live on in names, each before its usual form.
_VARIANTS = (
    "髙高﨑崎嵜崎𠮷吉濱浜濵浜邊辺邉辺齋斎齊斉澤沢廣広國国櫻桜眞真德徳惠恵榮栄藏蔵嶋島嶌島冨富峯峰瀧滝龍竜淺浅"
    "條条實実壽寿萬万與与會会學学藝芸圓円關関驛駅縣県禮礼靜静黑黒黃黄靑青戶戸內内曾曽彌弥增増槇槙桒桑栁柳舘館渕淵"
)
_TO_USUAL = str.maketrans(_VARIANTS[::2], _VARIANTS[1::2])

# The longest prefix of UniDic's part of speech decides.
_TAGS = {
    "名詞": Tag.COMMON,
    "名詞,固有名詞": Tag.PROPER,
    "名詞,固有名詞,人名": Tag.PERSON,
    "名詞,数詞": Tag.NUMERAL,
    "名詞,助動詞語幹": Tag.PARTICLE,
    "名詞,普通名詞,副詞可能": Tag.TIME,
    "名詞,普通名詞,助数詞可能": Tag.MEASURE,
    "接頭辞": Tag.PREFIX,
    "接尾辞": Tag.PREDICATE,
    "接尾辞,名詞的": Tag.SUFFIX,
    "接尾辞,名詞的,助数詞": Tag.COUNTER,
    "接尾辞,名詞的,副詞可能": Tag.LOOSE_SUFFIX,
    "接尾辞,形状詞的": Tag.JOINING_SUFFIX,
    "形状詞": Tag.QUALITY,
    "形状詞,助動詞語幹": Tag.PARTICLE,
    "動詞": Tag.PREDICATE,
    "形容詞": Tag.PREDICATE,
    "副詞": Tag.PREDICATE,
}
# Closed classes that UniDic's tags do not set apart, by tag and lemma.
_RETAGGED = {
    (tag, lemma): better
    for tag, better, lemmas in (
        (Tag.PREDICATE, Tag.SURU, "為る 出来る 下さる 致す"),
        (Tag.PREDICATE, Tag.PARTICLE, "有る 居る 成る 無い 因る つく 於く"),
        (Tag.PREFIX, Tag.PARTICLE, "同 今 各 当 約 計 翌 某 両"),
        (Tag.SUFFIX, Tag.LOOSE_SUFFIX, "等 達 さん 様 君 ちゃん 氏 共 毎 宛て 頃 内"),
        (Tag.COMMON, Tag.LOOSE_SUFFIX, "氏"),
        (Tag.SUFFIX, Tag.JOINING_SUFFIX, "用"),
    )
    for lemma in lemmas.split()
}
_FORMAL_NOUNS = frozenset("事物者所為時訳筈方他内侭際") | {"積もり", "通り"}


# MeCab's output formats, for words in the dictionary and for others.
_FEATURES, _UNKNOWN = r"%F,[0,1,2]\\t%f[7]\\n", r"%M\\t%F,[0,1,2]\\t\\n"
_ENTRY = r"#%phl,%phr,%c"  # context ids and cost, by which MeCab chooses among a surface's entries


@cache
def mecab(known: str, unknown: str = _UNKNOWN, end: str = "EOS", options: str = "") -> Any:
    """One per process and format. `parse` holds the GIL and returns a string, so threads can share it."""
    import fugashi
    import unidic_lite

    files = f'-r "{unidic_lite.DICDIR}/mecabrc" -d "{unidic_lite.DICDIR}"'
    return fugashi.GenericTagger(f'{files} -O "" -F "{known}" -U "{unknown}" -E "{end}" {options}')


def _parsed(text: str, known: str) -> str:
    parse = mecab(rf"%M\\t{known}").parse
    return "".join([parse(chunk)[:-3] for chunk in _CHUNK.findall(text)])


def tag(text: str) -> str:
    """One line for each token: its surface after any spaces, its part of speech and its lemma."""
    return _parsed(text, _FEATURES)


def tag_briefly(text: str) -> str:
    """Like `tag`, but a third quicker: a known word gets an id of its entry, for `features` to look up."""
    return _parsed(text, rf"{_ENTRY}\\n")


def features(surface: str, tags: str) -> tuple[str, str]:
    """The part of speech and the lemma, from what follows a surface in a line of `tag` or `tag_briefly`."""
    if tags.startswith("#"):
        lister = mecab(rf"\\t{_ENTRY}\\t{_FEATURES}", "-", options="--all-morphs --partial")
        entries = lister.parse(f"{surface}\t*\nEOS\n")  # those of the whole surface
        # Of entries that tie, MeCab takes the last.
        tags = entries.rpartition(f"\t{tags}\t")[2].partition("\n")[0]
    part_of_speech, _, lemma = tags.partition("\t")
    return part_of_speech, lemma


def _as_noun(text: str) -> list[list[str]]:
    """The surface, part of speech and lemma of each token. A following を makes MeCab expect a noun."""
    return [line.split("\t") for line in tag(text + "を").split("\n")[:-2]]


@lru_cache(maxsize=100_000)
def tag_katakana(run: str) -> str:
    """`tag` for a run of katakana, whatever its context. It is cut only if every piece is a noun."""
    tokens = _as_noun(run)
    are_nouns = all(len(surface) > 1 and kind.startswith(("名詞", "形状詞")) for surface, kind, _ in tokens)
    is_whole = "".join(token[0] for token in tokens) == run
    return _lines(tokens if are_nouns and is_whole else [[run, "名詞", ""]])


def _lines(tokens: list[list[str]]) -> str:
    return "".join("\t".join(token) + "\n" for token in tokens)


def tag_alone(text: str) -> str:
    """`tag` for a word that ends in hiragana and stands alone, as in a query.

    MeCab would find verbs and particles in だし and お知らせ, and would cut まで in two.
    """
    tokens, lines = _as_noun(text), tag(text)
    are_nouns = all(kind.startswith(("名詞", "接頭辞", "接尾辞,名詞的")) for _, kind, _ in tokens)
    if are_nouns and "".join(token[0] for token in tokens) == text and len(tokens[-1][0]) > 1:
        return _lines(tokens)
    is_fragmented = len(text) <= 3 and lines.count("\n") > 1 and "\t名詞" not in lines
    return f"{text}\t助詞\t\n" if is_fragmented and HIRAGANA.fullmatch(text) else lines


def is_common_noun(text: str) -> bool:
    """Whether the dictionary has the whole text as one common noun."""
    tokens = _as_noun(text)
    return len(tokens) == 1 and tokens[0][1].startswith("名詞,普通名詞") and bool(tokens[0][2])


def is_inside_word(before: str, after: str) -> bool:
    """Whether a dictionary word spans the place between two texts."""
    position = 0
    for line in tag((before + after).replace("\n", "。")).split("\n"):
        surface, _, tags = line.partition("\t")
        position += len(surface)
        if position >= len(before):
            return position > len(before) and not tags.endswith("\t")
    return False


def word(surface: str, part_of_speech: str, lemma: str) -> Word:
    """The word for one line of `tag`."""
    if not HAS_LETTER.search(surface.strip("ー")):
        return mark(surface)
    while part_of_speech and part_of_speech not in _TAGS:
        part_of_speech = part_of_speech.rpartition(",")[0]
    lemma = lemma.partition("-")[0]
    kind = _TAGS.get(part_of_speech, Tag.NO if surface == "の" else Tag.PARTICLE)
    kind = _RETAGGED.get((kind, lemma), kind)
    if (
        kind in JAPANESE_NOUNS
        and HIRAGANA.fullmatch(surface)
        and (lemma in _FORMAL_NOUNS or len(surface) == 1)
    ):
        kind = Tag.PARTICLE
    elif kind in (Tag.COMMON, Tag.PROPER) and len(surface) == 1:
        kind = Tag.PARTICLE if surface == "同" else Tag.CHARACTER
    key = noun_key(surface)
    return Word(surface, surface, key, lemma if kind is Tag.PREDICATE and lemma else key, kind, kind)


@lru_cache(maxsize=100_000)
def noun_key(surface: str) -> str:
    """The key of a surface taken as one noun: the dictionary's form of it, or else its usual characters."""
    surface = surface.translate(_TO_USUAL)
    if len(surface) > 1 and len(tokens := _as_noun(surface)) == 1 and tokens[0][0] == surface:
        kind, lemma = tokens[0][1], tokens[0][2].partition("-")[0].replace("・", "")
        is_kana = bool(HIRAGANA.fullmatch(surface) or KATAKANA_RUN.fullmatch(surface))
        # A name's lemma is its reading, which other names share. A lemma of one character would join a word
        # in kana with every reading of that kanji.
        is_common = kind.startswith(("名詞,普通名詞", "形状詞")) and len(lemma) > is_kana
        if KATAKANA_RUN.fullmatch(surface) and KATAKANA_RUN.fullmatch(lemma):
            # The dictionary also joins words of one origin, such as グラス and ガラス.
            is_common = _consonant_skeleton(surface, lemma) == _consonant_skeleton(lemma, surface)
        if is_common:
            return _unify_kana(lemma)
    # Without a lemma, the usual variation is a long word's final ー.
    return _unify_kana(surface.removesuffix("ー") if len(surface) > 4 else surface)


def _consonant_skeleton(katakana: str, other: str) -> str:
    """Without what differs among spellings of one loanword: long vowels, small kana, and ヴ or バ."""
    bare = _VOWELS.sub("", katakana)
    return re.sub("[バビブベボ]", "ヴ", bare) if "ヴ" in katakana + other else bare


def in_katakana(text: str) -> str:
    return text.translate(_TO_KATAKANA)


def _unify_kana(text: str) -> str:
    return in_katakana(text) if HIRAGANA.fullmatch(text) else text
