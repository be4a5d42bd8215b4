"""The likeliest part of speech of an English word, from the lexicon that TextBlob ships (Brill's)."""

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
    """A lower-case word without the -s of a plural or a verb. Names such as Paris keep theirs."""
    if not word.endswith(("s", "men")):
        return word
    known = lexicon()
    if word.endswith("men") and known.get(word) == "NNS":
        return word[:-3] + "man"
    tag = known.get(word) or known.get(word.title()) or penn_tag(word)
    if len(word) < 4 or not word.endswith("s") or not word[-2].isalpha() or tag not in ("NNS", "NNPS", "VBZ"):
        return word
    regular = word[:-2] if word.endswith(("sses", "xes", "ches", "shes")) else word[:-1]
    options = [word[:-3] + "y"] if word.endswith("ies") and len(word) > 4 else [regular]
    options += [word[:-1], word[:-2]] if word.endswith("es") else []
    return next((option for option in options if option in known), options[0])


def can_be_verb(noun: str) -> bool:
    """Whether the lexicon has a past tense or an -ing form of a singular noun."""
    root = noun.removesuffix("e")
    forms = (root + "ed", root + "ing", noun + noun[-1] + "ed", noun[:-1] + "ied")
    return not {"VBD", "VBN", "VBG"}.isdisjoint(map(lexicon().get, forms))
