"""Guess which term is meant by a query word that the corpus lacks, or all but lacks.

Each script has its own source of guesses: typos for Latin letters, readings for hiragana, other spellings
for katakana, and wrong conversions for kanji. The guess with the highest likelihood times document
frequency wins.
"""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from string import ascii_lowercase
from typing import Literal, NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from csm_search.relations.rulebook import rulebook
from csm_search.store import lookalikes
from csm_search.store.cache import remembered
from csm_search.store.snapshot import Snapshot
from csm_search.text import english, japanese, sounds
from csm_search.text.identity import term_key
from csm_search.text.japanese import KANJI, KATAKANA_WORD
from csm_search.text.lexicon import lexicon
from csm_search.text.readings import entry, readings
from csm_search.text.tags import JAPANESE_NOUNS, MARKS, STOP_WORDS
from csm_search.text.words import STEM, Word, key_of, label_of

ChangeKind = Literal["alias", "reading", "spelling", "typo"]

# A word in up to `_RARE` documents may still be replaced, by a term that is `_TIMES_RARER` times as common.
_RARE, _TIMES_RARER = 2, 30
_MAX_CHARACTERS = 30
# The fewest characters that a word needs for each kind of guess. Shorter words have too many neighbours.
_MIN_FOR_ONE_EDIT = _MIN_FOR_KATAKANA = _MIN_FOR_TRANSLITERATION = 5
_MIN_FOR_TWO_EDITS, _MIN_FOR_KNOWN_WORD = 8, 9
# A word is compared with all that share its first letters. Typos in those letters are tried one by one.
_PREFIX = 3
_VERB_ENDING = re.compile(".*[いうくぐすつぬぶむる]")
_LAST_IN_A_CLAUSE = re.compile("[たてだではがをにのもと]|たい|ない|ます|です|から|いる|する|ください")
_KANJI_WORD = re.compile(f"[{KANJI}]+")


@dataclass(frozen=True, slots=True)
class Change:
    typed: str
    term: str
    kind: ChangeKind


class _Guess(NamedTuple):
    key: str
    kind: ChangeKind
    likelihood: float = 1.0
    """How likely someone who means this term is to type the query's word. Only ratios matter."""
    word: str = ""
    """Which of a stem's words is meant."""


def typed_units(found: Sequence[Word]) -> Iterator[tuple[int, int]]:
    """The ranges of words that may be one word to whoever typed them, each before those inside it.

    Those are a word in an alphabet, all the Japanese between two spaces, and a run of katakana.
    """
    scripts = "".join(map(_script, found))
    for match in re.finditer("l|[jk]+", scripts):
        # After a word in letters, a particle carries the sentence on: CSSとは.
        first = found[match.start()]
        if first.spaced or first.tag not in STOP_WORDS or not scripts[: match.start()].endswith("l"):
            yield match.span()
        if "j" in match[0]:
            yield from (run.span() for run in re.compile("k+").finditer(scripts, *match.span()))


def _script(word: Word) -> str:
    """`l` for a word in an alphabet, `k` for katakana, `j` for other Japanese, and a space for a mark."""
    if word.latin:
        return "l"
    # MeCab leaves the ー of ぷれー over as a mark.
    return "k" if _is_katakana(word.surface) else " " if word.tag in MARKS and word.surface != "ー" else "j"


def _is_katakana(text: str) -> bool:
    return bool(KATAKANA_WORD.fullmatch(text))


def is_cut_up(unit: Sequence[Word]) -> bool:
    """Whether these are likelier the pieces of one unknown word than words: アイ and フォン."""
    text = label_of(unit)
    if len(unit) > 1 and _KANJI_WORD.fullmatch(text):
        return len(unit) == len(text)
    if len(unit) == 1 or not (_is_katakana(text) or japanese.HIRAGANA.fullmatch(text)):
        return False
    return any(len(word.surface) < 3 and word.tag not in STOP_WORDS for word in unit)


def commonest_key(snapshot: Snapshot, unit: Sequence[Word]) -> tuple[str, int]:
    """The key under which most documents hold these words as one, and how many do."""
    if unit[0].latin:
        keys = [STEM + unit[0].stem, unit[0].key]
    else:
        keys = [key_of(unit), japanese.noun_key(label_of(unit))]
    documents, key = max(zip(snapshot.holding(keys), keys, strict=True))
    return key, documents


