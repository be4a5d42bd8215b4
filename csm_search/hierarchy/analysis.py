"""From a headword and a text to what the text says about it."""

import re
from collections.abc import Iterator, Sequence

from csm_search.hierarchy import english, japanese
from csm_search.hierarchy.names import spellings_in, without_end_marks
from csm_search.store.descriptions import Entry
from csm_search.text.identity import term_words
from csm_search.text.japanese import HAS_LETTER
from csm_search.text.tags import MARKS, STOP_WORDS, Tag
from csm_search.text.term_list import term_list
from csm_search.text.tokens import words
from csm_search.text.words import Word, key_of, label_of

# Brackets, and a dictionary's opening <subject> or /pronunciation/.
_BRACKETS = re.compile(r" ?[(（\[][^()（）\[\]]*[)）\]]|^<[^<>]*>|^/[^/]{1,40}/(?: or /[^/]{1,40}/)?")
# No English sentence ends at an initial or a common abbreviation.
_SENTENCE_END = re.compile(
    r"[。．！？]|\n\n|[.!?](?<![ .][A-Za-z].)(?<!\b(?:esp|etc|Inc|Ltd).)(?=\s+[^a-z\s]|\s*$)"
)
_TOPIC = re.compile(r"(.{1,70}?)(?<![でに])(?:と|というの)?は[、,\s]*")
_SUBJECT = re.compile(
    r"((?:(?!\b(?:that|which|who|whose|where|when|if|whom)\b)[^;:]){1,80}?),? "
    r"(is|are|was|were|refers to|means) "
)
# What a dictionary puts before a definition: a sense's number, a part of speech, the headword again.
_SENSE_LABEL = re.compile(r"^(?:(?:1[.)]|n\.|[Nn]oun[.:])\s+)+")
_REPEATED = re.compile(r"([^:]{1,80}?)(?::| [-\u2013—]|—) ?")
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
_NAME_AND_NOUN = re.compile(r"[!-~] ?([^ -~ぁ-ん]+) ?$")
_ARTICLES = ("a ", "an ", "any ", "one of ")
_CLAUSE = re.compile("[をが]|[るたい][^ぁ-ん]")
_OPENING_CHARACTERS = 600
_MAX_NESTING = 4
# A compound's head is a little less specific than the compound.
_SHORTER = 0.95


def without_brackets(text: str) -> str:
    for _ in range(_MAX_NESTING):
        text, removed = _BRACKETS.subn("", text)
        if not removed:
            break
    return text


def sentences(text: str) -> tuple[str, str]:
    """The first sentence without its full stop, and the rest."""
    end = _SENTENCE_END.search(text)
    return (text[: end.start()], text[end.end() :]) if end else (text, "")


def entry(headword: str, text: str, listed: tuple[str, ...], *, harvested: bool) -> Entry:
    """A headword that holds no word, such as `&&`, gets no names."""
    terms = [(spelling, term) for spelling in spellings_in(headword) if (term := term_words(spelling))]
    if not terms:
        return Entry(headword, text, [], [], [], [], None if harvested else stems(text))
    names = {key_of(term): spelling for spelling, term in reversed(terms)}
    opening = text[:_OPENING_CHARACTERS]
    opening, marked = without_end_marks(_TAG.sub("", opening) if "</" in opening else opening, listed)
    opening = without_brackets(opening).strip()
    is_japanese = bool(HAS_LETTER.search(opening))

    def named(term: Sequence[Word]) -> tuple[str, str]:
        label = label_of(term)
        return key_of(term), marked.get(label, label)

    classes: dict[str, tuple[str, str, float, bool]] = {}
    spellings = [without_end_marks(spelling, listed)[0] for spelling in names.values()]
    for phrase, weight in _class_phrases(opening, spellings, is_japanese, harvested):
        for tail, is_term in _tails(phrase, listed, is_japanese):
            name, label = named(tail)
            if name not in names:
                classes.setdefault(name, (name, label, round(weight, 3), is_term))
                weight *= _SHORTER if is_term else 0.99
    members = map(term_words, (japanese if is_japanese else english).examples(opening))
    return Entry(
        headword,
        text,
        list(names.items()),
        list(classes.values()),
        [example for example in dict(map(named, filter(None, members))).items() if example[0] not in names],
        list(map(named, _headword_tails(terms[0][1], listed))),
        None if harvested else stems(text),
    )


def parts(text: str) -> tuple[str, str]:
    """The first sentence and the rest. Japanese brackets hold readings and dates, and are left out."""
    return sentences(without_brackets(text) if HAS_LETTER.search(text) else text)


