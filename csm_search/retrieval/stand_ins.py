"""Terms that mean what a typed term means: pinned ones, synonyms, and narrower and broader ones."""

from collections.abc import Iterator
from itertools import accumulate, product

from csm_search.hierarchy.queries import broader, narrower
from csm_search.relations.curation import Curation
from csm_search.relations.query import Part, Query, term_key
from csm_search.relations.rulebook import rulebook
from csm_search.relations.synonyms import synonym_keys, synonyms
from csm_search.retrieval.bm25 import Bm25
from csm_search.retrieval.matching import (
    MAX_SPAN_WORDS,
    PASSAGE_WORDS,
    Added,
    as_whole,
    content_words,
    index_key,
    search_key,
    words_of,
)
from csm_search.retrieval.request import Request
from csm_search.text.identity import term_words
from csm_search.text.tags import JAPANESE_NOUNS, MARKS

_MAX_LOOKED_UP = 8  # terms. It is slow, and a longer query gains little by it


def spans(query: Query) -> list[Part]:
    """The query and every run of a few of its words, each taken as one term. The longest come first."""
    found = []
    for start, first in enumerate(query.words):
        run = () if first.tag in MARKS else query.words[start : start + MAX_SPAN_WORDS]
        keys = zip(run, accumulate(word.key for word in run), strict=True)
        found += [Part(key, start, end) for end, (last, key) in enumerate(keys, start + 1) if last.key]
    found.sort(key=lambda span: span.start - span.end)
    return [*found, Part(query.key, 0, len(query.words))] if query.key else found


def pinned_terms(request: Request, runs: list[Part], curation: Curation) -> Iterator[Added]:
    weight = request.settings.pinned_weight
    for span in runs if curation.pinned else ():
        for key, spelling in Curation(request.snapshot, [span.key]).pinned.items():
            if key in curation.pinned:
                yield _in_place_of(request.bm25, request.query.as_typed(span), spelling, weight, "pinned")


def synonym_terms(request: Request, runs: list[Part]) -> Iterator[Added]:
    """The owner's for any run of the query's words, and the learnt ones for its whole terms."""
    snapshot, query, weight = request.snapshot, request.query, request.settings.synonym_weight
    wholes = {(part.start, part.end) for part in _wholes(query)} | {(0, len(query.words))}
    paired, typed = rulebook(snapshot).paired, {span.key for span in runs}
    for span in runs if weight else ():
        is_asked = (span.start, span.end) in wholes or paired("synonym", span.key)
        if is_asked and synonym_keys(snapshot, span.key):
            for synonym in synonyms(snapshot, text := query.as_typed(span)):
                if term_key(snapshot, synonym.term) not in typed:
                    yield _in_place_of(request.bm25, text, synonym.term, weight, "synonym")


def _in_place_of(bm25: Bm25, typed: str, term: str, share: float, origin: str) -> Added:
    """It weighs a share of the words that it stands for, and gains nothing by being rarer than they are."""
    words = words_of(typed)
    rarer = sum(map(bm25.idf, words)) / bm25.idf(as_whole(bm25.snapshot, term_words(term)))
    return Added(search_key(term), share * min(len(words), rarer), origin, term, typed)


def hierarchy_terms(request: Request) -> Iterator[Added]:
    """For each term of the query, the linked terms that some document holds."""
    snapshot, query, settings = request.snapshot, request.query, request.settings
    typed = {word.stem for word in content_words(query.words).values()}
    # A long query says what it means by itself, and each word's other senses add noise.
    weight = settings.hierarchy_weight / max(len(typed), 1)
    sides = ("narrower", narrower, settings.narrower), ("broader", broader, settings.broader)
    for text, (origin, linked, limit) in product(map(query.as_typed, _wholes(query)), sides):
        terms = linked(snapshot, text, 2 * limit, "default", settings.min_hierarchy_score) if limit else ()
        yield from [
            Added(key, weight * term.score, origin, term.term, text if linked is narrower else None)
            for term in terms
            if (key := search_key(term.term)) not in typed
            and snapshot.term(index_key(snapshot, key)) is not None
        ][:limit]


def _wholes(query: Query) -> list[Part]:
    """The terms of the query that cut no Japanese compound: 東京大学 is not any 大学."""
    words, content = query.words, content_words(query.words)
    if len(content) > PASSAGE_WORDS:
        return []

    def joined(right: int) -> bool:
        return 0 < right < len(words) and {words[right - 1].tag, words[right].tag} <= JAPANESE_NOUNS

    parts = [part for part in query.parts if not (joined(part.start) or joined(part.end))]
    return [part for part in parts if part.start in content][:_MAX_LOOKED_UP]
