"""Find descriptions in articles. Every document passes through here, so cheap patterns go before tagging."""

import re
from collections.abc import Iterator
from itertools import chain

from csm_search.documents import Document
from csm_search.hierarchy.reading.analysis import entry, without_brackets
from csm_search.hierarchy.reading.japanese import is_about
from csm_search.hierarchy.reading.names import is_keyword, spellings_in, without_number
from csm_search.store.descriptions import Description, Entry, encode
from csm_search.text.analysis import Analysis
from csm_search.text.classes import AS_NOUNS, is_shouted
from csm_search.text.grammar import PHRASE
from csm_search.text.identity import term_key, term_words
from csm_search.text.lexicon import lexicon
from csm_search.text.tags import STOP_WORDS, Tag
from csm_search.text.term_list import NO_LIST, TermList, term_list

MAX_DESCRIPTIONS = 5_000
_MAX_HEADWORD_CHARACTERS = 80
_MAX_HEADWORD_WORDS = 5
_MAX_CHARACTERS = 400
_MIN_CHARACTERS_WITHOUT_CLASS = 40
_OPENING_PARAGRAPHS = 5
_MIN_LABELS_OF_GLOSSARY = 10

# Marks of a sentence or headline: punctuation, a particle between words, a verb's ending. And a
# declaration or an option: class Timer, --all.
_HEADLINE = re.compile(
    r"[。、!?！？「」『』【】“”…<>＜＞:：;―—=\n\u3000]|[^ぁ-ん](?:[をがはへ]|[でにと](?![ぁ-ん])|で[のも])"
    r"|(?:する|した|ます|ない|ついて|とは)$|, "
    r"|^[a-z]+ .*[*.A-Z]| \w+_|^--"
)
# Headings that name a part of a page, and not its subject.
_PAGE_PARTS = """
    概要 概説 はじめに まとめ 目次 例 使用例 構文 説明 解説 注意 注 メモ 備考 参考 参照 関連項目 関連情報
    脚注 歴史 背景 引数 戻り値 値 仕様
    overview introduction summary contents example examples syntax description note notes usage references
    background history parameters arguments options conclusion abstract details warning tip
"""
_NO_SUBJECTS = frozenset(_PAGE_PARTS.split())
_CODE = re.compile(r"^[-$]|[_=*\[]|[a-z][A-Z(\d]|[a-z]\.[a-z]")
_IDENTIFIER = re.compile(r"[A-Za-z](?:_[A-Za-z]|\(\))")
# A line break inside a sentence is a hard wrap.
_PARAGRAPH_END = re.compile(r"\n(?:\s*\n|(?<=[^ -\-/-~ぁ-ん、]\n)|(?<=\.\n))")
_FULL_STOP = re.compile(r"[。．]|\.(?!\w)")
_OPENS_WITH_SUBJECT = re.compile(r"(.{1,200}?)(?:は| (?:is|are|was|were) )")
_JAPANESE_CUE = re.compile("とは(?![いな言思限異違別])|の一種(?:で|。)")
_JAPANESE_DEFINITION = re.compile(
    r"\s*(?:[「『“]([^「」『』“”]{1,25})[」』”]|([^ぁ-ん、,「」『』“”]{1,25}))\s?(と?は)([、,]?)"
)
_NAMES_A_CLASS = re.compile("の(?:こと|事|一種|一つ|ひとつ|総称)(?:で|だ|を|。|$)|を(?:指|さ|い|言|意味)")
_ENGLISH_CUE = re.compile(" is (?:an?|one of the) ")
_WORD = r"[\w+#'&-]++(?:\.\w++)*+"
_ENGLISH_SUBJECT = re.compile(
    rf"(?:^|[.!?]\s+|\n\n)(An? |The |)((?:{_WORD} ){{0,3}}{_WORD})(?: \([^()]*\))?$"
)


def harvest(document: Document, terms: tuple[str, ...]) -> list[Description]:
    """The document's distinct descriptions. `terms` is the user's term list."""
    listed = term_list(terms)
    given = [(without_number(word), text[:_MAX_CHARACTERS]) for word, text in document.descriptions]
    if given and _lists_code(document, [word for word, _ in given]):
        given = [pair for pair in given if pair[0] in document.title or not pair[0].isascii()]
    pairs = list(dict.fromkeys(pair for pair in given if _is_heading_of_term(pair[0], listed)))
    found = [entry(*pair, listed, harvested=True) for pair in pairs[:MAX_DESCRIPTIONS]]
    found += _opening(without_number(document.title), document.text, listed)
    described = {name[0] for each in found if each.classes for name in each.names}
    for word, sentence in chain(_japanese_definitions(document.text), _english_definitions(document)):
        if len(found) < MAX_DESCRIPTIONS and term_key(word, listed) not in described:
            defined = entry(word, sentence, listed, harvested=True)
            found += [defined] if defined.classes else []
    encoded = [encode(each) for each in found[:MAX_DESCRIPTIONS] if each.names]
    return list({new[0]: new for new in encoded}.values())


def _lists_code(document: Document, labels: list[str]) -> bool:
    """Whether a page's labels are parameters or the like. Their "count" and "mode" are not those words."""
    if document.title.partition(" — ")[0].casefold() in _NO_SUBJECTS:
        return True
    if len(labels) < _MIN_LABELS_OF_GLOSSARY:
        return bool(_IDENTIFIER.search(document.text))
    return 4 * sum(bool(_CODE.search(label)) for label in labels) > len(labels)


