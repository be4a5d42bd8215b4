"""Japanese clips a compound by keeping the start of its words: デジカメ, 就活, 日テレ."""

from functools import lru_cache
from itertools import product

from csm_search.text import sounds
from csm_search.text.identity import term_words
from csm_search.text.japanese import KATAKANA_WORD
from csm_search.text.tags import MARKS, STOP_WORDS

_MOST_WORDS = 4


def _clipped_forms(word: str) -> set[str]:
    if not KATAKANA_WORD.fullmatch(word):
        return {word, word[0]}
    starts = {form[:size] for form in (word, word.replace("ー", "").replace("ッ", "")) for size in (2, 3)}
    # スマホ has ホ for the フォ of フォン.
    return starts | {short for short in sounds.kana_variants().get(word[:2], ()) if len(short) == 1}


@lru_cache(maxsize=20_000)
def clippings(compound: str) -> frozenset[str]:
    """Every form that a compound could be clipped to. Only the corpus can say which are in use."""
    words = [word for word in term_words(compound) if word.tag not in MARKS]
    if not 2 <= len(words) <= _MOST_WORDS or any(word.tag in STOP_WORDS for word in words):
        return frozenset()
    found = [word.surface for word in words]
    choices = list(map(_clipped_forms, found))
    # A word inside may be left out, and so may a suffix: 原発 for 原子力発電所. The head may not.
    for place in range(1, len(found)):
        if place < len(found) - 1 or (len(found[place]) == 1 and not KATAKANA_WORD.search(compound)):
            choices[place].add("")
    forms = {
        "".join(kept)
        for kept in product(*choices)
        if sum(map(bool, kept)) > 1
        and any(0 < len(piece) < len(word) for piece, word in zip(kept, found, strict=True))
    }
    whole, initials = "".join(found), {word[0] for word in found if len(word) > 1}
    # Two characters are easily found in a long compound: 画像 in 画面解像度.
    forms = {form for form in forms if len(form) > 2 or initials.issuperset(form) or len(found) == 2}
    return frozenset(
        form
        for form in forms
        if form[0] == whole[0] and form not in whole and 3 * len(form) <= 2 * len(whole)
    )
