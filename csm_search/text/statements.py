"""What a sentence says of two terms. It is indexed as a key, so it is counted and filtered as a word is."""

from typing import NamedTuple

from csm_search.text.words import STATEMENT


class Statement(NamedTuple):
    token: int
    """Any token of its sentence."""
    kind: str
    first: str
    """A term's key. A statement is looked up by its kind and by this."""
    second: str
    spelling: str
    """Whatever is needed to show it, on one line."""


def statement_key(kind: str, *terms: str) -> str:
    """A statement's key. With fewer than two terms, the prefix by which statements are looked up."""
    return STATEMENT + "\t".join((kind, *terms, ""))
