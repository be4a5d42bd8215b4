"""The default model's features of an ordered pair: what speaks for the first term being the broader."""

import math
import re
import statistics

from csm_search.hierarchy import lexicon, links
from csm_search.hierarchy.association import association
from csm_search.hierarchy.default.profiles import VIEWS, Profile, cosine, texts
from csm_search.hierarchy.reading.names import has_proper_name
from csm_search.relations.csm import csm
from csm_search.relations.patterns import intersect
from csm_search.store.descriptions import Place
from csm_search.store.snapshot import Snapshot
from csm_search.text.words import key_of

_LETTERS_COMPARED = 4
_CONJUNCTION = r"(?:e?s)?(?:,? (?:and|or) |, |[/、やと・]|および|及び)(?:an? |the )?"
_TEXTS_READ = 100
_LEAST_SHARE_LISTED = 0.15
# With fewer, any two terms look alike, and a link needs a description that names a known class.
_MIN_DESCRIPTIONS_FOR_LIKENESS = 1_000
_PREPOSITIONS = "of|in|on|to|for|from|by|with|within|at"
_PART = re.compile(r"^(?:[\w,-]+ ){0,4}(?:part|portion|piece|division|segment|section)s?\b|一部|部[分品位]")


def features(snapshot: Snapshot, broad: Profile, narrow: Profile) -> dict[str, float]:
    """The names are stored with trained models, and must not change."""
    return {
        **_likeness(broad, narrow),
        **_meetings(snapshot, broad, narrow),
        **_generality(snapshot, broad),
        **_signs_of_siblings(broad, narrow),
    }


def is_possible(snapshot: Snapshot, broad: Profile, narrow: Profile, found: dict[str, float]) -> bool:
    """Whether a link may be guessed. The network alone takes too much likeness for a link."""
    is_small = lexicon.size(snapshot) < _MIN_DESCRIPTIONS_FOR_LIKENESS
    # A carpet ends with "pet" only by its letters.
    ends_with = found["ends with"] and (found["same head"] or not is_small)
    if found["any chain"] or (ends_with and broad.is_known):
        return True
    # Articles name a craft beside its master, and descriptions name a whole, a place or a sibling.
    if (
        association(snapshot, broad.pattern, narrow.pattern)
        or _is_named_in_passing(broad, narrow)
        or _are_listed_together(snapshot, broad, narrow)
        or (has_proper_name(broad.words) and not broad.uses)
    ):
        return False
    if is_small:
        return bool(found["named first"] and broad.uses and not narrow.ancestors[0])
    is_only_in_articles = len(broad.pattern.documents) and not len(broad.named_in)
    if is_only_in_articles and not (found["named"] or found["shared texts"]):
        return False
    # Of a term with no description, likeness says too little: the two must at least have met.
    return bool(narrow.own or (broad.own and found["shared texts"]))


def _likeness(broad: Profile, narrow: Profile) -> dict[str, float]:
    phrase = f" {' '.join(broad.stems)} "
    said = [lexicon.stems(entry) for entry in narrow.own]
    head = key_of(broad.words[-1:])
    pieces = _pieces(broad.text)
    chains = {f"chain of {n}": level.get(broad.name, 0.0) for n, level in enumerate(narrow.ancestors, 1)}
    similarities = {
        f"{one} ~ {other}": math.sqrt(cosine(broad.views[one], narrow.views[other]))
        for one in VIEWS
        for other in VIEWS
    }
    return {
        **chains,
        "any chain": any(chains.values()),
        "chain to head": 0 if head == broad.name else max(level.get(head, 0) for level in narrow.ancestors),
        "named": any(phrase in text for text in said),
        "named first": any(phrase in text.partition("\n")[0] for text in said),
        "ends with": narrow.text.casefold().endswith(broad.text.casefold()),
        "same head": broad.stems[-1] == narrow.stems[-1],
        "same last character": broad.text[-1] == narrow.text[-1] and not broad.text.isascii(),
        "shared characters": len(pieces & _pieces(narrow.text)) / max(len(pieces), 1),
        **similarities,
    }


