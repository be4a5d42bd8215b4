"""What an English description says its headword is. The class is the head of its opening noun phrase."""

# ruff: noqa: SIM905

import re
from collections.abc import Iterator, Sequence

from csm_search.text.tags import Tag
from csm_search.text.tokens import words
from csm_search.text.words import Word

_SETTING = re.compile(
    r"^\W*(?:(?:in|among|on|under|of|short for|(?:also )?known as|also called)\b[^,;]{1,60},\s*"
    r"|refers to "
    r"|(?:also|hence|esp|especially|specifically|originally|formerly|usually|commonly|properly|literally"
    r"|often|generally|typically|figuratively|now|sometimes|loosely|informally)\b[.,:]?\s*)*",
    re.IGNORECASE,
)
# An owner is no class: "one of the world's oldest games".
_OWNER = re.compile(r"^((?i:one of |an? |the )+)(?:[A-Z][\w.]* ){0,2}[\w.]+(?:['\u2019]s|(?<=s)['\u2019]) ")
_REFERENCE = re.compile(r"(?:to|see|same|of|as|compare|alt|pl|called|applied)\b", re.IGNORECASE)
_EXAMPLES = re.compile(r"\bExamples (?:are|include) ([\w +#,-]{1,200})(?:\.|$)")
_LIST_MARK = re.compile(r"(?:,? (?:and|or) |, )(?:an? |the )?")
_VERB = re.compile(r"(?<![sui])(?<!ie|ic)s$")
_OPENING_CHARACTERS = 200

_DETERMINERS = frozenset(
    """
    a an the any some each every several various certain numerous many very most more two three former
""".split()
)
_AFTER_VERB = _DETERMINERS | frozenset("all your its on to at by into when whether how".split())
# "A kind of X" says that the subject is an X.
_KINDS = frozenset(
    """
    one any either each kind kinds type types sort sorts variety varieties species genus breed breeds form
    forms class example instance variant subclass subtype name term word family
""".split()
)
_EMPTY = _KINDS | frozenset(
    """
    thing things part parts piece portion way means number lot bit abbreviation acronym synonym plural
    result matter case use member version
""".split()
)
_ADJECTIVES = frozenset(
    """
    small large big little long short high low new old young early late common simple complex general
    special main major minor good bad great best first second third single popular free open thin thick
    heavy hard soft round flat white black red blue green yellow brown dark strong weak fine coarse narrow
    broad wide deep rare wild ancient modern similar native present peculiar important different fast slow
    full real true false tall slender sharp sweet bitter rich poor sudden slight smaller larger largest
    smallest leading obsolete used built worn drawn thrown sung borne somewhat equal
    bred spoken eaten woven caught fed spun hung laid lent driven frozen hidden
""".split()
)
_ADJECTIVE_ENDINGS = ("ous", "ful", "less", "able", "ible", "ical", "ional", "like", "ed")
_NOUNS = frozenset(
    "variable vegetable constable timetable executable chemical periodical professional".split()
)
# Many nouns end so too (animal, logic, library), so these count only before another word.
_MODIFIER_ENDINGS = (
    *_ADJECTIVE_ENDINGS,
    *frozenset("al ic ive ary ory ar ant ent ine ose an ish ly".split()),
)
_CONTENT = (Tag.NOUN, Tag.NOUN_OR_VERB, Tag.NAME, Tag.ACRONYM, Tag.ADJECTIVE, Tag.ING, Tag.PARTICIPLE)
_MAX_CLASS_WORDS = 3


def class_phrases(sentence: str) -> Iterator[tuple[Sequence[Word], float]]:
    """The noun phrases that a predicate without brackets gives as classes, each with a weight."""
    for place, gloss in enumerate(sentence[: 2 * _OPENING_CHARACTERS].split(";")[:3]):
        gloss = _OWNER.sub(r"\1", _SETTING.sub("", gloss[:_OPENING_CHARACTERS]))
        if not _REFERENCE.match(gloss):
            found = words(gloss)
            if _opens_with_verb(found):
                continue
            has_article = bool(found) and found[0].stem in ("a", "an", "the", "any", "one")
            weight = (0.9 if has_article else 0.75) * (0.65 if place else 1)
            for phrase in _opening_nouns(found):
                yield phrase, weight
                weight *= 0.85


def subjectless_phrases(sentence: str) -> Iterator[tuple[Sequence[Word], float]]:
    """`class_phrases` of an article's opening noun phrase, unless it is bare or the subject of a verb."""
    if sentence.count(" ") > 1:
        for phrase, weight in class_phrases(sentence):
            # After "a" no plural can follow: "A keeper joins us".
            if sentence.startswith(("A ", "An ")) and len(phrase) > 1 and _VERB.search(phrase[-1].spelling):
                return
            yield phrase, weight


