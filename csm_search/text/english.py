"""Words in Latin and other alphabets, stemmed as English."""

import re
import threading
import unicodedata

import Stemmer

from csm_search.text.english_classes import BEFORE_VERBS, NOT_IN_TERMS, STOP_WORDS
from csm_search.text.words import Role, Word, make_word

_LETTERS = r"A-Za-zÀ-ÖØ-öø-\u024f\u0370-\u03ff\u0400-\u0481\u1e00-\u1fff\uac00-\ud7a3"
_INNER = rf"[{_LETTERS}0-9_]"
# A word holds a letter, and may hold what C++, C#, Node.js, U.S., AT&T and don't do. A URL is one token.
WORD = (
    rf"[{_LETTERS}0-9](?:(?<![0-9])|[0-9]{{0,8}}+[{_LETTERS}]){_INNER}*+"
    rf"(?:(?=[.'&+#:])(?:://[!#-'*-;=?-~]*+"
    rf"|(?:[.'&][{_LETTERS}]{_INNER}*+)*+(?:(?<=\.[A-Z])\.|(?:\+\+|#)(?!{_INNER}))?))?"
)
TOKEN = re.compile(rf" ?(?:{WORD}|[0-9]+|[^ ])")
STARTS_WORD = re.compile(rf"[{_LETTERS}0-9]")
STEMMER_VERSION: str = Stemmer.version()

_INITIALS = re.compile(r"(?:[a-z]\.)+[a-z]\.?")
_BRITISH = re.compile(
    r"(?<=[a-z]{4}[dlmnrt])is(?=(?:e[ds]?|ers?|ing|ation(?:s|al)?)$)|(?<=[a-z]{3})our(?=(?:s|ed|ing|able|ites?|al)?$)"
)
_QUANTITY = re.compile(r"[0-9]+(?:[a-z]+|ST|ND|RD|TH)")  # 3rd, 1980s, 10km
_PARTICLES = frozenset(["da", "de", "der", "von"])  # join names, as "of" does
_ACRONYMS = frozenset(["IT", "US", "WHO", "S", "T"])  # stop words, but for their case
_VERBAL_ENDINGS = (
    "cally",
    "nally",
    "ially",
    "ually",
    "rally",
    "tally",
    "ably",
    "ibly",
    "ify",
    "ifies",
    "ize",
    "izes",
)
_NOUNS_IN_LY = ("ply", "bly", "mily", "poly", "maly", "fly", "ally", "elly", "olly", "lily")
_stemmer = Stemmer.Stemmer("english", 0)
_stemming = threading.Lock()


def word(surface: str, spaced: bool) -> Word:
    """The word for a surface that `STARTS_WORD`."""
    if surface.isdigit():
        return make_word(surface, surface, surface, Role.DIGITS, spaced, True)
    spelling = surface[:-2] if surface.endswith(("'s", "'S")) else surface
    folded = spelling.casefold()
    if not folded.isascii():
        letters = unicodedata.normalize("NFD", folded)
        folded = unicodedata.normalize("NFC", "".join(c for c in letters if not unicodedata.combining(c)))
    role = _role(spelling, folded)
    if "." in folded:
        stem = folded.replace(".", "") if _INITIALS.fullmatch(folded) else folded
    elif role < Role.PREDICATE:
        stem = folded
    else:
        american = _BRITISH.sub(_american, folded) if "is" in folded or "our" in folded else folded
        with _stemming:
            stem = _stemmer.stemWord(american)
    return make_word(surface, stem, spelling, role, spaced, True)


def _american(ending: re.Match[str]) -> str:
    return "iz" if ending[0] == "is" else "or"


def _role(spelling: str, folded: str) -> Role:
    """A guess from the word alone. Corpus statistics correct it at query time."""
    if folded == "of" or spelling in _PARTICLES:
        return Role.OF
    if folded in STOP_WORDS and spelling not in _ACRONYMS:
        if folded == "and":
            return Role.AND
        return Role.BEFORE_VERB if folded in BEFORE_VERBS else Role.BREAK
    if "://" in folded or not folded:
        return Role.BREAK
    if folded in NOT_IN_TERMS or (folded[0] <= "9" and _QUANTITY.fullmatch(spelling)):
        return Role.VERBAL
    if len(folded) > 6 and folded.endswith(_VERBAL_ENDINGS):
        return Role.VERBAL
    if len(folded) > 4 and not spelling.istitle():
        if folded.endswith("ed") and not folded.endswith("eed"):
            return Role.PARTICIPLE
        if (
            folded.endswith("ly")
            and not folded.endswith(_NOUNS_IN_LY)
            and (spelling.islower() or len(folded) > 6)
        ):
            return Role.VERBAL
    return Role.CAPITAL if spelling[0].isupper() else Role.LOWER
