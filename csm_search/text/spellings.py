"""Which spellings of one term are worth telling a search engine."""

from collections.abc import Sequence

from csm_search.text import sounds
from csm_search.text.identity import term_words
from csm_search.text.japanese import KATAKANA_WORD, in_katakana
from csm_search.text.lexicon import singular
from csm_search.text.readings import readings
from csm_search.text.words import Word


def other_spellings(spellings: Sequence[str]) -> list[str]:
    """The first spelling, and those that differ in more than case and number. Empty if none does."""
    distinct: dict[tuple[str, ...], str] = {}
    for spelling in spellings:
        found = [word for word in term_words(spelling) if word.key]
        # ExitCode names a thing in a program, and is no way to spell exit code.
        if not any(word.parts for word in found) and _sound_alike(spellings[0], spelling):
            distinct.setdefault(tuple(map(_shape, found)), spelling)
    # A compound's spellings follow from those of its words.
    is_word = any(len(shape) == 1 for shape in distinct)
    return list(distinct.values()) if is_word and len(distinct) > 1 else []


def _shape(word: Word) -> str:
    lower = word.spelling.lower()
    return word.key if lower.startswith(word.key) else singular(lower)


def _sound_alike(first: str, second: str) -> bool:
    """The dictionary gives one key to some words that only have one origin: バレー and ボレー."""
    if first == second or term_words(first)[0].latin:
        return True
    kana = [in_katakana(text).replace("・", "") for text in (first, second)]
    if any(len(text) < 3 and KATAKANA_WORD.fullmatch(text) for text in kana):
        return False  # two kana spell many words
    if all(map(KATAKANA_WORD.fullmatch, kana)):
        return sounds.can_be_written(kana[0], kana[1], sounds.kana_variants())
    return readings(first)[:1] == readings(second)[:1]
