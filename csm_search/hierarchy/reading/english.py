"""What an English description says its headword is. The class is the head of its opening noun phrase."""

import re
from collections.abc import Iterator, Sequence

from csm_search.text.analysis import Analysis
from csm_search.text.classes import Phrase
from csm_search.text.identity import term_key, term_words
from csm_search.text.lexicon import lexicon
from csm_search.text.tags import Tag, pattern
from csm_search.text.words import Word, key_of

# What comes before the definition proper: "In zoology,", "Also known as flu,", "Esp.".
_SETTING = re.compile(
    r"^\W*(?:(?:in|among|on|under|of|short for|(?:also )?known as|also called)\b[^,;]{1,60},\s*|refers to "
    r"|(?:and|also|hence|esp|orig|fig|\w+ly(?=,))\b[.,:]*\s*)*",
    re.IGNORECASE,
)
_REPEATED = re.compile(r"([^:]{1,80}?)(?::| [-\u2013—]|—) ?")
_EXAMPLES = re.compile(r"\bExamples (?:are|include) ([\w +#,-]{1,200})(?:\.|$)")
_LIST_MARK = re.compile(r"(?:,? (?:and|or) |, )(?:an? |the )?")
_CHARACTERS_READ = 200
_LISTING = (",", "or", "and")
_GLOSSES_READ = 5
_COPULAS = ("is", "are", "was", "were")
# An animal having four feet. A very small bird.
_RETAGGED = {"having": Tag.RELATIVE, "very": Tag.ADVERB}
_IT = ("it", "this")
_INDEFINITE = ("a", "an", "any", "one")
# "A kind of X" says that the subject is an X.
_KINDS = re.compile("one|kind|type|sort|variety|species|genus|breed|form|class|example|instance|family")
# In an article these only gather things, or comment on one: "a set of processes", "a hard problem".
_VAGUE = re.compile(
    "collection|combination|(?:sub)?set|group|series|equivalent|concept|topic|issue|problem|reason|choice"
)

# Here AND is any word between the items of a list.
_NOUN = "(?: (?: . <HYPHEN SLASH> )*+ <NOUN NAME ACRONYM> (?! <HYPHEN SLASH> ) )"
_MODIFIER = (
    "(?: (?: . <HYPHEN SLASH> )++ . | <ADVERB ADJECTIVE PARTICIPLE ING VERB DIGITS QUANTITY LETTER>"
    "| <POSSESSIVE> <DETERMINER>? )"
)
_NOUN_PHRASE = pattern(
    "( (?: <DETERMINER QUANTITY> (?! <HYPHEN> ) <OF>? )*+ )"  # any one of several
    f"( (?: {_MODIFIER} <AND>{{0,2}}"  # small, sharp
    "| <NOUN NAME ACRONYM>++ (?= <ADJECTIVE POSSESSIVE> | . <HYPHEN> )"  # general purpose digital
    "| <NAME ACRONYM>++ (?= <PARTICIPLE ING> ) ){0,8}"  # Unix based
    f"{_NOUN}++"
    f"(?: <ING> {_NOUN}++ (?= <END RELATIVE PARTICIPLE> | $ ) )? )"  # logic programming language
)
_SUBJECT = pattern(
    "<DETERMINER>? ( (?: (?! <RELATIVE PREPOSITION MODAL> ) . ){0,12}? ) <BE> <ADVERB>? (?= . )"
)
_ENDS_PHRASE = pattern("<END OF RELATIVE PARTICIPLE ING> | $")
_ENDS_WITHOUT_NOUN = pattern("<END OF RELATIVE PREPOSITION TO> | <ADJECTIVE PARTICIPLE> <PREPOSITION TO> | $")
# What may follow a noun phrase that is all of a definition, and not the subject of a verb.
_NO_VERB = pattern(
    "(?! <NOUN ADVERB HYPHEN> | <PARTICIPLE> <ADVERB>? <END> )"
    "(?: <TO> <VERB> | (?! <BE MODAL VERB> ) . )*? (?: <RELATIVE END> | $ )"
)

