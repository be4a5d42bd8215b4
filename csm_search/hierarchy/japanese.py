"""What a Japanese sentence says its subject is. The class is the noun that ends the sentence or a clause."""

# ruff: noqa: SIM905

import re
from collections.abc import Iterator, Sequence
from string import ascii_letters

from csm_search.text.tags import MARKS, STOP_WORDS, Tag
from csm_search.text.tokens import words
from csm_search.text.words import Word

_COPULA = "である|であった|であります|です|でした|だった|だ"
_NAMING = "いう|言う|云う|いいます|言います|いった|[指さ](?:す|した|します)|意味(?:する|した|します)"
_ENDING = re.compile(rf"(?:(?:{_COPULA})?とされ(?:る|ている|ます)|でもある|{_COPULA}|を(?:{_NAMING}))$")
# After most kana and after a noun of place or time, で is no copula.
_CLAUSE_END = re.compile(
    rf"(?:であり|であって|(?<![ぁ-ん中上下内間後方点])で|(?<=[つと])で|(?:{_COPULA})が"
    r"|を(?:いい|言い|指し))[、,]|(?<=一つ|とつ|一種)で(?![あすしはも])"
)
# "A kind of X" and "the name for X" say that the subject is an X.
_KIND_OF = re.compile(
    r"(?:の(?:うちの?|中の)?(?:[一1１](?:つ|(?![部角環端面帯因助])[一-鿿]|形態|分野)?|ひとつ|ひとり|一?(?:品種|種類)|仲間|こと|事"
    r"|[総名呼通俗別略敬尊]称|呼び名|意味?)|に対する[総呼通敬尊]称|すること"
    r"|[、,][^、,]*の(?:子|娘|養子|[長次二三四五嫡][男女子])"
    r"|など|等|全般|一般|[」』\"”\s])+$"
)
_EXAMPLES = re.compile(
    r"(?:^|。)(?:例えば|たとえば)?、?((?:[^。、ぁ-ん]{1,15}[や、]){1,9}[^。、ぁ-ん]{1,15})"
    r"など(?:がある|があります)?(?=。|$)"
)
# No Japanese sentence at all, a diary's past tense, advice or a pair: …のが賢明です, 犬と猿.
_REMARK = re.compile(
    "^[^ぁ-ん]*$|でした$|(?:の[がは]|方が)[^、。]{1,8}$|[^ぁ-ん]と[^ぁ-ん、]+$",
)
_LIST_MARK = re.compile("[や、]")
_TAIL_CHARACTERS = 18
_WORD_LETTERS = ascii_letters + "".join(map(chr, range(ord("ァ"), ord("ヺ")))) + "ー"
_CONJUNCTIONS = ("、", ",", "・", "および", "及び", "または", "又は", "あるいは", "もしくは", "や")

# Nouns that name no class: they stand for anything, or only relate the subject to something else.
_EMPTY = frozenset(
    """
    こと 事 もの 物 者 ため 為 ところ 所 方 一 一つ ひとつ 一種 一人 一部 一群 部分 種 種類 品種 類
    一角 一環 一端 一面 一帯 一因 一助 タイプ バージョン
    総称 名称 呼称 通称 俗称 別称 略称 略 別名 異名 名 名前 呼び名 意 意味 語 言葉 例 以下 次 同様 同じ
    同義 別 別物 別人 逆 反対 関係 無関係 仲 間柄 必要 必須 可能 不可能 不明 不詳 未詳 予定 はず 場合
    中 上 下 内 間 前 後 他 ほか 全体 対象 存在 内容 目的 何 一覧 用語 便利 重要 有効 無効 簡単 有用 有名
    子 息子 娘 長男 次男 二男 三男 四男 五男 長女 次女 嫡男 嫡子 養子 父 母 兄 弟 姉 妹 兄弟 孫 妻 夫
""".split()
)
# These end a description of use or state, not a class: 読み取り専用.
_QUALIFIERS = frozenset("用 専用 可能 済み 済 向け 製 以上 以下 以外 以降 程度 次第 予定 頃".split())
_NEGATIONS = frozenset("非 不 無 未 反 準".split())
_HEADS = (Tag.COMMON, Tag.CHARACTER, Tag.MEASURE, Tag.SUFFIX)
_NOUNS = frozenset(
    (
        Tag.COMMON,
        Tag.CHARACTER,
        Tag.MEASURE,
        Tag.PROPER,
        Tag.NUMERAL,
        Tag.NOUN,
        Tag.NOUN_OR_VERB,
        Tag.NAME,
        Tag.ACRONYM,
    )
)
_MAY_START = _NOUNS | {Tag.PREFIX, Tag.QUALITY, Tag.PREDICATE}
_IN_COMPOUND = _NOUNS | {Tag.PREFIX, Tag.QUALITY, Tag.SUFFIX, Tag.PERSON, Tag.TIME}
_MAX_CLASS_WORDS = 4


