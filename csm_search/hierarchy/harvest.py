"""Find descriptions in articles. Every document passes through here, so patterns go before MeCab."""

# ruff: noqa: SIM905

import re
from bisect import bisect_left
from collections.abc import Iterator

from csm_search.documents import Document
from csm_search.hierarchy.analysis import entry, is_about, sentences, without_brackets
from csm_search.hierarchy.names import spellings_in, without_number
from csm_search.store.descriptions import Description, encode
from csm_search.text.identity import term_words
from csm_search.text.tags import STOP_WORDS, Tag

MAX_DESCRIPTIONS = 5_000
_MAX_HEADWORD_CHARACTERS = 80
_MAX_HEADWORD_WORDS = 5
_MAX_CHARACTERS = 400
_MIN_CHARACTERS_WITHOUT_CLASS = 40
_OPENING_PARAGRAPHS = 5

# Marks of a sentence or headline: punctuation, a particle between words, a verb's ending.
_NOT_A_TERM = re.compile(
    r"[。、!?！？「」<>:：;―—]|[^ぁ-ん](?:[をがはへ]|[でにと](?![ぁ-ん])|での)"
    r"|(?:する|した|ます|ない|ついて)$|, "
)
# Headings that name a part of a page, and not its subject.
_PAGE_PARTS = frozenset(
    """
    概要 概説 はじめに まとめ 目次 例 使用例 構文 説明 解説 注意 注 メモ 備考 参考 参照 関連項目 関連情報
    脚注 歴史 背景 引数 戻り値 値 仕様
    overview introduction summary contents example examples syntax description note notes usage references
    background history parameters arguments options conclusion abstract details warning tip
""".split()
)
# A line break inside a sentence is a hard wrap.
_PARAGRAPH_END = re.compile(r"\n(?:\s*\n|(?<=[^ -\-/-~ぁ-ん、]\n)|(?<=\.\n))")
_FULL_STOP = re.compile(r"[。．]|\.(?!\w)")
_OPENS_WITH_SUBJECT = re.compile(r"(.{1,200}?)(?:は| (?:is|are|was|were) )")
_DEFINES = re.compile("とは(?![いな言思限異違別])|の一種(?:で|。)")
_JAPANESE_DEFINITION = re.compile(
    r"\s*[「『]?([^ぁ-ん、,「」『』]{1,25}|(?<=[「『])[^「」『』]{1,25})[」』]?\s?(と?は)([、,]?)"
)
_COPULA = re.compile(" is (?:an?|one of the) ")
_WORD = r"[\w+#'&-]++(?:\.\w++)*+"
_ENGLISH_SUBJECT = re.compile(rf"(?:^|[.!?]\s+|\n)(An? |The |)((?:{_WORD} ){{0,3}}{_WORD})(?: \([^()]*\))?$")
_NOUNS = (
    Tag.COMMON,
    Tag.CHARACTER,
    Tag.MEASURE,
    Tag.SUFFIX,
    Tag.NOUN,
    Tag.NOUN_OR_VERB,
    Tag.NAME,
    Tag.ACRONYM,
)


def harvest(document: Document, listed: tuple[str, ...]) -> list[Description]:
    """The document's distinct descriptions. `listed` is the user's term list, sorted."""
    given = [(word, text[:_MAX_CHARACTERS]) for word, text in document.descriptions if _is_term(word, listed)]
    found = [
        entry(word, text, listed, harvested=True) for word, text in dict.fromkeys(given[:MAX_DESCRIPTIONS])
    ]
    title, lead = without_number(document.title), ""
    if _is_term(title, listed) and len(found) < MAX_DESCRIPTIONS and (lead := _lead(title, document.text)):
        opening = entry(title, lead, listed, harvested=True)
        # A headline can look like a term, but its story neither gives it a class nor repeats it.
        if opening.classes or (
            len(lead) >= _MIN_CHARACTERS_WITHOUT_CLASS and is_about(sentences(lead)[0], spellings_in(title))
        ):
            found.append(opening)
        else:
            lead = ""
    for definitions in (_japanese_definitions, _english_definitions):
        for word, sentence in definitions(document.text):
            if len(found) < MAX_DESCRIPTIONS and not lead.startswith(sentence):
                defined = entry(word, sentence, listed, harvested=True)
                found += [defined] if defined.classes else []
    encoded = [encode(described) for described in found if described.names]
    return list({new[0]: new for new in encoded}.values())


