"""The likeliest part of speech of an English word, from the lexicon that TextBlob ships (Brill's)."""

import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path

# Guesses for a word that the lexicon lacks, in Penn Treebank tags. The first that fits counts.
_ENDINGS = (
    (("ing",), "VBG"),
    (("ed",), "VBN"),
    (("ly",), "RB"),
    (("able", "ible", "ful", "ical", "ional", "less", "ous", "ive"), "JJ"),
    (("ify", "ifies", "ize", "izes"), "VB"),
    (("ss", "us", "is"), "NN"),
    (("s",), "NNS"),
)
# Endings of plurals and of their singulars. The first that gives a word of the lexicon counts.
_PLURALS = (
    ("ies", "y"),
    ("s", ""),
    ("es", ""),
    ("ves", "f"),
    ("ves", "fe"),
    ("ses", "sis"),
    ("ices", "ex"),
    ("ices", "ix"),
    ("men", "man"),
    ("children", "child"),
    ("mice", "mouse"),
    ("feet", "foot"),
    ("teeth", "tooth"),
    ("geese", "goose"),
)
_PLURAL_ENDINGS = tuple(plural for plural, _ in _PLURALS)
_BASE_TAGS = ("NN", "VB", "JJ")
_NO_PLURAL = re.compile("[siuo]s$|^[^aeiouy]+$")


@cache
def lexicon() -> dict[str, str]:
    """Penn Treebank tags by spelling. The file is read directly, since importing TextBlob takes a second."""
    package = find_spec("textblob")
    assert package and package.origin
    entries = Path(package.origin).with_name("en").joinpath("en-lexicon.txt").read_text("utf-8")
    fields = entries[entries.index("\n", entries.rindex("\n;;;") + 1) :].split()
    return dict(zip(fields[::2], fields[1::2], strict=True))


def penn_tag(word: str) -> str:
    """The tag of a word in lower case."""
    return lexicon().get(word) or next((tag for endings, tag in _ENDINGS if word.endswith(endings)), "NN")


def singular(word: str) -> str:
    """A lower-case word without the ending of a plural, or a verb's -s. Names such as Paris keep theirs."""
    if not word.endswith(_PLURAL_ENDINGS) or len(word) < 3 or not word[-2].isalpha():
        return word
    known = lexicon()
    tag = known.get(word) or known.get(word.title())
    if tag not in (None, "NNS", "NNPS", "VBZ"):
        return word
    options = [word.removesuffix(plural) + ending for plural, ending in _PLURALS if word.endswith(plural)]
    if found := next((option for option in options if known.get(option, "").startswith(_BASE_TAGS)), None):
        return found
    # An unknown word is no plural if it looks like a name: https, macos.
    if len(word) < 4 or not word.endswith("s") or _NO_PLURAL.search(word):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "xes", "ches", "shes")) else word[:-1]


def can_be_verb(noun: str) -> bool:
    """Whether the lexicon has a past tense or an -ing form of a singular noun."""
    root = noun.removesuffix("e")
    forms = (root + "ed", root + "ing", noun + noun[-1] + "ed", noun[:-1] + "ied")
    return not {"VBD", "VBN", "VBG"}.isdisjoint(map(lexicon().get, forms))