def stems(text: str) -> str:
    """The content words' stems, each between spaces. A line break ends the first sentence."""
    return "\n".join(f" {' '.join(content_stems(words(part)))} " for part in parts(text))


def content_stems(found: Sequence[Word]) -> list[str]:
    return [
        w.key for w in found if w.tag not in MARKS and w.tag not in STOP_WORDS and w.tag is not Tag.DIGITS
    ]


def is_about(subject: str, spellings: Sequence[str]) -> bool:
    """Whether a sentence's subject names the headword, or the last part of one like `Node.remove()`."""
    plain = subject.replace(" ", "").casefold()
    names = (spelling.replace(" ", "").casefold().removesuffix("()") for spelling in spellings)
    return any((name.rpartition(".")[2] or name) in plain for name in names)


def _class_phrases(
    opening: str, spellings: Sequence[str], is_japanese: bool, harvested: bool
) -> Iterator[tuple[Sequence[Word], float]]:
    """An article's opening may be about something else. A glossary's is not, whatever its subject."""
    sentence, rest = sentences(_SENSE_LABEL.sub("", opening))
    if rest and sentence.replace(" ", "") in spellings:
        sentence = sentences(rest)[0]
    read = _japanese_phrases if is_japanese else _english_phrases
    return read(sentence.strip(), spellings, harvested)


def _japanese_phrases(
    sentence: str, spellings: Sequence[str], harvested: bool
) -> Iterator[tuple[Sequence[Word], float]]:
    subject = _TOPIC.match(sentence)
    if subject and is_about(subject[1], spellings):
        # 「print メソッドは」 names the class beside the headword.
        if spellings[0].isascii() and (beside := _NAME_AND_NOUN.search(subject[1])):
            yield from japanese.class_phrases(beside[1])
        yield from japanese.class_phrases(sentence[subject.end() :].strip())
    elif not harvested or (subject and _resembles(subject[1], spellings[0])):
        yield from japanese.class_phrases(sentence)
    elif not subject or _CLAUSE.search(subject[1]):
        # 「清水寺（…）京都の寺院で、」 has lost only its particle.
        clause, copula, _ = sentence.partition("で、")
        if copula and is_about(clause, spellings):
            yield from japanese.class_phrases(sentence)
        # 「清水寺の写真」 is something of the headword's.
        elif not re.fullmatch(f"{re.escape(spellings[0])}の[^ぁ-ん]+(?:です)?", sentence):
            yield from japanese.subjectless_phrases(sentence)


def _english_phrases(
    sentence: str, spellings: Sequence[str], harvested: bool
) -> Iterator[tuple[Sequence[Word], float]]:
    if (repeated := _REPEATED.match(sentence)) and repeated[1].casefold() in map(str.casefold, spellings):
        sentence = sentence[repeated.end() :]
    subject = _SUBJECT.match(sentence)
    if subject and (is_about(subject[1], spellings) or (not harvested and subject[1] in ("It", "This"))):
        predicate = sentence[subject.end() :]
        has_article = predicate.startswith((*_ARTICLES, "the "))
        for phrase, weight in english.class_phrases(predicate):
            # With no article only a plural is surely a noun: "Beagles are small hounds".
            if has_article or (subject[2] in ("are", "were") and phrase[-1].spelling.endswith("s")):
                yield phrase, weight
    elif not harvested:
        yield from english.class_phrases(sentence)
    elif sentence.lower().startswith(_ARTICLES) and not subject:
        yield from english.subjectless_phrases(sentence)


def _resembles(subject: str, spelling: str) -> bool:
    """Whether a Japanese subject is the headword in a variant spelling."""
    return not spelling.isascii() and 2 * len(set(subject) & set(spelling)) >= len(set(spelling))


def _tails(
    phrase: Sequence[Word], listed: tuple[str, ...], is_japanese: bool
) -> Iterator[tuple[Sequence[Word], bool]]:
    """A term on the user's list is whole: its pieces are no classes."""
    for tail, is_term in (japanese if is_japanese else english).tails(phrase):
        if listed and key_of(tail) in term_list(listed).keys:
            yield tail, True
            return
        yield tail, is_term


def _headword_tails(term: Sequence[Word], listed: tuple[str, ...]) -> list[Sequence[Word]]:
    """電気自動車 may be a 自動車. A name's last part, or what follows a preposition, is no class."""
    if len(term) < 2 or term[-1].tag in (Tag.PERSON, Tag.PROPER) or term[0].tag is Tag.PERSON:
        return []
    if any(word.tag in MARKS | STOP_WORDS and word.tag is not Tag.HYPHEN for word in term):
        return []
    return [tail for tail, _ in _tails(term, listed, not term[-1].latin) if len(tail) < len(term)]
