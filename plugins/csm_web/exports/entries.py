"""Ask the index about every term. All exports are written from these entries, so they agree."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, NamedTuple

from csm_search import Index, InputError
from csm_web.exports.spellings import other_spellings

Kind = Literal["related", "broader", "narrower"]
KINDS: tuple[Kind, ...] = ("related", "broader", "narrower")
MAX_LIMIT = 50
_BATCH = 200


@dataclass(frozen=True, slots=True)
class ExportSettings:
    limit: int = 10
    """How many terms of each kind to keep for a term."""
    min_documents: int | None = None
    """Leave out rarer terms, unless pinned, described or offered. By default 1 to 3, by the index's size."""
    parts: bool = False
    """Also take words that mostly stand inside longer terms. Visitors type them, though none is offered."""

    def __post_init__(self) -> None:
        if not 1 <= self.limit <= MAX_LIMIT:
            raise InputError(f"limit must be from 1 to {MAX_LIMIT}, not {self.limit}")
        if self.min_documents is not None and self.min_documents < 1:
            raise InputError(f"min_documents must be 1 or more, not {self.min_documents}")


class Offer(NamedTuple):
    """One term offered for another."""

    kind: Kind
    term: str
    key: str
    score: float
    documents: int | None = None
    pinned: bool = False
    steps: int = 1


@dataclass(frozen=True, slots=True)
class Entry:
    key: str
    spellings: tuple[str, ...]
    """The one to show comes first."""
    documents: int
    offers: tuple[Offer, ...] = ()
    """Best first within each kind. Each offered term has an entry too."""
    unseen: tuple[str, ...] = ()
    """Spellings that no document uses, but a visitor may type."""

    @property
    def term(self) -> str:
        return self.spellings[0]


_Batch = list[tuple[str, str]]
_Answers = dict[str, list[Offer]]
Mapper = Callable[[Callable[[_Batch], _Answers], list[_Batch]], Iterable[_Answers]]


def entries(
    index: Index,
    settings: ExportSettings | None = None,
    *,
    mapper: Mapper = map,
    progress: Callable[[int, int], None] | None = None,
) -> Iterator[Entry]:
    """The terms in key order, with pins and blocks applied. Nothing is asked until the first is wanted.

    A process pool's `map` as `mapper` spreads the work. `progress` is given (done, total).
    """
    settings = settings or ExportSettings()
    size = len(index)
    least = settings.min_documents or (1 if size < 1_000 else 2 if size < 10_000 else 3)
    known = {t.key: Entry(t.key, t.spellings, t.documents) for t in index.terms(least, raw=True)}
    keys = {entry.term: key for key, entry in known.items()}
    spelt: defaultdict[str, dict[str, None]] = defaultdict(dict)

    def note(term: str, key: str = "") -> str:
        """Remember that a term is wanted, and under this spelling too."""
        key = key or keys.get(term) or keys.setdefault(term, index.term_key(term))
        spelt[key][term] = None
        return key

    for term in index.terms(least, raw=settings.parts):
        note(term.term, term.key)
    for named in (*_pinned(index), *index.headwords()):
        note(named)
    found: dict[str, tuple[Offer, ...]] = {}
    # Whatever is offered can be clicked, and must then be found in its turn.
    while asked := [(key, next(iter(terms))) for key, terms in spelt.items() if key not in found]:
        total = len(spelt)
        batches = [asked[at : at + _BATCH] for at in range(0, len(asked), _BATCH)]
        for answers in mapper(partial(_ask, index, settings.limit), batches):
            for key, offers in answers.items():
                found[key] = tuple(offer._replace(key=note(offer.term, offer.key)) for offer in offers)
            if progress:
                progress(len(found), total)
    for key in sorted(found):
        entry = known.get(key) or Entry(key, (), 0)
        spellings = tuple(spelt[key] | dict.fromkeys(entry.spellings))
        unseen = other_spellings(index, key, spellings)
        yield replace(entry, spellings=spellings, offers=found[key], unseen=unseen)


def _pinned(index: Index) -> list[str]:
    rules = index.rules()
    blocked = {index.term_key(rule.term) for rule in rules if rule.other is None}
    terms = (term for rule in rules if rule.action == "pin" for term in (rule.term, rule.other) if term)
    return [term for term in terms if index.term_key(term) not in blocked]


def _ask(index: Index, limit: int, batch: _Batch) -> _Answers:
    def offers(term: str) -> Iterator[Offer]:
        for near in index.related(term, limit):
            yield Offer("related", near.term, "", near.score, near.documents, near.pinned)
        for up in index.broader(term, limit):
            yield Offer("broader", up.term, up.key, up.score, steps=up.steps)
        for down in index.narrower(term, limit):
            yield Offer("narrower", down.term, down.key, down.score, steps=down.steps)

    return {key: list(offers(term)) for key, term in batch}
