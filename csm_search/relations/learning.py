"""Synonyms that the documents show. Each kind has a wide search for candidates, and a strict test of a pair.

No test looks only at how related two terms are: so are antonyms, siblings, and a player and his club.
"""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from csm_search.relations.patterns import pattern
from csm_search.store import lookalikes, vocabulary
from csm_search.store.cache import remembered
from csm_search.store.snapshot import Snapshot
from csm_search.store.statements import Stated, stated
from csm_search.text import sounds
from csm_search.text.brackets import NAMES
from csm_search.text.clipping import clippings
from csm_search.text.identity import abbreviates, term_key, term_words
from csm_search.text.japanese import HAS_LETTER, HIRAGANA, KATAKANA_WORD
from csm_search.text.readings import entry, readings
from csm_search.text.tags import STOP_WORDS

Kind = Literal["owner", "abbreviation", "bracket", "loanword", "spelling"]

MIN_DOCUMENTS = 2
"""That hold each of two terms, unless a bracket joins them."""
_LONGEST_CLIPPING = 5
_LONGEST_WORD = 24
_ACRONYM = re.compile("[A-Z]{2,7}")
# Terms meet often if both are in this share of the rarer one's documents, so many times more than by chance.
_SHARE, _LIFT = 0.2, 5


class Link(NamedTuple):
    kind: Kind
    documents: int
    evidence: str


def candidates(snapshot: Snapshot, key: str) -> set[str]:
    """The keys that `link` may join to this one."""
    found = one_way_candidates(snapshot, key)
    if len(key) > _LONGEST_WORD or snapshot.holding([key])[0] < MIN_DOCUMENTS:
        return found
    if key.isascii():
        return found | lookalikes.respelt(snapshot, key, sounds.to_katakana())
    if len(key) == 1:
        return found.union(readings(key)[:1])
    if len(key) <= _LONGEST_CLIPPING or _source(key):
        # The last letter of スマホ is not in スマートフォン. Only a loanword is clipped to its own start.
        is_katakana = bool(KATAKANA_WORD.fullmatch(key))
        longer = re.compile(".*?".join(map(re.escape, key[: max(len(key) - is_katakana, 2)])))
        terms = vocabulary.starting_with(snapshot.txn, key[0])
        keys = [other for other in filter(longer.match, terms) if is_katakana or key not in other]
        held = snapshot.counts(np.array([terms[other] for other in keys], np.intp)).holders.tolist()
        found.update(other for other, count in zip(keys, held, strict=True) if count >= MIN_DOCUMENTS)
    return found - {key}


def one_way_candidates(snapshot: Snapshot, key: str) -> set[str]:
    """Those that are quick to find. Of any two synonyms, at least one has the other among them."""
    found: set[str] = set()
    if not key.isascii() and len(key) <= _LONGEST_WORD:
        found |= clippings(key)
        if KATAKANA_WORD.fullmatch(key):
            found |= lookalikes.respelt(snapshot, key, sounds.to_latin())
            found |= lookalikes.respelt(snapshot, key, sounds.kana_variants())
            if known := entry(key):
                found |= {known.lemma, *(key[:end] for end in range(2, len(key)))}
    held = {other for other in found - {key} if vocabulary.number_of(snapshot.txn, other) is not None}
    return held.union(_beside(snapshot, key))


def likely(snapshot: Snapshot, key: str, others: Sequence[str]) -> list[str]:
    """Those that `link` may join to a key: they share a bracket or a first letter, or one is katakana."""
    beside, is_katakana = _beside(snapshot, key) if others else {}, KATAKANA_WORD.fullmatch
    if is_katakana(key):
        return list(others)
    return [other for other in others if other[0] == key[0] or other in beside or is_katakana(other)]


