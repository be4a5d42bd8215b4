"""Weighted terms to add to a query."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Literal, cast

from csm_search.relations.curation import Curation, listed_rules
from csm_search.relations.query import term_key
from csm_search.retrieval.feedback import csm_terms, given_scores
from csm_search.retrieval.matching import Added, index_key, is_alphabetic
from csm_search.retrieval.ranking import AS_IF_TYPED, as_meant
from csm_search.retrieval.request import Request
from csm_search.retrieval.settings import SearchSettings
from csm_search.retrieval.stand_ins import hierarchy_terms, pinned_terms, spans, synonym_terms
from csm_search.store.cache import remembered
from csm_search.store.snapshot import Snapshot
from csm_search.text.identity import term_words
from csm_search.text.tags import MARKS, STOP_WORDS, Tag
from csm_search.text.words import STEM

Origin = Literal["csm", "narrower", "broader", "pinned", "synonym"]

_CACHED_TERMS = 20_000
_NO_SUBJECT = MARKS | STOP_WORDS - {Tag.SHOUTED}


@dataclass(frozen=True, slots=True)
class ExpansionTerm:
    term: str
    key: str
    """The form by which it matches: a word's stem, or the term key of a compound."""
    weight: float
    """What it adds to the query, where each typed word weighs 1."""
    origin: Origin
    stands_for: str | None = None
    """The typed words that it may replace where all must match. None: it only reranks."""
    typed: bool = False
    """Whether it is in the query already. Its weight then comes on top of the typed word's."""


def as_added(term: ExpansionTerm) -> Added:
    return Added(term.key, term.weight, term.origin, term.term, term.stands_for)


def expand(
    snapshot: Snapshot, text: str, settings: SearchSettings | str, feedback: Mapping[str, float] | None = None
) -> tuple[ExpansionTerm, ...]:
    """The terms to add, heaviest first."""
    request = Request.of(snapshot, text, settings)
    keys = {sought.key for sought in request.typed}.union(span.key for span in spans(request.query))
    return tuple(
        ExpansionTerm(
            term or label(snapshot, key), key, weight, cast(Origin, origin), stands_for, key in keys
        )
        for key, weight, origin, term, stands_for in additions(request, feedback)
    )


def additions(request: Request, feedback: Mapping[str, float] | None = None) -> list[Added]:
    """The terms to add from every source, without those that the owner blocks. Most have no label yet."""
    snapshot, query = request.snapshot, request.query
    runs = spans(query)
    curation = Curation(snapshot, list({span.key for span in runs}))
    has_rules = _has_rules(snapshot)

    def wanted(key: str) -> bool:
        return not (has_rules and any(map(curation.blocks, _identities(snapshot, key))))

    added: dict[str, Added] = {}
    for term in chain(
        pinned_terms(request, runs, curation),
        synonym_terms(request, runs),
        hierarchy_terms(request),
    ):
        if term.weight and not curation.blocks(term_key(snapshot, term.term)):
            added.setdefault(term.key, term)
    given = as_meant(request, list(added.values())) if feedback is None else given_scores(snapshot, feedback)
    has_subject = any(word.tag not in _NO_SUBJECT for word in query.words)
    weights = csm_terms(request, given, wanted) if has_subject else {}
    for key, term in added.items():
        learnt = weights.pop(key, 0.0)
        added[key] = term if term.origin in AS_IF_TYPED else term._replace(weight=term.weight + learnt)
    rest = (Added(key, weight, "csm") for key, weight in weights.items())
    return sorted(chain(added.values(), rest), key=lambda term: (-term.weight, term.key))


def label(snapshot: Snapshot, key: str) -> str:
    """How the corpus spells a search key that it holds."""
    return _spellings(snapshot, key)[0].removeprefix(STEM)


@remembered(_CACHED_TERMS)
def _spellings(snapshot: Snapshot, key: str) -> list[str]:
    # A stem's stop words have no spelling, and come as the key itself.
    return sorted(snapshot.spellings(index_key(snapshot, key)), key=lambda text: text.startswith(STEM))


@remembered()
def _has_rules(snapshot: Snapshot) -> bool:
    return bool(listed_rules(snapshot))


@remembered(_CACHED_TERMS)
def _identities(snapshot: Snapshot, key: str) -> frozenset[str]:
    """The terms that a search key stands for: each that is spelt with its stem, and its blocked phrases."""
    own = [term_key(snapshot, text) for text in _spellings(snapshot, key)] if is_alphabetic(key) else []
    return frozenset([*(own or [key]), *_blocked_phrases(snapshot).get(key, ())])


@remembered()
def _blocked_phrases(snapshot: Snapshot) -> dict[str, list[str]]:
    """For a stem, the blocked phrases that make up most of its use. English is added word by word."""
    phrases: dict[str, list[str]] = {}
    blocked = {
        text for rule in listed_rules(snapshot) if rule.action == "block" for text in (rule.term, rule.other)
    }
    for text in filter(None, blocked):
        key, stems = term_key(snapshot, text), [word.stem for word in term_words(text) if word.latin]
        together, *apart = snapshot.holding([key, *(STEM + stem for stem in stems)])
        for stem, alone in zip(stems, apart, strict=True):
            if 2 * together > alone:
                phrases.setdefault(stem, []).append(key)
    return phrases
