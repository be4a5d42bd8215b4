"""From ranked candidates to a list: no piece of the query, nothing blocked, no two for one thing."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from csm_search.relations.query import Query
from csm_search.relations.synonyms import has_synonym
from csm_search.store.snapshot import Snapshot
from csm_search.text.identity import abbreviates, is_piece, stems_of, term_words
from csm_search.text.japanese import HIRAGANA, LETTER, is_common_noun
from csm_search.text.tags import tags
from csm_search.text.words import STEM

# A term is a short form of a longer one that is in this share of the documents where it meets the query.
SAME_THING_SHARE = 0.6
_AROUND_QUERY = 3
_COMPARED = 200  # in a longer list, a term is compared with the first so many
_COMMON_SHARE, _COMMON_DOCUMENTS = 0.05, 30
_JAPANESE = re.compile(f"{LETTER}+")
_MODIFIERS = tags("ADJECTIVE ADJECTIVE_OR_NOUN PARTICIPLE ING")


class Candidate(NamedTuple):
    key: str
    place: int
    """In the arrays that it was ranked by."""
    shared: int
    is_whole: bool
    """If not, it shows only as the full form of another: 応仁の乱 for 応仁."""
    is_subject: bool
    """Whether some title names it, or documents repeat it."""
    confidence: float


class Chosen(NamedTuple):
    label: str
    candidate: Candidate
    ranked_as: Candidate
    """The short form whose place it took, or itself."""


def is_showable(snapshot: Snapshot, key: str) -> bool:
    """A lone letter or kana names nothing. Hiragana that the dictionary knows as no noun are a reading."""
    label = snapshot.label(key) if "ァ" <= key[0] <= "ヶ" else ""
    is_reading = bool(HIRAGANA.fullmatch(label)) and not is_common_noun(label)
    is_bit = (len(key) == 1 and key < "\u3400") or key.endswith("_")  # the end of __proto__
    return not (is_reading or is_bit) or key in snapshot.listed().keys


def choose(
    snapshot: Snapshot,
    query: Query,
    stretches: Iterable[Sequence[Candidate]],
    wanted: Callable[[str], bool],
    min_confidence: float,
    same_share: float = SAME_THING_SHARE,
) -> Iterator[Chosen]:
    """`stretches` is the ranking in parts. A fuller form is looked for within a term's own part."""
    chosen: list[Chosen] = []
    withheld: list[Chosen] = []
    for stretch in stretches:
        for candidate in stretch:
            if candidate.confidence < min_confidence or not candidate.is_whole:
                continue
            if _is_inside(candidate.key, query.key, query.text):
                continue
            full = _fullest(snapshot, candidate, stretch, same_share)
            term = Chosen(snapshot.label(full.key), full, candidate)
            if not (wanted(full.key) and wanted(candidate.key)):
                withheld.append(term)  # so that it does not come up in pieces either
            elif (
                is_showable(snapshot, full.key)
                and not _is_chance_phrase(term)
                and _adds_to_query(snapshot, term, query, chosen)
                and not any(_is_piece(term, other) for other in withheld)
                and not any(_is_same_thing(term, other) for other in chosen[:_COMPARED])
                and not has_synonym(snapshot, full.key, [other.candidate.key for other in chosen[:_COMPARED]])
            ):
                chosen.append(term)
                yield term


def _fullest(snapshot: Snapshot, short: Candidate, others: Sequence[Candidate], share: float) -> Candidate:
    """豊臣秀吉 for 秀吉."""
    key, least = short.key, share * short.shared
    for other in others:
        if key in other.key and other.shared >= least and other is not short:
            # A name with の needs two documents, and the noun after の is mostly too common to decide.
            may_stand = other.is_whole or (other.shared > 1 and (other.key.startswith(key) or len(key) == 1))
            if may_stand and _is_inside(key, other.key, snapshot.label(other.key)):
                return _fullest(snapshot, other, others, share) if other.is_whole else other
    return short


def _is_chance_phrase(term: Chosen) -> bool:
    """ "Higher education" is a term, but "valuable information" is only an adjective that met a noun."""
    if term.candidate.is_subject or " " not in term.label:
        return False
    return term_words(term.label)[0].opening_tag in _MODIFIERS


def _adds_to_query(snapshot: Snapshot, term: Chosen, query: Query, chosen: list[Chosen]) -> bool:
    """A phrase around the query always occurs with it. A few are welcome, but not FETCH command for FETCH."""
    if term.candidate.key[0] == query.key[:1] and _are_inflections(term.label, query.text):
        return False
    if not _is_inside(query.key, term.candidate.key, term.label):
        return True
    added = [word for word in term_words(term.label) if word.key and not is_piece(word.key, query.text)]
    held = snapshot.holding([STEM + word.stem if word.latin else word.key for word in added])
    if min(held, default=0) >= max(_COMMON_SHARE * snapshot.sizes.documents, _COMMON_DOCUMENTS):
        return False
    return sum(query.key in other.candidate.key for other in chosen) < max(_AROUND_QUERY, len(chosen) // 3)


def _are_inflections(one: str, other: str) -> bool:
    """Scan and scanning."""
    return one.isascii() and stems_of(one) == stems_of(other)


def _is_piece(short: Chosen, long: Chosen) -> bool:
    return _is_inside(short.candidate.key, long.candidate.key, long.label)


def _is_inside(key: str, other: str, spelling: str) -> bool:
    """`is_piece`, given the other's key as well. Japanese may be cut anywhere, which spares reading it."""
    return key in other and (bool(_JAPANESE.fullmatch(key)) or is_piece(key, spelling))


def _is_same_thing(new: Chosen, old: Chosen) -> bool:
    key, other = new.candidate.key, old.candidate.key
    # One character is part of many different things: 茶, 茶道具.
    if (key in other or (len(other) > 1 and other in key)) and (_is_piece(new, old) or _is_piece(old, new)):
        return True
    return key[0] == other[0] and (
        _are_inflections(new.label, old.label)
        or abbreviates(new.label, old.label)
        or abbreviates(old.label, new.label)
    )