def likely_meaning(snapshot: Snapshot, unit: Sequence[Word], min_documents: int) -> Change | None:
    """The term to read these words as, if any. It must be in `min_documents` documents."""
    if unit[0].latin and not _may_be_typo(unit[0]):
        return None
    return _meaning(snapshot, tuple(unit), min_documents)


def _may_be_typo(word: Word) -> bool:
    """Acronyms, identifiers and short dictionary words are taken as meant."""
    typed = word.spelling
    is_known = _is_in_lexicon(word) and len(typed) < _MIN_FOR_KNOWN_WORD
    is_plain = typed.isascii() and typed.isalpha() and not word.parts
    shortest = _MIN_FOR_TWO_EDITS if typed.isupper() else _MIN_FOR_ONE_EDIT - 1
    return is_plain and not is_known and len(typed) >= shortest


def _is_in_lexicon(word: Word) -> bool:
    return any(form in lexicon() for form in (word.spelling.lower(), word.spelling.title(), word.key))


@remembered(10_000)
def _meaning(snapshot: Snapshot, unit: tuple[Word, ...], min_documents: int) -> Change | None:
    typed = label_of(unit)
    if not 2 <= len(typed) <= _MAX_CHARACTERS:
        return None
    own_key, own_documents = commonest_key(snapshot, unit)
    is_reading = bool(japanese.HIRAGANA.fullmatch(typed))
    # The dictionary gives かんし the key of one of the words that are read so.
    if is_reading and own_documents and typed not in snapshot.spellings(own_key):
        own_key, own_documents = "", 0
    if own_documents > _RARE or own_key in snapshot.listed().keys:
        return None
    if unit[0].latin:
        guesses = _latin_typos(snapshot, typed.lower())
        if _is_in_lexicon(unit[0]):
            guesses = [g for g in guesses if not own_documents and _lacks_a_letter(typed.lower(), g.word)]
    elif is_reading:
        guesses = _by_reading(snapshot, unit)
    elif _is_katakana(typed):
        guesses = _for_katakana(snapshot, unit, bool(own_documents))
    else:
        guesses = _misconverted(snapshot, unit) if not own_documents else ()
    min_documents = max(min_documents, _TIMES_RARER * own_documents)
    for guess, label in _ranked(snapshot, [g for g in guesses if g.key != own_key], min_documents):
        # A word that the corpus does hold needs a likely typo. If it has a capital there it is taken
        # for a name, unless the typo only swaps letters.
        if own_documents and unit[0].latin:
            is_name = not snapshot.label(own_key).islower() and sorted(typed.lower()) != sorted(guess.word)
            if is_name or guess.likelihood < 1:
                break
        return Change(typed, label, guess.kind) if label != typed else None
    return None


def _ranked(snapshot: Snapshot, guesses: list[_Guess], min_documents: int) -> Iterator[tuple[_Guess, str]]:
    """The guesses that are common enough and not blocked, the likeliest first, each with its label."""
    counted = zip(snapshot.holding(guess.key for guess in guesses) if guesses else (), guesses, strict=True)
    for _, guess in sorted((-count * g.likelihood, g) for count, g in counted if count >= min_documents):
        spellings = (spelling.removeprefix(STEM) for spelling in snapshot.spellings(guess.key))
        label = next((spelling for spelling in spellings if guess.word in ("", spelling.lower())), None)
        if label and not rulebook(snapshot).hides(term_key(label)):
            yield guess, label


def _single_edits(text: str, at: int, letters: Iterable[str]) -> Iterator[str]:
    """The text with a character at one place dropped, swapped, replaced or added."""
    before, after = text[:at], text[at + 1 :]
    yield before + after
    yield before + after[:1] + text[at : at + 1] + after[1:]
    for letter in letters:
        yield before + letter + after
        yield before + letter + text[at:]


def _latin_typos(snapshot: Snapshot, typed: str) -> Iterable[_Guess]:
    words = lookalikes.words_starting(snapshot, typed[:_PREFIX])
    for at in range(_PREFIX):
        words |= {word: STEM + english.word(word).stem for word in _single_edits(typed, at, ascii_lowercase)}
    most = 2 if len(typed) >= _MIN_FOR_TWO_EDITS else 1
    for word, edits, _ in process.extract(
        typed, list(words), scorer=OSA.distance, score_cutoff=most, limit=None
    ):
        # Doubling or swapping letters seldom makes another word, however short.
        same_letters = set(word) == set(typed)
        if same_letters or len(typed) >= _MIN_FOR_ONE_EDIT:
            likelihood = 10.0 if same_letters or len(word) == len(typed) + edits else 1
            likelihood *= (1 if edits == 1 else 0.003) * (1 if word[0] == typed[0] else 0.1)
            yield _Guess(words[word], "typo", likelihood, word)


