"""Ask the index about every term. All exports are written from these entries, so they agree."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Literal, NamedTuple, TypeVar

from csm_search import ExpansionTerm, Hit, Index, InputError, SearchSettings, default_minimum, ordered_map
from csm_web.exports.spellings import other_spellings
from csm_web.pages import MAX_SIMILAR, pages_by_key, similar_pages

Kind = Literal["related", "broader", "narrower"]
KINDS: tuple[Kind, ...] = ("related", "broader", "narrower")
MAX_LIMIT = 50
MAX_PAGES = 10
TITLE_CHARACTERS = 100
_BATCH = 200
# Smoothing would rank a term's pages by their likeness to each other, at thirty times the cost.
_BY_BM25 = SearchSettings(smoothing=0.0)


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
    """Further spellings that a visitor may type, though no document need use them."""
    pages: tuple[tuple[str, str], ...] = ()
    """The titles and addresses of the best documents that hold it."""
    aliases: tuple[str, ...] = ()
    """What the owner has it be read for. They are never shown."""

    @property
    def term(self) -> str:
        return self.spellings[0]


Item = TypeVar("Item")
Result = TypeVar("Result")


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
    least = settings.min_documents or default_minimum(len(index))
    known = {term.key: term for term in index.terms(least, raw=True)}
    keys = {term.term: key for key, term in known.items()}
    wanted: defaultdict[str, dict[str, None]] = defaultdict(dict)

    def want(term: str, key: str = "") -> str:
        """Note a term and this spelling of it, and give its key."""
        key = key or keys.get(term) or keys.setdefault(term, index.term_key(term))
        wanted[key][term] = None
        return key

    for term in known.values() if settings.parts else index.terms(least):
        want(term.term, term.key)
    for named in (*_pinned(index), *index.headwords()):
        want(named)
    found: dict[str, Entry] = {}
    # Whatever is offered can be clicked, and must then be found in its turn.
    while asked := [(key, next(iter(terms))) for key, terms in wanted.items() if key not in found]:
        total = len(wanted)
        for entry in _on_all_cores(partial(_entry, index, settings), asked):
            offers = tuple(offer._replace(key=want(offer.term, offer.key)) for offer in entry.offers)
            found[entry.key] = replace(entry, offers=offers)
            if progress:
                progress(len(found), total)
    dead_ends = {key for key, entry in found.items() if settings.pages and not entry.pages}
    aliases = _aliases(index)
    for key, entry in sorted(found.items()):
        used, documents = (known[key].spellings, known[key].documents) if key in known else ((), 0)
        yield replace(
            entry,
            spellings=tuple(wanted[key] | dict.fromkeys(used)),
            documents=documents,
            offers=tuple(offer for offer in entry.offers if offer.key not in dead_ends),
            aliases=aliases.get(key, ()),
        )


def query_entries(index: Index, queries: Iterable[str], limit: int = 10) -> list[Entry]:
    """What visitors who type these are shown, in the same order, for `export_csv`."""
    asked = list(dict.fromkeys(queries))
    answers = _on_all_cores(partial(_offers, index, limit), asked)
    return [Entry(query, (query,), 0, offers) for query, offers in zip(asked, answers, strict=True)]


def similar_lists(index: Index, limit: int = 5) -> dict[str, list[Hit]]:
    """The pages most like each page, for `export_static`. The work is spread over all cores."""
    if not 0 <= limit <= MAX_SIMILAR:
        raise InputError(f"similar must be from 0 to {MAX_SIMILAR}, not {limit}")
    pages = pages_by_key(index) if limit else {}
    answers = _on_all_cores(partial(_similar, index, limit), list(pages.items()))
    return dict(zip(pages, answers, strict=True))


def _similar(index: Index, limit: int, page: tuple[str, list[str]]) -> list[Hit]:
    key, ids = page
    return similar_pages(index, ids, key, limit)


def _on_all_cores(function: Callable[[Item], Result], items: list[Item]) -> Iterator[Result]:
    batches = (items[at : at + _BATCH] for at in range(0, len(items), _BATCH))
    return chain.from_iterable(ordered_map(partial(_each, function), batches))


def _each(function: Callable[[Item], Result], batch: list[Item]) -> list[Result]:
    return list(map(function, batch))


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


def _entry(index: Index, settings: ExportSettings, asked: tuple[str, str]) -> Entry:
    """What can be found out about a term by itself, given its key and a spelling."""
    key, term = asked
    offers = _offers(index, settings.limit, term)
    pages = _best_pages(index, key, term, settings.pages) if settings.pages else ()
    return Entry(key, (term,), 0, offers, other_spellings(index, key, term) if offers or pages else (), pages)


def _offers(index: Index, limit: int, term: str) -> tuple[Offer, ...]:
    """`related` gives no keys, so `entries` fills those in."""
    return (
        *(Offer("related", t.term, "", t.score, t.documents, t.pinned) for t in index.related(term, limit)),
        *(Offer("broader", t.term, t.key, t.score, steps=t.steps) for t in index.broader(term, limit)),
        *(Offer("narrower", t.term, t.key, t.score, steps=t.steps) for t in index.narrower(term, limit)),
    )


def _best_pages(index: Index, key: str, term: str, limit: int) -> tuple[tuple[str, str], ...]:
    # Searched for as typed text, a compound would also find documents with only one of its words.
    hits = index.search("", limit, expand=[ExpansionTerm(term, key, 1.0, "csm")], settings=_BY_BM25)
    return tuple((hit.title[:TITLE_CHARACTERS], hit.url) for hit in hits if hit.url)