def _generality(snapshot: Snapshot, term: Profile) -> dict[str, float]:
    """Features of one term: how general it is, and how much is known of it."""
    return {
        "uses as a class": math.log1p(term.uses),
        "is a class": term.uses > 0,
        "ends headwords": math.log1p(lexicon.count(snapshot, Place.TAIL, term.name)),
        "frequency": math.log1p(_frequency(term)),
        "descriptions": math.log1p(len(term.own)),
        "is described": bool(term.own),
        "has a class": bool(term.ancestors[0]),
        "uses of its class": math.log1p(
            max((links.uses(snapshot, up) for up in term.ancestors[0]), default=0)
        ),
        "words": math.log(len(term.stems)),
        "characters": math.log(len(term.text)),
        "is a part": statistics.fmean([bool(_PART.search(text)) for text in term.openings] or [0]),
        "is a name": has_proper_name(term.words),
        "definition words": math.log1p(len(term.views["definition"])),
        **{f"{view} commonness": value for view, value in term.commonness.items()},
    }


def _signs_of_siblings(first: Profile, second: Profile) -> dict[str, float]:
    ours, theirs = first.ancestors[0], second.ancestors[0]
    return {
        "same class": max((min(ours[up], theirs[up]) for up in ours.keys() & theirs.keys()), default=0),
        "neither is a class": not (first.uses or second.uses),
        "gap in frequency": abs(math.log1p(_frequency(first)) - math.log1p(_frequency(second))),
    }


def _is_named_in_passing(broad: Profile, narrow: Profile) -> bool:
    """Whether the second term is defined as of, in or for the first: "the sill of a door", 車の部品."""
    whole = re.escape(broad.text.casefold())
    after_preposition = rf"\b(?:{_PREPOSITIONS}) (?:[\w-]+ ){{0,3}}{whole}(?:e?s)?\b"
    passing = re.compile(rf"{after_preposition}|{whole}(?:[にをがへ]|の(?:一部|(?![一こひ])))")
    return any(map(passing.search, narrow.openings))


def _are_listed_together(snapshot: Snapshot, first: Profile, second: Profile) -> bool:
    """Whether the descriptions that name both terms often do so as equals: "lions and tigers"."""
    ids = lexicon.shared(first.named_in, second.named_in)[:_TEXTS_READ]
    if not len(ids):
        return False
    one, other = re.escape(first.text), re.escape(second.text)
    pair = re.compile(f"{one}{_CONJUNCTION}{other}|{other}{_CONJUNCTION}{one}", re.IGNORECASE)
    naming = lexicon.with_ids(snapshot, ids)
    return sum(bool(pair.search(entry.text)) for entry in naming) >= _LEAST_SHARE_LISTED * (len(ids) + 1)


def _frequency(term: Profile) -> int:
    return len(term.named_in) + len(term.pattern.documents)


def _meetings(snapshot: Snapshot, first: Profile, second: Profile) -> dict[str, float]:
    """How often the two meet, over articles and glossary descriptions together."""
    n, f, t = max(texts(snapshot), 1), _frequency(first), _frequency(second)
    both = len(lexicon.shared(first.named_in, second.named_in)) + len(
        intersect(first.pattern, second.pattern)[0]
    )
    forward, backward = (max(float(csm(n, both, a, b, b)), 0) for a, b in ((f, t), (t, f)))
    return {
        "shared texts": math.log1p(both),
        "csm": (forward * backward / max(math.sqrt(f * (n - f) * t * (n - t)), 1)) ** 0.25,
        "mutual information": math.log((both + 0.3) / (f * t / n + 0.3)),
    }


def _pieces(text: str) -> set[str]:
    size = _LETTERS_COMPARED if text.isascii() else 1
    return {text[at : at + size].casefold() for at in range(len(text) - size + 1)}