Weighted = Iterator[tuple[Phrase, float]]


def class_phrases(opening: str, spellings: Sequence[str], harvested: bool) -> Weighted:
    """The phrases that a text without brackets gives as classes. An article's may be about something else."""
    if (repeated := _REPEATED.match(opening)) and repeated[1].casefold() in map(str.casefold, spellings):
        opening = opening[repeated.end() :]
    for place, gloss in enumerate(
        opening[: 2 * _CHARACTERS_READ].split(";")[: 1 if harvested else _GLOSSES_READ]
    ):
        gloss = _SETTING.sub("", gloss[:_CHARACTERS_READ]).replace(" refers to ", " is ").replace('"', "")
        analysis = Analysis(gloss)
        if not analysis.sentences:
            return
        words = analysis.words[: analysis.sentences[0].stop]
        for phrase, weight in _defined(words, _tags(words, analysis.tags), spellings, harvested):
            is_cut = Tag.DIGITS in phrase.tags[phrase.end : phrase.end + 1]  # an ISO 8601 date
            if not (harvested and (is_cut or _VAGUE.fullmatch(words[phrase.end - 1].key))):
                yield phrase, weight * (0.65 if place else 1)
        if Tag.END in analysis.tags:
            return


def _tags(words: Sequence[Word], tags: bytes) -> bytes:
    """The tags, corrected for a place where a noun phrase is expected."""

    def corrected(at: int, word: Word) -> int:
        if word.surface in _LISTING:
            return Tag.NOUN if tags[at - 1] == Tag.HYPHEN else Tag.AND  # quick-and-dirty
        if word.surface in _RETAGGED:
            return _RETAGGED[word.surface]
        if at == 1 and words[0].key in ("a", "an") and Tag.END in tags[2:3]:
            return Tag.NOUN  # a sawfly
        after_noun = at > 0 and tags[at - 1] == Tag.NOUN
        if word.tag is Tag.ING and after_noun and Tag.OF in tags[at + 1 : at + 2]:
            return Tag.ING  # a foot consisting of
        if not after_noun and any(following.surface in _LISTING for following in words[at + 1 : at + 2]):
            return Tag.ADJECTIVE if word.tag is Tag.ADJECTIVE_OR_NOUN else tags[at]  # a simple, fast tool
        # A tea rose. A wide key at the edge.
        may_be_noun = tags[at] in (Tag.VERB, Tag.ADJECTIVE) and lexicon().get(word.key + "s") == "NNS"
        is_last = (
            at and may_be_noun and (_ENDS_PHRASE if after_noun else _ENDS_WITHOUT_NOUN).match(tags, at + 1)
        )
        # A language construct that. After a singular subject a verb would end in s.
        is_stem = after_noun and tags[at] == Tag.VERB and not any(map(_ends_in_s, words[at - 1 : at + 1]))
        return Tag.NOUN if is_last or (is_stem and Tag.RELATIVE in tags[at + 1 : at + 2]) else tags[at]

    return bytes(map(corrected, range(len(words)), words))


def _defined(words: Sequence[Word], tags: bytes, spellings: Sequence[str], harvested: bool) -> Weighted:
    subject = _SUBJECT.match(tags)
    if (
        subject
        and (copula := words[subject.end(1)].key) in _COPULAS
        and (
            _is_about(words[: subject.end(1)], subject.start(1), spellings)
            or (not harvested and words[0].key in _IT)
        )
    ):
        has_article = words[subject.end()].key in (*_INDEFINITE, "the")
        for phrase, weight in _listed_phrases(words, tags, subject.end()):
            # With no article only a plural is surely a noun: "Beagles are small hounds".
            if has_article or (copula in ("are", "were") and _ends_in_s(words[phrase.end - 1])):
                yield phrase, weight
        return
    # Under a heading such as "Creating Indexes" the text tells how, and not what.
    if harvested and " " in spellings[0] and term_words(spellings[0])[0].opening_tag is Tag.ING:
        return
    for phrase, weight in _listed_phrases(words, tags, 0):
        if not (_defines_alone if harvested else _is_gloss)(phrase):
            return
        yield phrase, weight


