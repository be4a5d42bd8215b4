"""Ask the index about every term. All exports are written from these entries, so they agree."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Literal, NamedTuple, TypeVar

from csm_search import ExpansionTerm, Hit, Index, InputError, ordered_map
from csm_web.exports.spellings import other_spellings
from csm_web.pages import MAX_SIMILAR, pages_by_key, similar_pages

Kind = Literal["related", "broader", "narrower"]
KINDS: tuple[Kind, ...] = ("related", "broader", "narrower")
MAX_LIMIT = 50
MAX_PAGES = 10
TITLE_CHARACTERS = 100
_BATCH = 200


@dataclass(frozen=True, slots=True)
class ExportSettings:
    limit: int = 10
    """How many terms of each kind to keep for a term."""
    min_documents: int | None = None
    """Leave out rarer terms, unless pinned, described or offered. By default 1 to 3, by the index's size."""
    parts: bool = False
    """Also take words that mostly stand inside longer terms. Visitors type them, though none is offered."""
    pages: int = 0
    """How many of its best pages to list for a term. If any, a term that leads to no page is not offered."""

    def __post_init__(self) -> None:
        if not 1 <= self.limit <= MAX_LIMIT:
            raise InputError(f"limit must be from 1 to {MAX_LIMIT}, not {self.limit}")
        if not 0 <= self.pages <= MAX_PAGES:
            raise InputError(f"pages must be from 0 to {MAX_PAGES}, not {self.pages}")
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
    pages: tuple[tuple[str, str], ...] = ()
    """The titles and addresses of the best documents that hold it."""
    aliases: tuple[str, ...] = ()
    """What the owner has it be read for. They are never shown."""

    @property
    def term(self) -> str:
        return self.spellings[0]


_Batch = list[tuple[str, str]]
_Answers = dict[str, list[Offer]]
Item = TypeVar("Item")


def entries(
    index: Index,
    settings: ExportSettings | None = None,
    *,
    progress: Callable[[int, int], None] | None = None,
) -> Iterator[Entry]:
    """The terms in key order, with pins and blocks applied. Nothing is asked until the first is wanted.

    The work is spread over all cores. `progress` is given (done, total).
    """
    settings = settings or ExportSettings()
    size = len(index)
    # Below these counts `related` takes a meeting for an accident, so a rarer term has little to show.
    least = settings.min_documents or (1 if size < 40 else 2 if size < 2_000 else 3)
    candidates = index.terms(least, raw=True)
    known = {t.key: Entry(t.key, t.spellings, t.documents) for t in candidates}
    keys = {entry.term: key for key, entry in known.items()}
    spelt: defaultdict[str, dict[str, None]] = defaultdict(dict)

    def note(term: str, key: str = "") -> str:
        """Remember that a term is wanted, and under this spelling too."""
        key = key or keys.get(term) or keys.setdefault(term, index.term_key(term))
        spelt[key][term] = None
        return key

    for term in candidates if settings.parts else index.terms(least):
        note(term.term, term.key)
    for named in (*_pinned(index), *index.headwords()):
        note(named)
    found: dict[str, tuple[Offer, ...]] = {}
    # Whatever is offered can be clicked, and must then be found in its turn.
    while asked := [(key, next(iter(terms))) for key, terms in spelt.items() if key not in found]:
        total = len(spelt)
        for answers in ordered_map(partial(_ask, index, settings.limit), _batches(asked)):
            for key, offers in answers.items():
                found[key] = tuple(offer._replace(key=note(offer.term, offer.key)) for offer in offers)
            if progress:
                progress(len(found), total)
    every, aliases = [], _aliases(index)
    for key in sorted(found):
        entry = known.get(key) or Entry(key, (), 0)
        spellings = tuple(spelt[key] | dict.fromkeys(entry.spellings))
        every.append(replace(entry, spellings=spellings, offers=found[key], aliases=aliases.get(key, ())))
    every = list(chain.from_iterable(ordered_map(partial(_complete, index, settings.pages), _batches(every))))
    dead_ends = {entry.key for entry in every if settings.pages and not entry.pages}
    for entry in every:
        yield replace(entry, offers=tuple(offer for offer in entry.offers if offer.key not in dead_ends))


def query_entries(index: Index, queries: Iterable[str], limit: int = 10) -> list[Entry]:
    """What visitors who type these are shown, in the same order, for `export_csv`."""
    asked = _batches([(query, query) for query in queries])
    return [
        Entry(query, (query,), 0, tuple(offers))
        for answers in ordered_map(partial(_ask, index, limit), asked)
        for query, offers in answers.items()
    ]


def similar_lists(index: Index, limit: int = 5) -> dict[str, list[Hit]]:
    """The pages most like each page, for `export_static`. The work is spread over all cores."""
    if not 0 <= limit <= MAX_SIMILAR:
        raise InputError(f"similar must be from 0 to {MAX_SIMILAR}, not {limit}")
    every = list(pages_by_key(index).items()) if limit else []
    return dict(chain.from_iterable(ordered_map(partial(_similar, index, limit), _batches(every))))


def _similar(index: Index, limit: int, batch: list[tuple[str, list[str]]]) -> list[tuple[str, list[Hit]]]:
    return [(key, similar_pages(index, ids, key, limit)) for key, ids in batch]


def _batches(items: list[Item]) -> list[list[Item]]:
    return [items[at : at + _BATCH] for at in range(0, len(items), _BATCH)]


def _pinned(index: Index) -> list[str]:
    """Asked of `related`, so that whatever blocks a pinned term there does here too."""
    sides = {
        term for rule in index.rules() if rule.action == "pin" for term in (rule.term, rule.other) if term
    }
    return [near.term for side in sorted(sides) for near in index.related(side, MAX_LIMIT) if near.pinned]


def _aliases(index: Index) -> dict[str, tuple[str, ...]]:
    """By a term's key, what is read as that term."""
    aliases: defaultdict[str, tuple[str, ...]] = defaultdict(tuple)
    for rule in index.rules():
        if rule.action == "alias" and rule.other:
            aliases[index.term_key(rule.other)] += (rule.term,)
    return aliases


def _ask(index: Index, limit: int, batch: _Batch) -> _Answers:
    def offers(term: str) -> Iterator[Offer]:
        for near in index.related(term, limit):
            yield Offer("related", near.term, "", near.score, near.documents, near.pinned)
        for up in index.broader(term, limit):
            yield Offer("broader", up.term, up.key, up.score, steps=up.steps)
        for down in index.narrower(term, limit):
            yield Offer("narrower", down.term, down.key, down.score, steps=down.steps)

    return {key: list(offers(term)) for key, term in batch}


def _complete(index: Index, pages: int, batch: list[Entry]) -> list[Entry]:
    return [
        replace(
            entry,
            unseen=other_spellings(index, entry.key, entry.spellings),
            pages=_best_pages(index, entry, pages) if pages else (),
        )
        if entry.offers or pages
        else entry
        for entry in batch
    ]


def _best_pages(index: Index, entry: Entry, limit: int) -> tuple[tuple[str, str], ...]:
    # Searched for as typed text, a compound would also find documents with only one of its words.
    whole = ExpansionTerm(entry.term, entry.key, 1.0, "csm")
    hits = index.search("", limit, expand=[whole])
    return tuple((hit.title[:TITLE_CHARACTERS], hit.url) for hit in hits if hit.url)
