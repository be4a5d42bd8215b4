"""A word, and the keys by which it is known."""

from collections.abc import Sequence
from typing import NamedTuple

from csm_search.text.tags import MARKS, Tag

MAX_WORD_CHARACTERS = 50
MAX_TERM_BYTES = 240

# A term's key is indexed as it is. Every other key has one of these prefixes.
STEM = "~"
PART = "~_"  # of an identifier
FIELD = "~="  # a field's value
STATEMENT = "~>"  # about two terms


class Word(NamedTuple):
    """A distinct token, with all that can be known of it without its neighbours."""

    surface: str
    """As the normalised text has it."""
    spelling: str
    """The surface without a possessive ending."""
    key: str
    """What its spellings, its singular and its plural share. It depends on the surface alone."""
    stem: str
    """What search matches by: `computer` and `computing` share a stem, and not a key."""
    tag: Tag
    opening_tag: Tag
    """Its tag at the start of a sentence, where a capital says nothing."""
    spaced: bool = False
    """Whether a space comes before it."""
    latin: bool = False
    """True for digits and for any alphabet, Greek and Cyrillic included."""
    parts: tuple[str, ...] = ()
    """The stems of the words inside it: retry in POOL_RETRY_LIMIT."""


def mark(surface: str, tag: Tag = Tag.PUNCTUATION) -> Word:
    """A token that is no word. Spaces, hyphens and ・ leave no trace in a key."""
    key = "" if tag in (Tag.SPACE, Tag.HYPHEN, Tag.DOT) or surface == "・" else surface.replace(STEM, "〜")
    return Word(surface, surface, key, "", tag, tag)


def key_of(term: Sequence[Word]) -> str:
    """The identity of these words as one term. So `E-mail` is `email`, and `iPhone 4S` is `iPhone4S`."""
    return "".join([word.key for word in term])


def label_of(term: Sequence[Word]) -> str:
    """These words as the text has them. Only the last loses a possessive ending: Moore's law."""
    inner = "".join([" " * word.spaced + word.surface for word in term[:-1]])
    return (inner + " " * term[-1].spaced + term[-1].spelling).lstrip() if term else ""


def trimmed(found: Sequence[Word]) -> Sequence[Word]:
    """The words without the punctuation around them."""
    places = [place for place, word in enumerate(found) if word.tag not in MARKS]
    return found[places[0] : places[-1] + 1] if places else ()
