"""Synonyms that the documents show. Each kind has a wide search for candidates, and a strict test of a pair.

No test looks only at how related two terms are: so are antonyms, siblings, and a player and his club.
"""

import re
from typing import Literal, NamedTuple

import numpy as np

from csm_search.relations.query import pattern
from csm_search.store import lookalikes, vocabulary
from csm_search.store.cache import remembered
from csm_search.store.snapshot import Snapshot
from csm_search.store.statements import Stated, stated
from csm_search.text import sounds
from csm_search.text.brackets import NAMES
from csm_search.text.clipping import clippings
from csm_search.text.identity import abbreviates, term_key, term_words
from csm_search.text.japanese import HAS_LETTER
from csm_search.text.readings import KATAKANA_WORD, entry

Kind = Literal["owner", "abbreviation", "bracket", "loanword", "spelling"]

MIN_DOCUMENTS = 2
"""That hold each of two terms, unless a bracket joins them."""
_LONGEST_CLIPPING = 5
_LONGEST_WORD = 24
# Terms meet often if both are in this share of the rarer one's documents, so many times more than by chance.
_SHARE, _LIFT = 0.2, 5


class Link(NamedTuple):
    kind: Kind
    documents: int
    evidence: str


def candidates(snapshot: Snapshot, key: str) -> set[str]:
    """The keys that `link` may join to this one."""
    found = set(_beside(snapshot, key))
    if len(key) > _LONGEST_WORD or snapshot.holding([key])[0] < MIN_DOCUMENTS:
        return found
    if key.isascii():
        return found | lookalikes.respelt(snapshot, key, sounds.to_katakana())
    if KATAKANA_WORD.fullmatch(key):
        found |= lookalikes.respelt(snapshot, key, sounds.to_latin())
        found |= lookalikes.respelt(snapshot, key, sounds.kana_variants())
        found |= {key[:end] for end in range(2, len(key))}
    found |= clippings(key)
    if len(key) <= _LONGEST_CLIPPING or _source(key):
        # The last letter of スマホ is not in スマートフォン.
        longer = re.compile(".*?".join(map(re.escape, key[: max(len(key) - 1, 2)])))
        terms = vocabulary.starting_with(snapshot.txn, key[: 2 if KATAKANA_WORD.match(key) else 1])
        keys = list(filter(longer.match, terms))
        held = snapshot.counts(np.array([terms[other] for other in keys], np.intp)).holders.tolist()
        found.update(other for other, count in zip(keys, held, strict=True) if count >= MIN_DOCUMENTS)
    return found - {key}


def link(snapshot: Snapshot, key: str, other: str) -> Link | None:
    """Why two terms are synonyms, if they are. The order of the two does not matter."""
    short, long = sorted((key, other), key=lambda term: (len(term), term))
    if other in _beside(snapshot, key) and (found := _in_brackets(snapshot, short, long)):
        return found
    if key.isascii() != other.isascii():
        return _borrowed(snapshot, *sorted((key, other)))
    if key.isascii() or key == other:
        return None
    return _respelt(snapshot, short, long) or _clipped(snapshot, short, long)


@remembered(20_000)
def _beside(snapshot: Snapshot, key: str) -> dict[str, Stated]:
    return {statement.second: statement for statement in stated(snapshot, NAMES, key)}


def spelling(snapshot: Snapshot, key: str) -> str:
    """A name that a bracket gives need not be a term of the index."""
    if snapshot.term(key) is not None:
        return snapshot.label(key)
    partner = min(_beside(snapshot, key).values(), key=lambda statement: -statement.documents).second
    return snapshot.label(_beside(snapshot, partner)[key].key)