def _is_term(heading: str, listed: tuple[str, ...] = ()) -> bool:
    at = bisect_left(listed, heading)
    if heading in listed[at : at + 1]:
        return True
    if not 0 < len(heading) <= _MAX_HEADWORD_CHARACTERS or _NOT_A_TERM.search(heading):
        return False
    parts = heading.casefold().partition(" (")[0].partition(" / ")[0].split()
    if not 0 < len(parts) <= _MAX_HEADWORD_WORDS or heading.casefold() in _PAGE_PARTS:
        return False
    # A headline in capitals.
    if heading.isupper() and heading.isascii() and len(heading.replace("/", " ").split()) > 2:
        return False
    return len(parts) == 1 or not any(
        w.tag in STOP_WORDS and w.key not in ("of", "the") for w in term_words(" ".join(parts))
    )


def _lead(title: str, text: str) -> str:
    """The first paragraph, or one soon after it that opens with the title: a notice may come first."""
    parts = _PARAGRAPH_END.split(text[: _OPENING_PARAGRAPHS * _MAX_CHARACTERS], _OPENING_PARAGRAPHS)
    paragraphs = [part[:_MAX_CHARACTERS].strip() for part in parts[:_OPENING_PARAGRAPHS]]
    spellings = spellings_in(title)
    for paragraph in paragraphs:
        if (subject := _OPENS_WITH_SUBJECT.match(paragraph)) and is_about(subject[1], spellings):
            return paragraph
    # A line that is no sentence is a label or a heading, unless it is all there is.
    return next((part for part in paragraphs if _FULL_STOP.search(part) or len(parts) == 1), "")


def _japanese_definitions(text: str) -> Iterator[tuple[str, str]]:
    """「Xとは…」 and 「Xは…の一種」."""
    if "とは" not in text and "の一種" not in text:
        return
    done = 0
    for mark in _DEFINES.finditer(text):
        if (at := mark.start()) < done:
            continue
        before = text[max(0, at - _MAX_CHARACTERS) : at]
        start = at - len(before) + max(before.rfind("。"), before.rfind("\n")) + 1
        sentence = text[start : start + _MAX_CHARACTERS].partition("\n")[0]
        sentence = "".join(sentence.partition("。")[:2])
        done = start + len(sentence) if start + len(sentence) > at else at + _MAX_CHARACTERS
        match = _JAPANESE_DEFINITION.match(without_brackets(sentence))
        if match is None or (match[2] == "は" and "の一種" not in sentence) or not _is_term(match[1].strip()):
            continue
        # After a name, とは mostly means "with".
        term = term_words(match[1])
        is_name = any(word.tag in (Tag.PERSON, Tag.PROPER) for word in term)
        if term and term[-1].tag in _NOUNS and (match[3] or not is_name):
            yield match[1].strip(), sentence.strip()


def _english_definitions(text: str) -> Iterator[tuple[str, str]]:
    """Sentences that open with "X is a". "The company is a" speaks of something named before."""
    for mark in _COPULA.finditer(text):
        match = _ENGLISH_SUBJECT.search(text, max(0, mark.start() - _MAX_HEADWORD_CHARACTERS), mark.start())
        if match is None or (match[1] == "The " and match[2].islower()):
            continue
        if not any(word.tag in STOP_WORDS for word in term_words(match[2])):
            sentence, _ = sentences(text[match.start(1) : mark.end() + _MAX_CHARACTERS])
            yield match[2], f"{sentence.strip()}."