def _is_heading_of_term(heading: str, listed: TermList) -> bool:
    """Whether it is no headline, no command and no part of a page."""
    if not 0 < len(heading) <= _MAX_HEADWORD_CHARACTERS:
        return False
    if listed.keys and term_key(heading, listed) in listed.keys:
        return True
    if _HEADLINE.search(heading) or heading.casefold() in _NO_SUBJECTS:
        return False
    name = heading.partition(" (")[0].partition(" / ")[0]
    parts = name.split()
    if not 0 < len(parts) <= _MAX_HEADWORD_WORDS or is_shouted(name):
        return False
    return len(parts) == 1 or not any(
        word.latin and word.tag in STOP_WORDS and word.key not in ("of", "the") for word in term_words(name)
    )


def _opening(title: str, text: str, listed: TermList) -> list[Entry]:
    """The first paragraph, or one soon after it that opens with the title: a notice may come first."""
    if not _is_heading_of_term(title, listed):
        return []
    parts = _PARAGRAPH_END.split(text[: _OPENING_PARAGRAPHS * _MAX_CHARACTERS], _OPENING_PARAGRAPHS)
    paragraphs = [part[:_MAX_CHARACTERS].strip() for part in parts[:_OPENING_PARAGRAPHS]]
    spellings = spellings_in(title)
    for paragraph in paragraphs:
        if (subject := _OPENS_WITH_SUBJECT.match(paragraph)) and is_about(subject[1], spellings):
            opening = entry(title, paragraph, listed, harvested=True)
            return [opening] if opening.classes or len(paragraph) >= _MIN_CHARACTERS_WITHOUT_CLASS else []
    # A line that is no sentence is a label or a heading, unless it is all there is.
    if not (lead := next((part for part in paragraphs if _FULL_STOP.search(part) or len(parts) == 1), "")):
        return []
    opening = entry(title, lead, listed, harvested=True)
    return [opening] if opening.classes else []


def _is_one_term(text: str) -> bool:
    """Whether the analyzer reads all of it as one noun phrase."""
    words = term_words(text)
    # A capital at the start of a sentence says nothing, unless more follow: Acme Corp.
    tags = bytes([word.opening_tag if len(words) == 1 else word.tag for word in words])
    return not is_shouted(text) and bool(PHRASE.fullmatch(tags.translate(AS_NOUNS)))


def _japanese_definitions(text: str) -> Iterator[tuple[str, str]]:
    """「Xとは…」 and 「Xは…の一種」."""
    if "とは" not in text and "の一種" not in text:
        return
    done = 0
    for cue in _JAPANESE_CUE.finditer(text):
        if (at := cue.start()) < done:
            continue
        before = text[max(0, at - _MAX_CHARACTERS) : at]
        start = at - len(before) + max(before.rfind("。"), before.rfind("\n")) + 1
        sentence = text[start : start + _MAX_CHARACTERS].partition("\n")[0]
        sentence = "".join(sentence.partition("。")[:2])
        done = start + len(sentence) if start + len(sentence) > at else at + _MAX_CHARACTERS
        if not (match := _JAPANESE_DEFINITION.match(without_brackets(sentence))):
            continue
        quote, bare, particle, comma = match.groups()
        word = quote or bare
        # とは also means "with", as in 秀吉とは友人である, and opens sayings: 人生とは、旅だ.
        is_definition = "の一種" in sentence or (
            particle == "とは"
            and (
                quote
                or _NAMES_A_CLASS.search(sentence)
                or (_is_loanword(word) and (comma or sentence.endswith(("だ。", "である。", "です。"))))
            )
        )
        # One character has too many senses, and a sentence that ends inside a quotation is cut short.
        if not is_definition or len(word) == 1 or sentence.count("「") > sentence.count("」"):
            continue
        if _is_heading_of_term(word.strip(), NO_LIST) and (quote or _is_one_term(word)):
            yield word.strip(), sentence.strip()


def _is_loanword(text: str) -> bool:
    return all(word.tag is not Tag.PERSON and word.surface < "一" for word in term_words(text))


def _names_one_thing(subject: str, document: Document) -> bool:
    """With no article, "result is a pointer" speaks of a variable, and "User is a superuser" of one user."""
    if subject[:2].islower():
        return subject in document.title.split()
    if subject.istitle() and subject.lower() in lexicon():
        return subject in document.title or bool(re.search(rf"[a-z,] {re.escape(subject)}\b", document.text))
    return not is_keyword(subject)


def _english_definitions(document: Document) -> Iterator[tuple[str, str]]:
    """Sentences that open with "X is a". "The company is a" speaks of something named before."""
    text = document.text
    for cue in _ENGLISH_CUE.finditer(text):
        match = _ENGLISH_SUBJECT.search(text, max(0, cue.start() - _MAX_HEADWORD_CHARACTERS), cue.start())
        if match is None or (match[1] == "The " and not match[2].istitle()):
            continue
        if not match[1] and not _names_one_thing(match[2], document):
            continue
        if _is_heading_of_term(match[2], NO_LIST) and _is_one_term(match[2]):
            rest = Analysis(text[match.start(1) : cue.end() + _MAX_CHARACTERS])
            yield match[2], rest.text[: rest.offsets[rest.sentences[0].stop - 1][1]]
