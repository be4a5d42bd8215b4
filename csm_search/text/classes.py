"""The classes, or broader terms, that a noun phrase names: 守護大名 gives itself and 大名."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from csm_search.text.grammar import terms_in
from csm_search.text.identity import term_key, term_words
from csm_search.text.japanese import KATAKANA
from csm_search.text.lexicon import lexicon
from csm_search.text.tags import Tag, pattern, tags
from csm_search.text.term_list import TermList
from csm_search.text.words import Word, label_of

# Nouns that name no class: they stand for anything, or only relate a thing to something else.
_EMPTY_NOUNS = """
    one any either each kind type sort variety species genus breed form class example instance variant
    subclass subtype name term word family thing part piece portion way means number lot bit abbreviation
    acronym synonym plural result matter case use member version
    こと 事 もの 物 者 ため 為 ところ 所 方 一 一つ ひとつ 一種 一人 一部 一群 部分 種 種類 品種 類
    一角 一環 一端 一面 一帯 一因 一助 タイプ バージョン
    総称 名称 呼称 通称 俗称 別称 略称 略 別名 異名 名 名前 呼び名 意 意味 語 言葉 例 以下 次 同様 同じ
    同義 別 別物 別人 逆 反対 関係 無関係 仲 間柄 必要 必須 予定 わけ ワケ 同士 はず 場合
    中 上 下 内 間 前 後 他 ほか 全体 対象 存在 内容 目的 何 一覧 用語 不明 不詳 未詳
    子 息子 娘 長男 次男 二男 三男 四男 五男 長女 次女 三女 四女 五女 嫡男 嫡子 養子
    父 母 兄 弟 姉 妹 兄弟 孫 妻 夫
"""
_NO_CLASSES = frozenset(_EMPTY_NOUNS.split())
_NEGATIONS = frozenset(("非", "不", "無", "未", "反", "準", "non"))
_DESCRIBING = tags("ADJECTIVE ADJECTIVE_OR_NOUN PARTICIPLE VERB ADVERB")
_COMPOUND = pattern(
    "(?: (?! <PERSON PARTICLE NO PUNCTUATION SPACE ARTICLE DETERMINER PREPOSITION OF AND TO> ) . )+"
    "<COMMON CHARACTER MEASURE SUFFIX NOUN NOUN_OR_VERB NAME VERB ADJECTIVE_OR_NOUN>"
)
AS_NOUNS = bytes.maketrans(
    bytes([Tag.NOUN_OR_VERB, Tag.ADJECTIVE_OR_NOUN, Tag.ABBREVIATION]), bytes([Tag.NOUN, Tag.NOUN, Tag.NAME])
)
"""Translates the tags of words that are known to make a noun phrase."""
_KATAKANA = re.compile(f"[{KATAKANA}]{{2}}")
_JOINTS = tags("HYPHEN SLASH DOT")
_LONGEST = 4


class Phrase(NamedTuple):
    """A range of a sentence's words that ends in a noun."""

    words: Sequence[Word]
    tags: bytes
    start: int
    end: int


class Class(NamedTuple):
    key: str
    label: str
    is_term: bool
    """Whether its form alone shows it to be a term: "oil painting", but not "small painting"."""


def classes_in(phrase: Phrase, listed: TermList) -> Iterator[Class]:
    """The terms that end the phrase, longest first. A term of the user's list is whole."""
    words, tagged, first, end = phrase
    starts = {first + start for start, stop, _ in terms_in(tagged[first:end]) if first + stop == end}
    starts = {start for start in starts | {end - 1} if end - start <= _LONGEST}
    is_longest = True
    for start in range(first, end):
        if listed.keys and (last := max(listed.ends(words, start), default=0)) >= end:
            label = label_of(words[start:last])
            yield Class(term_key(label, listed), label, True)
            return
        if start > first and words[start - 1].key in _NEGATIONS:
            return
        if start not in starts or (start > first and tagged[start - 1] in _JOINTS):
            continue
        word, label = words[start], label_of(words[start:end])
        if word.latin:
            is_term = start == end - 1 or (start == end - 2 and word.tag not in _DESCRIBING)
            # A data type is a class, though a type or a new type is none.
            is_class = words[end - 1].key not in _NO_CLASSES or (is_term and start < end - 1)
        else:
            # The dictionary may cut a loanword anywhere: ワークス|タイル.
            is_term = is_longest or (
                end - start < 3 and not _KATAKANA.match(words[start - 1].surface[-1] + label)
            )
            # One character is a word alone, but in a compound it belongs to the word before: 和歌|集.
            is_ending = not is_longest and len(word.surface) == 1 and word.tag is not Tag.PREFIX
            is_class = not is_ending and label not in _NO_CLASSES and word.surface != "一"
        if is_class and not is_shouted(label):
            yield Class(term_key(label, listed), label, is_term)
            is_longest = False


def is_shouted(text: str) -> bool:
    """Whether ordinary words are in capitals, as in a headline or ALTER INDEX. RAM is too short to tell."""
    if not text.isascii() or text.islower():
        return False
    parts = text.split()
    ordinary = [part for part in parts if part.isupper() and part.lower() in lexicon()]
    return len("".join(ordinary)) > 3 or bool(ordinary and len(parts) > 1 and text.isupper())


def heads_of(compound: str, listed: TermList) -> list[Class]:
    """The classes that a compound ends in: 自動車 for 電気自動車. Personal names and phrases have none."""
    words = term_words(compound)
    tagged = bytes([word.tag for word in words])
    if not _COMPOUND.fullmatch(tagged):
        return []
    key = term_key(compound, listed)
    as_nouns = tagged.translate(AS_NOUNS).replace(bytes([Tag.VERB]), bytes([Tag.NOUN]))
    found = classes_in(Phrase(words, as_nouns, 0, len(words)), listed)
    return [head for head in found if head.key != key and len(head.label) > 1]