def _opens_with_verb(found: Sequence[Word]) -> bool:
    """Whether a first word in -s is a verb, as in "Measures blood pressure", and not "Drugs that ..."."""
    if len(found) < 2 or not found[0].spelling[1:].islower() or not _VERB.search(found[0].spelling):
        return False
    following = found[1].spelling
    is_noun = (
        found[1].tag in (Tag.NOUN, Tag.NOUN_OR_VERB)
        and not following.endswith("ing")
        and following not in _ADJECTIVES
    )
    return is_noun or (following in _AFTER_VERB and all(word.spelling != "which" for word in found[2:3]))


def _opening_nouns(found: Sequence[Word]) -> list[Sequence[Word]]:
    """The phrase that opens the text, and those listed with it: a tool or instrument."""
    lower = [word.spelling.lower() for word in found] + ["", ""]
    phrases: list[Sequence[Word]] = []
    at = 0
    while at < len(found) and len(phrases) < 3:
        start = at
        while lower[at] in _DETERMINERS or lower[at] == '"':
            at += 1
        repeats_article = at > start
        start, at = at, _phrase_end(found, lower, at, opening=not phrases)
        head, following = lower[at - 1] if at else "", lower[at]
        if at == start and following in _KINDS:
            at += 1
            head, following = following, lower[at]
        if head in _KINDS and following in ("of", "for"):
            at += 1
            continue
        if at == start:
            break
        if not _is_adjective(head):
            # In "a security or protection device" only the last phrase has the noun.
            if phrases and at - start > 1 and not repeats_article:
                phrases.pop()
            phrases.append(found[start:at])
        if following == "," and lower[at + 1] in ("or", "and"):
            at += 1
        elif (following == "," and phrases and lower[at + 2] not in (",", "or")) or following not in (
            ",",
            "or",
            "and",
        ):
            break
        at += 1
    return phrases


def _phrase_end(found: Sequence[Word], lower: list[str], start: int, opening: bool) -> int:
    """Where a noun phrase ends: before a function word, or a participle or adjective after its noun."""
    for end in range(start, len(found)):
        role, word, following = found[end].tag, lower[end], lower[end + 1]
        after_noun = not _is_modifier(lower[end - 1]) if end > start else not opening
        goes_on = end + 1 < len(found) and found[end + 1].tag in _CONTENT
        if role is Tag.HYPHEN or "-" in (lower[end - 1], following) or (word == "/" and goes_on):
            stops = False
        elif role not in _CONTENT:
            stops = after_noun or not goes_on or role not in (Tag.VERB, Tag.ADVERB, Tag.DIGITS)
        elif role is Tag.PARTICIPLE or _is_adjective(word):
            is_verb = after_noun and role is Tag.PARTICIPLE and found[end - 1].tag is not Tag.NAME
            stops = (is_verb and lower[end - 2] != "-") or (end > start and not goes_on)
        elif word.endswith("ing") and after_noun and (len(word) > 6 or lower[end - 1].endswith("s")):
            stops = not goes_on or following.endswith("s") or _is_modifier(following)
        else:
            stops = end > start and following == "up"
        if stops:
            return end
    return len(found)


def _is_adjective(word: str) -> bool:
    return word in _ADJECTIVES or (len(word) > 5 and word.endswith(_ADJECTIVE_ENDINGS) and word not in _NOUNS)


def _is_modifier(word: str) -> bool:
    return word in _ADJECTIVES or (len(word) > 4 and word.endswith(_MODIFIER_ENDINGS))


def tails(phrase: Sequence[Word]) -> Iterator[tuple[Sequence[Word], bool]]:
    """The classes in a phrase, longest first, and whether each is a term by its form."""
    if (
        phrase[-1].tag not in (Tag.NOUN, Tag.NOUN_OR_VERB, Tag.NAME, Tag.ACRONYM, Tag.ADJECTIVE, Tag.ING)
        or phrase[-1].spelling.lower() in _EMPTY
    ):
        return
    starts = [
        start
        for start, word in enumerate(phrase)
        if word.tag in _CONTENT and (start == 0 or phrase[start - 1].surface not in "-/")
    ]
    for start in starts[-_MAX_CLASS_WORDS:]:
        tail, first = phrase[start:], phrase[start].spelling.lower()
        if len(tail) == 1:
            if len(first) > 1:
                yield tail, True
        elif first not in _ADJECTIVES:
            yield tail, len(tail) == 2 and not _is_modifier(first)


def examples(text: str) -> list[str]:
    """The members that a sentence such as "Examples are Lisp and Scheme." lists."""
    match = _EXAMPLES.search(text) if "Examples " in text else None
    return [item for item in _LIST_MARK.split(match[1]) if item.count(" ") < 2] if match else []