def class_phrases(sentence: str) -> Iterator[tuple[Sequence[Word], float]]:
    """The noun phrases that a predicate without brackets gives as classes, each with a weight."""
    first = [sentence[: match.start()] for match in _CLAUSE_END.finditer(sentence)][:1]
    return _weighted(_ENDING.sub("", sentence[-40:]), *first)


def subjectless_phrases(sentence: str) -> Iterator[tuple[Sequence[Word], float]]:
    """`class_phrases` of an article's sentence that names no subject, and so may define nothing.

    A definition ends in its class and says what sets the subject apart: 京都の寺院, but not 今日の写真です.
    """
    if _REMARK.search(sentence):
        return
    phrases = list(_weighted(clause := _ENDING.sub("", sentence[-40:])))
    if phrases and (len(clause) > _TAIL_CHARACTERS or _content(words(clause)) > _content(phrases[0][0])):
        yield from phrases


def _content(found: Sequence[Word]) -> int:
    return sum(word.tag not in MARKS | STOP_WORDS and word.tag is not Tag.TIME for word in found)


def _weighted(*clauses: str) -> Iterator[tuple[Sequence[Word], float]]:
    weight = 0.9
    for clause in clauses:
        for phrase in _closing_nouns(clause):
            yield phrase, weight
            weight *= 0.9


def _closing_nouns(clause: str) -> Iterator[Sequence[Word]]:
    """The compound that ends the clause, and those listed with it: 公卿・歌人."""
    clause = _KIND_OF.sub("", clause[-40:])
    cut = len(clause[:-_TAIL_CHARACTERS].rstrip(_WORD_LETTERS))
    found = words(clause[cut:])
    end = len(found)
    for _ in range(3):
        start = end
        while start and found[start - 1].tag in _IN_COMPOUND and end - start < _MAX_CLASS_WORDS:
            start -= 1
        if end - start == 1 and start and found[start].surface == "方":
            start -= 1
        if start == end or not _can_end(found[start:end]):
            return
        # The counter of 第14代法主 belongs to the number.
        start += 0 < start < end - 1 and found[start - 1].tag is Tag.DIGITS
        yield found[start:end]
        end = start
        while end and found[end - 1].surface in _CONJUNCTIONS:
            end -= 1
        if end == start or found[end - 1].surface in ("時代", "期", "年間", "世紀"):
            return


def _can_end(phrase: Sequence[Word]) -> bool:
    last = phrase[-1]
    if last.latin or last.surface in _QUALIFIERS:
        return last.latin
    if last.tag is Tag.PROPER:
        # The dictionary takes some common words for names. A name seldom ends a compound.
        return len(phrase) > 1 and phrase[-2].tag is Tag.COMMON
    return last.tag in _HEADS or (last.tag is Tag.TIME and len(last.surface) > 1)


def tails(phrase: Sequence[Word]) -> Iterator[tuple[Sequence[Word], bool]]:
    """The classes in a compound, longest first, and whether each is a term by its form: 守護大名, 大名."""
    whole = True
    for start, word in enumerate(phrase):
        tail = phrase[start:]
        if start and phrase[start - 1].surface in _NEGATIONS:
            return
        if word.tag not in _MAY_START and (start or len(tail) > 2):
            continue
        # One character between words belongs to the one before: 小室藩|藩主.
        is_ending = start > 0 and len(tail) > 1 and len(word.surface) == 1 and word.tag is not Tag.PREFIX
        if is_ending or word.surface in _QUALIFIERS or word.surface == "一":
            continue
        if word.tag in (Tag.NUMERAL, Tag.PROPER) and start and (len(tail) == 1 or word.tag is Tag.NUMERAL):
            continue
        spelt = "".join([word.surface for word in tail])
        # One character is a word alone, but seldom the same word as the end of a compound: 和歌集, 集.
        if spelt not in _EMPTY and (len(spelt) > 1 or whole):
            yield tail, word.tag not in (Tag.PROPER, Tag.NUMERAL) or len(tail) <= 2
            whole = False


def examples(text: str) -> list[str]:
    """The members that a sentence such as 犬やネコなど。 lists."""
    match = _EXAMPLES.search(text) if "など" in text else None
    return _LIST_MARK.split(match[1]) if match else []
