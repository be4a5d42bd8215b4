"""Synonyms that the documents show. Each kind has a wide search for candidates, and a strict test of a pair.

No test looks only at how related two terms are: so are antonyms, siblings, and a player and his club.
"""

import re
from collections.abc import Iterable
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

SynonymKind = Literal["owner", "abbreviation", "bracket", "loanword", "spelling"]

MIN_DOCUMENTS = 2
"""Each of two synonyms must be in so many documents, unless a bracket joins them."""
_LONGEST_CLIPPING = 5
_LONGEST_WORD = 24
_ACRONYM = re.compile("[A-Z]{2,7}")
# Two terms co-occur often if they share this fraction of the rarer one's documents, and `_LIFT` times as
# many as chance would give.
_SHARE, _LIFT = 0.2, 5


class Link(NamedTuple):
    kind: SynonymKind
    documents: int
    evidence: str


def candidates(snapshot: Snapshot, key: str) -> set[str]:
    """Every key that may be a synonym of this one, for `links` to test."""
    found = one_way_candidates(snapshot, key)
    if len(key) > _LONGEST_WORD or snapshot.holding([key])[0] < MIN_DOCUMENTS:
        return found
    if key.isascii():
        return found | lookalikes.respelt(snapshot, key, sounds.to_katakana())
    if len(key) == 1:
        return found.union(readings(key)[:1])
    if len(key) <= _LONGEST_CLIPPING or _source_key(key):
        # Find the longer terms that this may be a clipping of: those with its letters in order.
        # The last letter of スマホ is not in スマートフォン. Only a loanword is clipped to its own start.
        is_katakana = bool(KATAKANA_WORD.fullmatch(key))
        longer = re.compile(".*?".join(map(re.escape, key[: max(len(key) - is_katakana, 2)])))
        terms = vocabulary.starting_with(snapshot.txn, key[0])
        keys = [other for other in filter(longer.match, terms) if is_katakana or key not in other]
        counted = snapshot.counts(np.array([terms[other] for other in keys], np.intp)).holders.tolist()
        found.update(other for other, count in zip(keys, counted, strict=True) if count >= MIN_DOCUMENTS)
    return found - {key}


def one_way_candidates(snapshot: Snapshot, key: str) -> set[str]:
    """The candidates that are quick to find. Of two synonyms, at least one finds the other this way."""
    found: set[str] = set()
    if not key.isascii() and len(key) <= _LONGEST_WORD:
        found |= clippings(key)
        if KATAKANA_WORD.fullmatch(key):
            found |= lookalikes.respelt(snapshot, key, sounds.to_latin())
            found |= lookalikes.respelt(snapshot, key, sounds.kana_variants())
            if known := entry(key):
                found |= {known.lemma, *(key[:end] for end in range(2, len(key)))}
    counted = {other for other in found - {key} if vocabulary.number_of(snapshot.txn, other) is not None}
    return counted.union(_bracket_partners(snapshot, key))


def links(snapshot: Snapshot, key: str, others: Iterable[str]) -> dict[str, Link]:
    """Those of `others` that are synonyms of a key, each with the evidence. The relation is symmetric."""
    bracketed, is_katakana = _bracket_partners(snapshot, key), KATAKANA_WORD.fullmatch(key)
    found = {}
    for other in others:
        link = _in_brackets(snapshot, *_shorter_first(key, other)) if other in bracketed else None
        # A clipping keeps the first letter, and one of a loanword or respelt pair is in katakana.
        if not link and (is_katakana or other[0] == key[:1] or KATAKANA_WORD.fullmatch(other)):
            link = _by_form(snapshot, key, other)
        if link:
            found[other] = link
    return found


def _shorter_first(key: str, other: str) -> tuple[str, str]:
    return (key, other) if (len(key), key) < (len(other), other) else (other, key)


def _by_form(snapshot: Snapshot, key: str, other: str) -> Link | None:
    short, long = _shorter_first(key, other)
    if len(long) > _LONGEST_WORD or key == other or (key.isascii() and other.isascii()):
        return None
    if key.isascii() or other.isascii():
        link = _as_loanword(snapshot, *sorted((key, other)))
    else:
        link = _as_respelling(snapshot, short, long) or _as_clipping(snapshot, short, long)
    # A word in hiragana has a key in katakana, so it may only look like the other term's partner.
    if link and any(HIRAGANA.fullmatch(snapshot.label(term)) for term in (key, other)):
        return None
    return link


@remembered(20_000)
def _bracket_partners(snapshot: Snapshot, key: str) -> dict[str, Stated]:
    """The terms that some bracket pairs with this one, by key."""
    return {statement.second: statement for statement in stated(snapshot, NAMES, key)}


def spelling(snapshot: Snapshot, key: str) -> str:
    """A key's label. A name given in a bracket may be no term, and is then spelt as it is there."""
    if snapshot.term(key) is not None:
        return snapshot.label(key)
    partner = min(_bracket_partners(snapshot, key).values(), key=lambda each: -each.documents).second
    return snapshot.label(_bracket_partners(snapshot, partner)[key].key)