def _is_gloss(phrase: Phrase) -> bool:
    """ "Drugs that lower cholesterol", but not "Measures blood pressure" or "The word is rare"."""
    words, tags, _, end = phrase
    may_be_verb = words[0].opening_tag is Tag.NOUN_OR_VERB and _ends_in_s(words[0])
    is_verb = tags[0] == Tag.VERB or (may_be_verb and not _ENDS_PHRASE.match(tags, 1))
    return not is_verb and Tag.BE not in tags[end : end + 1]


def _defines_alone(phrase: Phrase) -> bool:
    """ "A wild cat of Asia", but not "A draft" or "A keeper joins us"."""
    words, tags, start, end = phrase
    is_verb = start == 1 and words[0].key in ("a", "an") and _ends_in_s(words[end - 1])
    return words[0].key in _INDEFINITE and len(words) > 3 and not is_verb and bool(_NO_VERB.match(tags, end))


def _ends_in_s(word: Word) -> bool:
    """Whether it is a plural, or a verb in the third person."""
    return word.surface.endswith("s") and not word.key.endswith("s")


def _is_about(opening: Sequence[Word], start: int, spellings: Sequence[str]) -> bool:
    """Whether the subject is the headword, perhaps with another name or with its class: "the tar utility".

    "An operator name" is no operator.
    """
    keys, subject = set(map(term_key, spellings)), opening[start:]
    may_add_class = not start or opening[0].key not in _INDEFINITE
    return any(
        key_of(subject[:end]) in keys
        for end in range(1, len(subject) + 1)
        if end >= len(subject) - (may_add_class and subject[end - 1].tag is not Tag.NOUN_OR_VERB)
        or subject[end].surface in (*_LISTING, "of")
    )


def _listed_phrases(words: Sequence[Word], tags: bytes, at: int) -> Weighted:
    """The noun phrase at a place, and those listed with it: a tool or instrument."""
    weight = 0.9 if words[at].key in (*_INDEFINITE, "the") else 0.75
    phrases: list[Phrase] = []
    keys = [word.key for word in words] + [""] * 3
    while len(phrases) < 3 and (match := _NOUN_PHRASE.match(tags, at)):
        start, at = match.span(2)
        if keys[at : at + 2] == ["'", "s"]:  # an owner that the analyzer cuts: the U.S.'s
            at += 2
            continue
        if _KINDS.fullmatch(keys[at - 1]) and keys[at] in ("of", "for"):
            if keys[at + 1] == "this":  # an example of this method, which is named elsewhere
                break
            at += 1
            continue
        if keys[start - 2 : start] == ["one", "of"] and not _ends_in_s(words[at - 1]):  # one of A, B or C
            break
        # In "a security or protection device" only the last phrase has the noun.
        if at - start > 1 and not match[1] and tags[start] not in (Tag.ADJECTIVE, Tag.PARTICIPLE):
            phrases.clear()
        phrases.append(Phrase(words, tags, max(start, tags.rfind(Tag.AND, start, at) + 1), at))
        at += keys[at] == "," and keys[at + 1] in ("or", "and")
        if keys[at] not in ("or", "and") and (keys[at] != "," or keys[at + 2] not in (",", "or")):
            break
        at += 1
    return ((phrase, weight * 0.85**place) for place, phrase in enumerate(phrases))


def examples(text: str) -> list[str]:
    """The members that a sentence such as "Examples are Lisp and Scheme." lists."""
    match = _EXAMPLES.search(text) if "Examples " in text else None
    return [item for item in _LIST_MARK.split(match[1]) if item.count(" ") < 2] if match else []
