"""From scored terms to a list fit to show: whole terms, no piece of the query, no two for one thing."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from csm_search.arrays import Numbers
from csm_search.relations.csm import Floats
from csm_search.relations.ranking import ranked
from csm_search.store.columns import FREE, ONCE, frequency
from csm_search.store.snapshot import Snapshot
from csm_search.text.tokens import word_of
from csm_search.text.words import Role

# A whole term stands free in at least this share of its documents, and of those it shares with the query.
_FREE_SHARE = 0.3
# A term is a short form of a longer one that is in this share of the documents where it meets the query.
_SAME_THING_SHARE = 0.6
# With this many shared documents, half of a score is believed.
_HALF_SUPPORT = 4
# A subject comes up twice in at least this share of its documents. Boilerplate and chance phrases never do.
_REPEATED_SHARE = 0.2
_LATIN = re.compile(r"[a-z0-9]")
# Readings in hiragana, "the said company", stray letters, month codes, and company suffixes.
_NO_TERM = re.compile(
    r"[ぁ-ゖー]+|[ァ-ヺ]|[同両][社校氏市県町省庁党紙署局寺駅書線者]|同国|[a-z](?: [a-z])*"
    r"|(?:jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)[0-9]+|inc|corp|co|ltd|plc"
)
_CODE = re.compile(r"[a-z][0-9]+")  # G7 is a name, but A1, B2 and C3 together are spreadsheet cells
_LINK = re.compile(r"の(?!.*の)| and ")


class Scored(NamedTuple):
    """Terms that meet a query."""

    terms: Numbers
    scores: Floats
    shared: Numbers
    free: Numbers
    counts: Numbers


class Entry(NamedTuple):
    loss: float
    """The score negated, so that entries sort best first and ties break by key."""
    key: str
    shared: int


def stands_free(counts: Numbers) -> NDArray[np.bool_]:
    """Which rows of `Snapshot.counts` are whole terms: not fragments, dates, counters or function words."""
    return counts[:, FREE] >= _FREE_SHARE * frequency(counts)


def is_name(snapshot: Snapshot, key: str, any_word: bool = False) -> bool:
    """Whether a term names something, going by its form. With `any_word`, verbs and adverbs pass."""
    if _NO_TERM.fullmatch(key):
        return key in snapshot.listed_keys()
    if (any_word and not key[0].isdigit()) or not key.isascii() or " " in key:
        return True
    # An English stem that the corpus mostly spells as a participle, an adverb or a quantity is no noun.
    return word_of(snapshot.label(key)).role not in (Role.PARTICIPLE, Role.VERBAL)


def is_piece(short: str, long: str) -> bool:
    """Whether one key is inside another, or equal to it. A Latin word counts only whole."""
    at = long.find(short)
    while at >= 0:
        cuts_left = at and _LATIN.match(short) and _LATIN.match(long, at - 1)
        if not cuts_left and not (_LATIN.match(short[-1]) and _LATIN.match(long, at + len(short))):
            return True
        at = long.find(short, at + 1)
    return False


def _confidence(shared: Numbers, counts: Numbers) -> Floats:
    """How much of a score to believe, from 0 to 1."""
    documents = frequency(counts)
    repeated = (documents - counts[:, ONCE]) / (documents + 2.0)
    return shared / (shared + _HALF_SUPPORT) * np.minimum(0.25 + repeated * (0.75 / _REPEATED_SHARE), 1.0)


def clean(
    snapshot: Snapshot,
    scored: Scored,
    query: list[str],
    wanted: Callable[[str], bool],
    size: int,
    translating: bool,
) -> list[Entry]:
    """The `size` best terms that are fit to show beside a query with these keys, in order of score.

    A translation may be a verb or an adjective, and a phrase around it is seldom a better one.
    """
    terms, scores, shared, free, counts = scored
    whole = (stands_free(counts) & (free >= _FREE_SHARE * shared)) | translating
    merits = scores if translating else scores * _confidence(shared, counts)
    places = ((scores > 1e-9) & (whole | (counts[:, FREE] == 0))).nonzero()[0]
    chosen = _Choice(snapshot, size, translating)
    asked = "\n".join(query)
    names: list[Entry] = []
    # A stretch is read to its end even once the list is full, since a fuller form may still come.
    for stretch in ranked(snapshot, terms.take(places), merits.take(places), 4 * size, places):
        for _, key, place in stretch:
            if not whole.item(place):
                if ("の" in key or " and " in key) and key not in asked and wanted(key):
                    names.append(Entry(-scores.item(place), key, shared.item(place)))
            elif chosen.may_take(key) and not (key in asked and is_piece(key, asked)):
                entry = Entry(-scores.item(place), key, shared.item(place))
                (chosen.offer if wanted(key) else chosen.withhold)(entry)
        for name in names:
            chosen.complete(name)
        if len(chosen.kept) >= size:
            break
    return sorted(chosen.kept.values())


class _Choice:
    """A list in the making. Terms are offered best first."""

    def __init__(self, snapshot: Snapshot, size: int, translating: bool) -> None:
        self._snapshot, self._size, self._translating = snapshot, size, translating
        self._same_share = 1.0 if translating else _SAME_THING_SHARE
        self.kept: dict[str, Entry] = {}
        self._withheld: list[str] = []

    def may_take(self, key: str) -> bool:
        return len(self.kept) < self._size or any(map(key.__contains__, self.kept))

    def offer(self, entry: Entry) -> None:
        """Take a new thing, or the fuller form of one that is there: 豊臣秀吉 in place of 秀吉."""
        key, kept = entry.key, self.kept
        same = []
        for piece in filter(key.__contains__, kept):
            if is_piece(piece, key):
                if entry.shared >= self._same_share * kept[piece].shared:
                    same.append(piece)
                elif len(piece) > 1:  # one character is part of many different things: 茶, 茶道具
                    return
        others = [other for other in kept if other not in same] if same else list(kept)
        if (
            len(others) < self._size
            and not _repeats(key, others + self._withheld)
            and is_name(self._snapshot, key, self._translating)
        ):
            for piece in same:
                del kept[piece]
            kept[key] = entry

    def withhold(self, entry: Entry) -> None:
        """A term that must not be shown must not come up in pieces either."""
        self._withheld.append(entry.key)
        for piece, other in list(self.kept.items()):
            if is_piece(piece, entry.key) and entry.shared >= self._same_share * other.shared:
                del self.kept[piece]

    def complete(self, name: Entry) -> None:
        """応仁の乱 in place of 応仁. Most phrases with の or "and" are no terms, and show only thus."""
        first, *rest = _LINK.split(name.key, 1)
        parts = [self.kept[part] for part in {first, *rest} if part in self.kept]
        # Two names that often go together are still two, and the noun after の is too common to decide.
        deciding = [part for part in parts if part.key == first or (name.key.isascii() and " " in part.key)]
        if any(name.shared >= max(self._same_share * part.shared, 2) for part in deciding):
            for part in parts:
                del self.kept[part.key]
            self.kept[name.key] = name


def _repeats(key: str, others: list[str]) -> bool:
    """Whether a term is a piece of one of the others, or one of them abbreviated or spelt out."""
    if _CODE.fullmatch(key) and any(map(_CODE.fullmatch, others)):
        return True
    name = key.removesuffix("氏") if len(key) > 2 else key
    first = key[0]
    for other in others:
        if name in other:
            if is_piece(name, other):
                return True
        elif other[0] == first and (_abbreviates(key, other) or _abbreviates(other, key)):
            return True
    return False


def _abbreviates(short: str, long: str) -> bool:
    """厚労省 for 厚生労働省, or IMF for International Monetary Fund."""
    if len(short) < 2 or len(long) < max(len(short) + 1, 4):
        return False
    if short.isascii():
        return short == "".join([word[0] for word in long.split() if word != "of"])
    rest = iter(long)
    return len(long) <= 3 * len(short) and short not in long and all(character in rest for character in short)