def _lacks_a_letter(typed: str, word: str) -> bool:
    """Whether `typed` drops an inner letter. The lexicon, made from newspapers, has such typos."""
    return any(word[:at] + word[at + 1 :] == typed for at in range(_PREFIX, len(word) - _PREFIX))


def _by_reading(snapshot: Snapshot, unit: Sequence[Word]) -> Iterable[_Guess]:
    typed = label_of(unit)
    keys = lookalikes.read_as(snapshot, reading := japanese.in_katakana(typed))
    guesses = [
        _Guess(key, "reading", 1 if readings(key)[:1] == [reading] else 0.1)
        for key in keys | {japanese.noun_key(typed), japanese.noun_key(reading)}
    ]
    if len(unit) > 1 and len(typed) >= _MIN_FOR_TRANSLITERATION:
        guesses += [
            guess._replace(likelihood=guess.likelihood / 100) for guess in _sound_alikes(snapshot, reading)
        ]
    as_grammar = _documents_as_grammar(snapshot, unit)
    return [guess for guess in guesses if not as_grammar or snapshot.holding([guess.key])[0] > as_grammar]


def _documents_as_grammar(snapshot: Snapshot, unit: Sequence[Word]) -> float:
    """How many documents use these hiragana as verbs and particles. A term must be in more to be meant."""
    typed = label_of(unit)
    tokens = japanese.tag(typed).splitlines()
    if any("\t名詞" in token for token in tokens):
        return 0
    if len(tokens) == 1:
        is_certain = unit[0].tag in STOP_WORDS or bool(_VERB_ENDING.fullmatch(typed))
    elif not _LAST_IN_A_CLAUSE.fullmatch(tokens[-1].partition("\t")[0]):
        return 0
    else:
        is_certain = len(unit) == 1
    return math.inf if is_certain else min(snapshot.holding(STEM + word.stem for word in unit))


def _sound_alikes(snapshot: Snapshot, typed: str) -> Iterator[_Guess]:
    """Terms that write the same sounds in other katakana, or in Latin letters."""
    for key in lookalikes.respelt(snapshot, typed, sounds.kana_variants()):
        if (distance := OSA.distance(key, typed)) <= len(typed) // 2 - 1:
            yield _Guess(key, "spelling", 0.1**distance * 10)
    for key in lookalikes.respelt(snapshot, typed, sounds.to_latin()):
        if min(len(key), len(typed)) >= _MIN_FOR_TRANSLITERATION:
            yield _Guess(key, "reading", 0.01)


def _for_katakana(snapshot: Snapshot, unit: Sequence[Word], is_used: bool) -> Iterator[_Guess]:
    typed = label_of(unit)
    if known := entry(typed):
        if known.source and not is_used:
            yield _Guess(term_key(known.source), "reading")
        # Two dictionary words that sound alike are different words: ビル, ビール.
        if not (known.source or is_used):
            yield from (guess for guess in _sound_alikes(snapshot, typed) if not entry(guess.key))
        return
    yield from (guess for guess in _sound_alikes(snapshot, typed) if guess.kind == "spelling" or not is_used)
    if len(typed) >= _MIN_FOR_KATAKANA and not is_used and (len(unit) == 1 or is_cut_up(unit)):
        for at in range(len(typed) + 1):
            for key in _single_edits(typed, at, lookalikes.letters_after(snapshot, typed[:at], "ァ", "ー")):
                yield _Guess(key, "typo", 0.05)


def _misconverted(snapshot: Snapshot, unit: Sequence[Word]) -> Iterator[_Guess]:
    """Terms with the same reading and other kanji: 機械学習 for 機会学習, and 節電 for せつ電."""
    typed = label_of(unit)
    if len(unit) == 1 or unit[-1].tag not in JAPANESE_NOUNS or any(w.tag in STOP_WORDS for w in unit[1:]):
        return
    for reading in readings(typed):
        for key in lookalikes.read_as(snapshot, reading):
            if 2 * len(set(key) & set(typed)) >= len(key):
                yield _Guess(key, "typo")