def link(snapshot: Snapshot, key: str, other: str) -> Link | None:
    """Why two terms are synonyms, if they are. The order of the two does not matter."""
    short, long = sorted((key, other), key=lambda term: (len(term), term))
    if other in _beside(snapshot, key) and (found := _in_brackets(snapshot, short, long)):
        return found
    if len(long) > _LONGEST_WORD or key == other or (key.isascii() and other.isascii()):
        return None
    if key.isascii() or other.isascii():
        found = _borrowed(snapshot, *sorted((key, other)))
    else:
        found = _respelt(snapshot, short, long) or _clipped(snapshot, short, long)
    # A word that is mostly in hiragana has the key of whichever word is written so in katakana.
    if found and any(HIRAGANA.fullmatch(snapshot.label(term)) for term in (key, other)):
        return None
    return found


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
        is_rare_sense = 10 * documents < max(rivals[0])
        return (
            None if is_rare_sense or _is_word(snapshot, brief) else Link("abbreviation", documents, evidence)
        )
    if abbreviates(brief, full):
        return Link("abbreviation", documents, evidence)
    latin, japanese = sorted((short, long))
    if len(latin) > 2 and sounds.can_be_written(japanese, latin, sounds.to_latin()):
        return Link("loanword", documents, evidence)
    acronym = next((text for text in (brief, full) if _ACRONYM.fullmatch(text)), "")
    if not (short in long or acronym) or (acronym and _is_word(snapshot, acronym)):
        return None
    if acronym and latin == "".join(word[0] for word in _source_words(japanese)):
        return Link("abbreviation", documents, evidence)
    # Letters prove nothing here. A programme is followed by its channel too, but so are many programmes.
    rarer, commoner = sorted(snapshot.holding([short, long]))
    is_usual = all(2 * documents > sum(counts) for counts in rivals)
    if documents >= MIN_DOCUMENTS and is_usual and documents >= max(_SHARE * rarer, _SHARE**2 * commoner):
        return Link("bracket", documents, evidence)
    return None


def _is_word(snapshot: Snapshot, short: str) -> bool:
    """CAT has the key of cat, and a search engine takes WHO for who."""
    key = term_key(short)
    if snapshot.term(key) is None:
        return all(word.tag in STOP_WORDS for word in term_words(short))
    return snapshot.label(key).islower() and not short.islower()


def _source_words(katakana: str) -> list[str]:
    """The foreign words that it comes from, if the dictionary knows them all."""
    whole = entry(katakana)
    entries = [whole] if whole else [entry(word.surface) for word in term_words(katakana)]
    sources = [known.source if known else "" for known in entries]
    return re.findall(r"\w+", " ".join(sources).lower()) if all(sources) else []


def _source(katakana: str) -> str:
    return term_key(" ".join(_source_words(katakana)))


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
    """嘘 and ウソ, チョコ and チョコレート, or ヴァイオリン and バイオリン."""
    if not KATAKANA_WORD.fullmatch(long) or (len(short) > 1 and short[0] != long[0] and len(short) < 5):
        return None
    if len(short) == 1:
        is_read_so = (known := entry(long)) and known.lemma == short and [long] == readings(short)[:1]
        shared = _meet_often(snapshot, short, long, _SHARE**2) if is_read_so else 0
        return Link("spelling", shared, f"{short} is read {long}, and they meet") if shared else None
    if long.startswith(short) and entry(short) and entry(long):
        is_clipped = len(long) - len(short) > 1 and (source := _source(short)) and source == _source(long)
        shared = _meet_often(snapshot, short, long, _SHARE / 2) if is_clipped else 0
        return Link("abbreviation", shared, f"both come from {source}, and they meet") if shared else None
    # The dictionary gives one key to the spellings that it knows. Its other words differ: フォーム, ホーム.
    if len(short) < 5 or all(entry(word.surface) for word in (*term_words(short), *term_words(long))):
        return None
    if not sounds.can_be_written(short, long, sounds.kana_variants()):
        return None
    documents = min(snapshot.holding([short, long]))
    return Link("spelling", documents, "they sound alike") if documents >= MIN_DOCUMENTS else None


def _clipped(snapshot: Snapshot, short: str, long: str) -> Link | None:
    if short[0] != long[0] or len(short) > _LONGEST_CLIPPING or short not in clippings(long):
        return None
    shared = _meet_often(snapshot, short, long)
    # Any few kanji may make a word of their own: 会場 is no 会見場, and 岩城 no 岩出山城.
    is_usual_cut = len(term_words(long)) == len(short) == 2
    least = MIN_DOCUMENTS if KATAKANA_WORD.search(short) else 3 if is_usual_cut else 6
    if len(long) < 4 or shared < least:
        return None
    counts = snapshot.counts(np.array([snapshot.term(short), snapshot.term(long)], np.intp))
    # A far commoner word has other meanings: 上映 is seldom 上海国際映画祭.
    if (3 * counts.free < counts.documents).any() or shared < _SHARE**2 * counts.documents[0]:
        return None
    return Link("abbreviation", shared, "it keeps the start of each word, and they often meet")


def _meet_often(snapshot: Snapshot, key: str, other: str, share: float = _SHARE) -> int:
    """How many documents hold both, or 0 if that is few."""
    if min(snapshot.holding([key, other])) < MIN_DOCUMENTS:
        return 0
    both, *each = (len(pattern(snapshot, keys).documents) for keys in ([key, other], [key], [other]))
    is_often = both >= share * min(each) and both * snapshot.sizes.documents >= _LIFT * each[0] * each[1]
    return both if is_often and both >= MIN_DOCUMENTS else 0
