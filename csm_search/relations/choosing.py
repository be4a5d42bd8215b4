"""From ranked candidates to a list: no piece of the query, nothing blocked, no two for one thing."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from csm_search.relations.query import Query
from csm_search.relations.synonyms import has_synonym
from csm_search.store.snapshot import Snapshot
from csm_search.text.identity import abbreviates, is_piece, stems_of, term_words
from csm_search.text.japanese import HIRAGANA, LETTER, is_common_noun
from csm_search.text.lexicon import lexicon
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
    is_bit = (len(key) == 1 and key < "\u3400") or (key[-1] == "_" != key[0])  # the end of _emphasis_
    return not (is_reading or is_bit) or key in snapshot.listed().keys


def choose(
    snapshot: Snapshot,
    query: Query,
    stretches: Iterable[tuple[Sequence[Candidate], int]],
    wanted: Callable[[str], bool],
    min_confidence: float,
    same_share: float = SAME_THING_SHARE,
) -> Iterator[Chosen]:
    """`stretches` is the ranking in parts, each with how many of its first terms to consider.

    A fuller form is looked for within all of a term's own part.
    """
    chosen: list[Chosen] = []
    withheld: list[Chosen] = []
    for stretch, size in stretches:
        for candidate in stretch[:size]:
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
            label = snapshot.label(other.key)
            if _is_inside(key, other.key, label) and (other.is_whole or _is_linked_name(short, other, label)):
                return _fullest(snapshot, other, others, share) if other.is_whole else other
    return short


def _is_linked_name(short: Candidate, long: Candidate, label: str) -> bool:
    """応仁の乱. It needs two documents, and the noun after の is mostly too common to decide."""
    decides = long.key.startswith(short.key) or len(short.key) == 1
    return long.shared > 1 and decides and ("の" in label or " and " in label)


def _is_chance_phrase(term: Chosen) -> bool:
    """ "Higher education" is a term, but "valuable information" is only an adjective that met a noun."""
    if term.candidate.is_subject or " " not in term.label:
        return False
    return term_words(term.label)[0].opening_tag in _MODIFIERS


def _adds_to_query(snapshot: Snapshot, term: Chosen, query: Query, chosen: list[Chosen]) -> bool:
    """A phrase around the query always occurs with it. A few are welcome, but not FETCH command for FETCH."""
    if term.candidate.key[0] == query.key[:1] and _is_form_of(term.label, query.text):
        return False
    if not _is_inside(query.key, term.candidate.key, term.label):
        return True
    if sum(query.key in other.candidate.key for other in chosen) >= max(_AROUND_QUERY, len(chosen) // 3):
        return False
    added = [word for word in term_words(term.label) if word.key and not is_piece(word.key, query.text)]
    held = snapshot.holding([STEM + word.stem if word.latin else word.key for word in added])
    return min(held, default=0) < max(_COMMON_SHARE * snapshot.sizes.documents, _COMMON_DOCUMENTS)


def _is_form_of(short: str, long: str) -> bool:
    """Scan and scanning, type_comments and type comments, or dict and dictionary. Not tea and teapot."""
    if not short.isascii():
        return False
    is_clipped = len(short) > 2 and long.isalpha() and short.islower() and long.lower().startswith(short)
    if is_clipped and lexicon().get(short) != "NN":
        return True
    return stems_of(short.replace("_", " ")) == stems_of(long.replace("_", " "))


def _is_piece(short: Chosen, long: Chosen) -> bool:
    return _is_inside(short.candidate.key, long.candidate.key, long.label)


def _is_inside(key: str, other: str, spelling: str) -> bool:
    """`is_piece`, given the other's key as well. Japanese may be cut anywhere, which spares reading it."""
    return key in other and (bool(_JAPANESE.fullmatch(key)) or is_piece(key, spelling))


def _is_same_thing(new: Chosen, old: Chosen) -> bool:
    key, other = new.candidate.key, old.candidate.key
    if (key in other or other in key) and (_is_piece(new, old) or _is_piece(old, new)):
        return True
    return key[0] == other[0] and (_shortens(new.label, old.label) or _shortens(old.label, new.label))


def _shortens(short: str, long: str) -> bool:
    return abbreviates(short, long) or _is_form_of(short, long)
