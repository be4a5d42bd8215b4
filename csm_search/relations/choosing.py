"""Turn ranked candidates into a list with no piece of the query, no blocked term and no repeats."""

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

# A longer term replaces a piece of itself if it shares this fraction as many documents with the query.
FULL_FORM_SHARE = 0.6
_QUERY_PHRASES = 3  # the most phrases that contain the query, in a short list
_COMPARED = 200  # in a longer list, a term is compared with the first so many
_COMMON_SHARE, _COMMON_DOCUMENTS = 0.05, 30
_JAPANESE = re.compile(f"{LETTER}+")
_MODIFIERS = tags("ADJECTIVE ADJECTIVE_OR_NOUN PARTICIPLE ING")


class Candidate(NamedTuple):
    key: str
    place: int
    """The term's index in its `Cooccurrences`."""
    shared: int
    is_whole: bool
    """A term that is not whole shows only as the full form of another: 応仁の乱 for 応仁."""
    is_subject: bool
    """Whether some title names it, or documents repeat it."""
    confidence: float


class Chosen(NamedTuple):
    label: str
    candidate: Candidate
    ranked_as: Candidate
    """The short form that `candidate` replaced, or else `candidate` again."""


def is_showable(snapshot: Snapshot, key: str) -> bool:
    """False for a lone letter or kana, and for hiragana that are no noun and so only give a reading."""
    # The key of a word in hiragana is in katakana, so only those keys need their labels.
    label = snapshot.label(key) if "ァ" <= key[0] <= "ヶ" else ""
    is_reading = bool(HIRAGANA.fullmatch(label)) and not is_common_noun(label)
    is_letter = len(key) == 1 and key < "\u3400"  # kanji start here
    is_markup = key.endswith("_") and not key.startswith("_")  # the last word of _some emphasis_
    return not (is_reading or is_letter or is_markup) or key in snapshot.listed().keys


def choose(
    snapshot: Snapshot,
    query: Query,
    batches: Iterable[tuple[Sequence[Candidate], int]],
    allows: Callable[[str], bool],
    min_confidence: float,
    full_form_share: float,
) -> Iterator[Chosen]:
    """Yield the terms to show, best first.

    `batches` are as `ranking.discounted` gives them. Only a batch's settled terms are taken, but their full
    forms are sought in all of it.
    """
    chosen: list[Chosen] = []
    disallowed: list[Chosen] = []
    for batch, settled in batches:
        for candidate in batch[:settled]:
            if candidate.confidence < min_confidence or not candidate.is_whole:
                continue
            if _is_key_piece(candidate.key, query.key, query.text):
                continue
            full = _full_form(snapshot, candidate, batch, full_form_share)
            term = Chosen(snapshot.label(full.key), full, candidate)
            if not (allows(full.key) and allows(candidate.key)):
                disallowed.append(term)  # so that its pieces are not shown either
            elif (
                is_showable(snapshot, full.key)
                and not _is_chance_phrase(term)
                and _adds_to_query(snapshot, term, query, chosen)
                and not any(_is_piece(term, other) for other in disallowed)
                and not any(_is_same_thing(term, other) for other in chosen[:_COMPARED])
                and not has_synonym(snapshot, full.key, [other.candidate.key for other in chosen[:_COMPARED]])
            ):
                chosen.append(term)
                yield term


def _full_form(snapshot: Snapshot, short: Candidate, others: Sequence[Candidate], share: float) -> Candidate:
    """The longer candidate that this one mostly stands for (豊臣秀吉 for 秀吉), or else itself."""
    key, least = short.key, share * short.shared
    for other in others:
        if key in other.key and other.shared >= least and other is not short:
            label = snapshot.label(other.key)
            if _is_key_piece(key, other.key, label):
                if other.is_whole:
                    return _full_form(snapshot, other, others, share)
                if _is_linked_name(short, other, label):
                    return other
    return short


def _is_linked_name(short: Candidate, long: Candidate, label: str) -> bool:
    """Whether `long` is a name such as 応仁の乱, of which `short` is the distinctive part."""
    # The noun after の is usually too common to identify the name.
    is_distinctive = long.key.startswith(short.key) or len(short.key) == 1
    return long.shared > 1 and is_distinctive and ("の" in label or " and " in label)


def _is_chance_phrase(term: Chosen) -> bool:
    """Whether an adjective only happens to precede a noun: "valuable information", not "higher education"."""
    if term.candidate.is_subject or " " not in term.label:
        return False
    return term_words(term.label)[0].opening_tag in _MODIFIERS


def _adds_to_query(snapshot: Snapshot, term: Chosen, query: Query, chosen: list[Chosen]) -> bool:
    """False for another form of the query, and for most phrases that contain it.

    Such phrases always occur with the query, and would fill its list. A few are kept, unless they add only
    common words: FETCH command for FETCH.
    """
    if term.candidate.key[0] == query.key[:1] and _is_form_of(term.label, query.text):
        return False
    if not _is_key_piece(query.key, term.candidate.key, term.label):
        return True
    if sum(query.key in other.candidate.key for other in chosen) >= max(_QUERY_PHRASES, len(chosen) // 3):
        return False
    added = [word for word in term_words(term.label) if word.key and not is_piece(word.key, query.text)]
    documents = snapshot.holding([STEM + word.stem if word.latin else word.key for word in added])
    return min(documents, default=0) < max(_COMMON_SHARE * snapshot.sizes.documents, _COMMON_DOCUMENTS)


def _is_form_of(short: str, long: str) -> bool:
    """Scan and scanning, type_comments and type comments, or dict and dictionary. Not tea and teapot."""
    if not short.isascii():
        return False
    is_clipped = len(short) > 2 and long.isalpha() and short.islower() and long.lower().startswith(short)
    if is_clipped and lexicon().get(short) != "NN":
        return True
    return stems_of(short.replace("_", " ")) == stems_of(long.replace("_", " "))


def _is_piece(short: Chosen, long: Chosen) -> bool:
    return _is_key_piece(short.candidate.key, long.candidate.key, long.label)


def _is_key_piece(key: str, other: str, spelling: str) -> bool:
    """`is_piece`, given the longer term's key too. Any substring of Japanese is a piece, so MeCab is
    spared.
    """
    return key in other and (bool(_JAPANESE.fullmatch(key)) or is_piece(key, spelling))


def _is_same_thing(new: Chosen, old: Chosen) -> bool:
    key, other = new.candidate.key, old.candidate.key
    if (key in other or other in key) and (_is_piece(new, old) or _is_piece(old, new)):
        return True
    return key[0] == other[0] and (_shortens(new.label, old.label) or _shortens(old.label, new.label))


def _shortens(short: str, long: str) -> bool:
    return abbreviates(short, long) or _is_form_of(short, long)