def _in_brackets(snapshot: Snapshot, short: str, long: str) -> Link | None:
    documents = _beside(snapshot, short)[long].documents
    brief, full = (snapshot.label(_beside(snapshot, a)[b].key) for a, b in ((long, short), (short, long)))
    evidence = f"{full} ({brief})"
    rivals = [[statement.documents for statement in _beside(snapshot, key).values()] for key in (short, long)]
    if not HAS_LETTER.search(short + long):
        # CAT has the key of cat, so the corpus must mostly use the capitals.
        is_word = snapshot.term(short) is None or snapshot.label(short).islower()
        return (
            None if is_word or 3 * documents < max(rivals[0]) else Link("abbreviation", documents, evidence)
        )
    if abbreviates(brief, full):
        return Link("abbreviation", documents, evidence)
    latin, japanese = sorted((short, long))
    if len(latin) > 2 and sounds.can_be_written(japanese, latin, sounds.to_latin()):
        return Link("loanword", documents, evidence)
    # Letters prove nothing here. A programme is followed by its channel too, but so are many programmes.
    rarer, commoner = sorted(snapshot.holding([short, long]))
    is_usual = all(2 * documents > sum(counts) for counts in rivals)
    if documents >= MIN_DOCUMENTS and is_usual and documents >= max(_SHARE * rarer, _SHARE**2 * commoner):
        return Link("bracket", documents, evidence)
    return None


def _source(katakana: str) -> str:
    """The key of the foreign words that it comes from, if the dictionary knows them all."""
    whole = entry(katakana)
    entries = [whole] if whole else [entry(word.surface) for word in term_words(katakana)]
    sources = [known.source if known else "" for known in entries]
    return term_key(" ".join(sources)) if all(sources) else ""


def _borrowed(snapshot: Snapshot, latin: str, katakana: str) -> Link | None:
    if len(latin) < 3 or not KATAKANA_WORD.fullmatch(katakana):
        return None
    if not sounds.can_be_written(katakana, latin, sounds.to_latin()):
        return None
    if (documents := min(snapshot.holding([latin, katakana]))) < MIN_DOCUMENTS:
        return None
    if (source := _source(katakana)) == latin:
        return Link("loanword", documents, f"the dictionary derives {katakana} from {latin}")
    if (
        len(latin) > 3
        and (shared := _meet_often(snapshot, latin, katakana))
        and not (source and entry(katakana))
    ):
        return Link("loanword", shared, "they sound alike, and often meet")
    return None


def _respelt(snapshot: Snapshot, short: str, long: str) -> Link | None:
    """チョコ and チョコレート, or ヴァイオリン and バイオリン."""
    if not (KATAKANA_WORD.fullmatch(short) and KATAKANA_WORD.fullmatch(long)):
        return None
    if long.startswith(short) and entry(short) and entry(long) and (source := _source(short)):
        found = source == _source(long) and Link(
            "abbreviation", 0, f"the dictionary derives both from {source}"
        )
    else:
        is_alike = len(short) >= 5 and sounds.can_be_written(short, long, sounds.kana_variants())
        found = is_alike and not (entry(short) and entry(long)) and Link("spelling", 0, "they sound alike")
    if found and (documents := min(snapshot.holding([short, long]))) >= MIN_DOCUMENTS:
        return found._replace(documents=documents)
    return None


def _clipped(snapshot: Snapshot, short: str, long: str) -> Link | None:
    if short[0] != long[0] or len(short) > _LONGEST_CLIPPING or len(long) > _LONGEST_WORD:
        return None
    if short not in clippings(long) or not (shared := _meet_often(snapshot, short, long)):
        return None
    counts = snapshot.counts(np.array([snapshot.term(short), snapshot.term(long)], np.intp))
    if (3 * counts.free < counts.documents).any():
        return None
    return Link("abbreviation", shared, "it keeps the start of each word, and they often meet")


def _meet_often(snapshot: Snapshot, key: str, other: str) -> int:
    """How many documents hold both, or 0 if that is few."""
    if min(snapshot.holding([key, other])) < MIN_DOCUMENTS:
        return 0
    both, *each = (len(pattern(snapshot, keys).documents) for keys in ([key, other], [key], [other]))
    is_often = both >= _SHARE * min(each) and both * snapshot.sizes.documents >= _LIFT * each[0] * each[1]
    return both if is_often and both >= MIN_DOCUMENTS else 0
