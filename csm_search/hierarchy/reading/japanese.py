"""What a Japanese sentence says its subject is. The class is the noun that ends the sentence or a clause."""

import re
from collections.abc import Iterator, Sequence
from string import ascii_letters

from csm_search.text.classes import Phrase
from csm_search.text.grammar import PHRASE
from csm_search.text.tagging import corrected
from csm_search.text.tags import MARKS, STOP_WORDS, Tag, pattern
from csm_search.text.term_list import TermList
from csm_search.text.tokens import words

_COPULA = "である|であった|であります|です|でした|だった|だ"
_NAMING = "いう|言う|云う|いいます|言います|いった|[指さ](?:す|した|します)|意味(?:する|した|します)"
_ENDING = re.compile(rf"(?:(?:{_COPULA})?とされ(?:る|ている|ます)|でもある|{_COPULA}|を(?:{_NAMING}))$")
# After most kana and after a noun of place or time, で is no copula.
_CLAUSE_END = re.compile(
    rf"(?:であり|であって|(?<![ぁ-ん中上下内間後方点])で|(?<=[つと])で|(?:{_COPULA})が"
    r"|を(?:いい|言い|指し))[、,]|(?<=一つ|とつ|一種|.[」”])で(?![あすしはも])"
)
# "A kind of X" and "the name for X" say that the subject is an X.
_KIND_OF = re.compile(
    r"(?:の(?:うちの?|中の)?(?:[一1１](?:つ|(?![部角環端面帯因助])[一-鿿]|形態|分野)?|ひとつ|ひとり|一?(?:品種|種類)|仲間|こと|事"
    r"|[総名呼通俗別略敬尊]称|呼び名|意味?)|に対する[総呼通敬尊]称"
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
# In an article these give another name, speak of the word itself, or only gather things.
_NO_CLASS = re.compile(
    "(?:[」”]の(?:こと|意味)|”|の意味|[造略単用]語|一覧|の(?:集合|集まり|セット))(?:のこと)?$"
)
_LIST_MARK = re.compile("[や、]")
_TAIL_CHARACTERS = 18
_MAX_SUBJECT_CHARACTERS = 30
_WORD_LETTERS = ascii_letters + "".join(map(chr, range(ord("ァ"), ord("ヺ")))) + "ー"
_LISTING = ("、", ",", "・", "および", "及び", "ならびに", "または", "又は", "あるいは", "もしくは", "や")
# A noun after one of these stands for a verb: 放送を開始.
_BEFORE_VERB = ("を", "に", "へ", "も", "が")
_TOPIC = re.compile(r"(.{1,70}?)(?<![でに])(?:と|というの)?は[、,\s]*")
_NAME_AND_NOUN = re.compile(r"[!-~] ?([^ -~ぁ-ん]+) ?$")
_CLAUSE = re.compile("[をが]|[るたい][^ぁ-ん]")
# These end a description of use, state or time, not a class: 読み取り専用, 江戸時代.
_QUALIFIER = re.compile("専?用|済み?|向け|製|以[上下外降]|程度|次第|予定|頃")
_PERIOD = re.compile("時代|期|年間|世紀")
_CLASS = pattern(
    "(?: <COMMON CHARACTER MEASURE SUFFIX NOUN NAME ACRONYM>"
    # The dictionary takes some common words for names. A name seldom ends a compound.
    "| <COMMON> <PROPER> ) $"
)

_LONE_SUFFIX = pattern("(?<= <PREDICATE SURU PARTICLE> ) <SUFFIX>")

Weighted = Iterator[tuple[Phrase, float]]


def class_phrases(opening: str, spellings: Sequence[str], harvested: bool, listed: TermList) -> Weighted:
    """The phrases that a text without brackets gives as classes. An article's may be about something else."""
    weight = 0.9
    for clause in _defining_clauses(_first_sentence(opening, spellings[0]), spellings, harvested):
        for phrase in () if harvested and _NO_CLASS.search(clause) else _closing_nouns(clause, listed):
            yield phrase, weight
            weight *= 0.9


def _first_sentence(text: str, headword: str) -> str:
    """The headword may hold a full stop (モーニング娘。), or be a sentence by itself."""
    skipped = len(headword) if text.startswith(headword) else 0
    first, _, rest = text[skipped:].replace("．", "。").partition("。")
    first = text[:skipped] + first
    return (rest.partition("。")[0] if rest and first.replace(" ", "") == headword else first).strip()


def _defining_clauses(sentence: str, spellings: Sequence[str], harvested: bool) -> list[str]:
    subject = _TOPIC.match(sentence)
    if subject and is_about(subject[1], spellings):
        # 「print メソッドは」 names the class beside the headword.
        beside = spellings[0].isascii() and _NAME_AND_NOUN.search(subject[1])
        return [*([beside[1]] if beside else []), *_predicates(sentence[subject.end() :])]
    if not harvested or (subject and _resembles(subject[1], spellings[0])):
        return _predicates(sentence)
    if subject and not _CLAUSE.search(subject[1]):
        return []
    # 「清水寺（…）京都の寺院で、」 has lost only its particle.
    clause, copula, _ = sentence.partition("で、")
    if copula and clause.replace(" ", "").startswith(spellings[0]):
        return _predicates(sentence)
    return [_ENDING.sub("", sentence[-40:])] if _defines_alone(sentence, spellings[0]) else []


def is_about(subject: str, spellings: Sequence[str]) -> bool:
    """Whether a subject names the headword, or the last part of one like `Node.remove()`.

    「清水寺の入場券」 is something of the headword's.
    """
    plain = subject.replace(" ", "").casefold()
    for spelling in spellings:
        name = spelling.replace(" ", "").casefold().removesuffix("()")
        _, found, rest = plain.rpartition(name.rpartition(".")[2] or name)
        if found and not rest.startswith("の"):
            return True
    return False


def _resembles(subject: str, spelling: str) -> bool:
    """Whether a subject is the headword in a variant spelling, or its end: 山陰本線 for JR山陰本線."""
    subject, spelling = subject.replace(" ", ""), spelling.replace(" ", "")
    is_owner = spelling + "の" in subject or spelling.startswith(subject + "の")
    if spelling.isascii() or is_owner or len(subject) > _MAX_SUBJECT_CHARACTERS:
        return False
    is_end = len(subject) > 2 and spelling.endswith(subject)
    return is_end or 2 * len(set(subject) & set(spelling)) >= len(set(spelling))


def _defines_alone(sentence: str, headword: str) -> bool:
    """With no subject, a definition says what sets a thing apart: 京都の寺院, but not 今日の写真です."""
    if _REMARK.search(sentence) or re.fullmatch(f"{re.escape(headword)}の[^ぁ-ん]+(?:です)?", sentence):
        return False
    if "の" in headword and not sentence.startswith(headword):  # 女子会の落とし穴
        return False
    clause = _ENDING.sub("", sentence[-40:])
    if len(clause) > _TAIL_CHARACTERS:
        return True
    before = [word.tag for word in words(clause)]
    while before and before[-1] not in STOP_WORDS and before[-1] is not Tag.PREDICATE:
        before.pop()
    return bool(set(before) - MARKS - STOP_WORDS - {Tag.TIME})


def _predicates(sentence: str) -> list[str]:
    """The whole and its first clause, each without its copula. The rest may have a subject of its own."""
    whole = _ENDING.sub("", sentence[-40:])
    if not (first := _CLAUSE_END.search(sentence)):
        return [whole]
    return [*([] if _TOPIC.match(sentence, first.end()) else [whole]), sentence[: first.start()]]


def _closing_nouns(clause: str, listed: TermList) -> Iterator[Phrase]:
    """The compound that ends the clause, and those listed with it: 公卿・歌人."""
    clause = _KIND_OF.sub("", clause[-40:])
    # Only the end is tagged, since that takes most of the time.
    found = words(clause[len(clause[:-_TAIL_CHARACTERS].rstrip(_WORD_LETTERS)) :])
    tags, end = corrected(bytes([word.tag for word in found]) + bytes([Tag.END])), len(found)
    if listed.keys and (starts := [start for start in range(end) if end in listed.ends(found, start)]):
        yield Phrase(found, tags, starts[0], end)
        return
    starts_by_end = {match.end(): match.start() for match in PHRASE.finditer(tags)}
    # After a verb a suffix is a noun: 納める銭.
    starts_by_end |= {match.end(): match.start() for match in _LONE_SUFFIX.finditer(tags)}
    for _ in range(3):
        start = starts_by_end.get(end)
        if (
            start is None
            or not _CLASS.search(tags, start, end)
            or _QUALIFIER.fullmatch(found[end - 1].surface)
        ):
            return
        if start and found[start - 1].surface in _BEFORE_VERB:
            return
        yield Phrase(found, tags, start, end)
        end = start
        while end and found[end - 1].surface in _LISTING:
            end -= 1
        if end == start or _PERIOD.fullmatch(found[end - 1].surface):
            return


def examples(text: str) -> list[str]:
    """The members that a sentence such as 犬やネコなど。 lists."""
    match = _EXAMPLES.search(text) if "など" in text else None
    return _LIST_MARK.split(match[1]) if match else []