def _in_brackets(snapshot: Snapshot, short: str, long: str) -> Link | None:
    of_short, of_long = _bracket_partners(snapshot, short), _bracket_partners(snapshot, long)
    if long not in of_short or short not in of_long:  # a spelling was too long to index
        return None
    documents = of_short[long].documents
    brief, full = snapshot.label(of_long[short].key), snapshot.label(of_short[long].key)
    evidence = f"{full} ({brief})"
    short_uses, long_uses = ([each.documents for each in side.values()] for side in (of_short, of_long))
    if not HAS_LETTER.search(short + long):
        is_ambiguous = 10 * documents < max(short_uses) or _is_ordinary_word(snapshot, brief)
        return None if is_ambiguous else Link("abbreviation", documents, evidence)
    if abbreviates(brief, full):
        return Link("abbreviation", documents, evidence)
    latin, japanese = sorted((short, long))
    if len(latin) > 2 and sounds.can_be_written(japanese, latin, sounds.to_latin()):
        return Link("loanword", documents, evidence)
    acronym = next((text for text in (brief, full) if _ACRONYM.fullmatch(text)), "")
    if not (short in long or acronym) or (acronym and _is_ordinary_word(snapshot, acronym)):
        return None
    if acronym and latin == "".join(word[0] for word in _source_words(japanese)):
        return Link("abbreviation", documents, evidence)
    # The letters prove nothing here, so each term must be the other's usual partner. That rules out
    # 大河ドラマ(NHK), since NHK follows many programmes.
    rarer, commoner = sorted(snapshot.holding([short, long]))
    is_usual = 2 * documents > max(sum(short_uses), sum(long_uses))
    if documents >= MIN_DOCUMENTS and is_usual and documents >= max(_SHARE * rarer, _SHARE**2 * commoner):
        return Link("bracket", documents, evidence)
    return None


def _is_ordinary_word(snapshot: Snapshot, short: str) -> bool:
    """Whether an acronym would be confused with a word: CAT has the key of cat, and WHO is a stop word."""
    key = term_key(short)
    if snapshot.term(key) is None:
        return all(word.tag in STOP_WORDS for word in term_words(short))
    return snapshot.label(key).islower() and not short.islower()


def _source_words(katakana: str) -> list[str]:
    """The foreign words that a loanword comes from, if the dictionary knows them all."""
    whole = entry(katakana)
    entries = [whole] if whole else [entry(word.surface) for word in term_words(katakana)]
    sources = [known.source if known else "" for known in entries]
    return re.findall(r"\w+", " ".join(sources).lower()) if all(sources) else []


def _source_key(katakana: str) -> str:
    return term_key(" ".join(_source_words(katakana)))


def _as_loanword(snapshot: Snapshot, latin: str, katakana: str) -> Link | None:
    if len(latin) < 3 or not KATAKANA_WORD.fullmatch(katakana):
        return None
    if not sounds.can_be_written(katakana, latin, sounds.to_latin()):
        return None
    if (documents := min(snapshot.holding([latin, katakana]))) < MIN_DOCUMENTS:
        return None
    if (source := _source_key(katakana)) == latin:
        return Link("loanword", documents, f"the dictionary derives {katakana} from {latin}")
    is_possible = len(latin) > 3 and not (source and entry(katakana))  # or it is known to come from another
    shared = _shared_if_often(snapshot, latin, katakana) if is_possible else 0
    return Link("loanword", shared, "they sound alike, and often meet") if shared else None


def _as_respelling(snapshot: Snapshot, short: str, long: str) -> Link | None:
    """嘘 and ウソ, チョコ and チョコレート, or ヴァイオリン and バイオリン."""
    if not KATAKANA_WORD.fullmatch(long) or (len(short) > 1 and short[0] != long[0] and len(short) < 5):
        return None
    if len(short) == 1:
        is_read_so = (known := entry(long)) and known.lemma == short and [long] == readings(short)[:1]
        shared = _shared_if_often(snapshot, short, long, _SHARE**2) if is_read_so else 0
        return Link("spelling", shared, f"{short} is read {long}, and they meet") if shared else None
    if long.startswith(short) and entry(short) and entry(long):
        source = _source_key(short)
        is_clipped = len(long) - len(short) > 1 and source and source == _source_key(long)
        shared = _shared_if_often(snapshot, short, long, _SHARE / 2) if is_clipped else 0
        return Link("abbreviation", shared, f"both come from {source}, and they meet") if shared else None
    # The dictionary gives one key to the spellings that it knows. Its other words differ: フォーム, ホーム.
    if len(short) < 5 or all(entry(word.surface) for word in (*term_words(short), *term_words(long))):
        return None
    if not sounds.can_be_written(short, long, sounds.kana_variants()):
        return None
    documents = min(snapshot.holding([short, long]))
    return Link("spelling", documents, "they sound alike") if documents >= MIN_DOCUMENTS else None


def _as_clipping(snapshot: Snapshot, short: str, long: str) -> Link | None:
    if short[0] != long[0] or len(short) > _LONGEST_CLIPPING or short not in clippings(long):
        return None
    shared = _shared_if_often(snapshot, short, long)
    # Any few kanji may make a word of their own: 会場 is no 会見場, and 岩城 no 岩出山城.
    is_usual_cut = len(term_words(long)) == len(short) == 2
    least = MIN_DOCUMENTS if KATAKANA_WORD.search(short) else 3 if is_usual_cut else 6
    if len(long) < 4 or shared < least:
        return None
    counts = snapshot.counts_of([short, long])
    # A far commoner word has other meanings: 上映 is seldom 上海国際映画祭.
    if (3 * counts.free < counts.documents).any() or shared < _SHARE**2 * counts.documents[0]:
        return None
    return Link("abbreviation", shared, "it keeps the start of each word, and they often meet")


def _shared_if_often(snapshot: Snapshot, key: str, other: str, share: float = _SHARE) -> int:
    """How many documents hold both terms, or 0 unless they co-occur often."""
    if min(snapshot.holding([key, other])) < MIN_DOCUMENTS:
        return 0
    both, *each = (len(pattern(snapshot, keys).documents) for keys in ([key, other], [key], [other]))
    is_often = both >= share * min(each) and both * snapshot.sizes.documents >= _LIFT * each[0] * each[1]
    return both if is_often and both >= MIN_DOCUMENTS else 0
