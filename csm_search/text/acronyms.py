"""Which words a short form stands for, after Schwartz and Hearst (2003).

As in their method, the words must hold its letters in order, and start with its first. Unlike theirs, this
prefers words that give their initials, and lets few words give no letter.
"""

import re
from collections.abc import Sequence

from csm_search.text.japanese import HAS_LETTER
from csm_search.text.lexicon import lexicon
from csm_search.text.tags import STOP_WORDS, Tag, tags
from csm_search.text.words import Word, key_of, label_of, trimmed

_SHORT_FORM = re.compile(r"(?=.{2,12}$)(?=.*[A-Za-z])[A-Za-z0-9][A-Za-z0-9&./-]*(?: [A-Za-z0-9]+)?")
_HAS_CAPITALS = re.compile(r".+[A-Z]|[A-Z](?:.{1,2}$|.*\d)")
_MOST_INITIALS = 4  # in lower case
_NUMBERS = {"one": "1", "two": "2", "three": "3", "four": "4", "five": "5", "six": "6"}
# Locants are part of a chemical's name: 2,4-dinitrophenyl.
_LOCANTS = tags("DIGITS LETTER HYPHEN PUNCTUATION")


def long_form(short: str, found: Sequence[Word]) -> str | None:
    """The words at the end of `found` that the short form stands for, if any do."""
    if not _SHORT_FORM.fullmatch(short):
        return None
    if short.islower() and len(short) > _MOST_INITIALS:
        return None
    is_plural = short.endswith("s") and short[-2].isupper() and len(short) > 2
    letters = "".join(filter(str.isalnum, short[:-1] if is_plural else short)).lower()
    places = [place for place, word in enumerate(found) if word.latin][-2 * len(letters) - 2 :]
    # Any word can stand in brackets, so one without capitals must be made of initials.
    if not _HAS_CAPITALS.match(short) or (short.istitle() and len(short) > 2 and short.lower() in lexicon()):
        places = places[-len(letters) :]
        if len(letters) < 3 or letters != "".join(found[place].surface[0] for place in places).lower():
            return None
    fits = []
    for at, start in enumerate(places):
        if letters[0] in (found[start].surface[0].lower(), _NUMBERS.get(found[start].key)):
            cost = _alignment_cost(letters, [found[place] for place in places[at:]])
            # A stop word begins a name only if it gives an initial like the rest: over the counter.
            if cost is not None and (found[start].tag not in STOP_WORDS or len(places) - at == len(letters)):
                fits.append((cost, abs(len(places) - at - len(letters)), start))
    if not fits:
        return None
    start = min(fits)[-1]
    while start and not found[start].spaced and found[start - 1].tag in _LOCANTS:
        start -= 1
    long = trimmed(found[start:])
    text = label_of(long)
    is_whole = long[-1].tag not in STOP_WORDS and text.count("(") == text.count(")")
    is_longer = len(key_of(long)) > len(letters) + 2 and short not in text
    return text if is_whole and is_longer and not HAS_LETTER.search(text) else None


def _alignment_cost(letters: str, found: Sequence[Word]) -> int | None:
    """Match the letters to the words in order, with the fewest words that do not supply their initial.

    Returns that number, or None if the letters cannot be matched.
    """
    costs = {(0, 0): 0}  # by the number of letters matched, and of content words skipped
    for place, word in enumerate(found):
        text = _NUMBERS.get(word.key, "") + word.surface.lower()
        is_content = word.tag not in STOP_WORDS and word.tag is not Tag.DIGITS
        next_costs: dict[tuple[int, int], int] = {}
        for (matched, skipped), cost in costs.items():
            moves = [((matched, skipped + is_content), is_content)] if place else []
            is_initial = letters[matched : matched + 1] in (text[0], word.surface[0].lower())
            rest = iter(text)
            for taken in range(matched, len(letters)):
                if letters[taken] not in rest:
                    break
                moves.append(((taken + 1, skipped), not is_initial))
            for state, extra in moves:
                if state[1] <= 1 + (len(letters) > 3):
                    next_costs[state] = min(cost + extra, next_costs.get(state, len(found)))
        costs = next_costs
    return min((cost for (matched, _), cost in costs.items() if matched == len(letters)), default=None)
