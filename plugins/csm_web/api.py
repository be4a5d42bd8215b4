"""The JSON API: each endpoint is the library call of the same name."""

from collections.abc import Mapping
from functools import lru_cache

from csm_search import Index
from csm_web.answers import Endpoint
from csm_web.pages import MAX_SIMILAR, page_key, pages_by_key, similar_pages
from csm_web.parameters import Parameters

_LIMIT = 10


def _related(index: Index, given: Parameters) -> object:
    return index.related(
        given.text("q"),
        given.number("limit", _LIMIT),
        language=given.choice("language", "en", "ja"),
        direction=given.choice("direction", "specific", "general"),
        min_confidence=given.share("min_confidence"),
    )


def _search(index: Index, given: Parameters) -> object:
    return index.search(
        given.text("q"),
        given.number("limit", _LIMIT),
        expand=given.switch("expand", False),
        snippets=given.switch("snippets", True),
    )


def _expand(index: Index, given: Parameters) -> object:
    query, limit = given.text("q"), given.number("limit", -1)
    terms = index.expand(query)
    return terms if limit < 0 else terms[:limit]


def _why(index: Index, given: Parameters) -> object:
    return index.why(given.text("q"), given.text("other"), passages=given.number("limit", 3, most=10))


def endpoints(whole: Index) -> Mapping[str, Endpoint]:
    @lru_cache(maxsize=1)
    def pages_at(_version: str) -> dict[str, list[str]]:
        return pages_by_key(whole)

    def similar(index: Index, given: Parameters) -> object:
        limit = given.number("limit", 5, most=MAX_SIMILAR)
        if "url" not in given:
            return index.similar(given.text("id"), limit)
        known, key = pages_at(whole.version()), page_key(given.text("url"))
        key = key if key in known else key.partition("?")[0]
        return similar_pages(index, known.get(key, ()), key, limit)

    return {
        "related": _related,
        "search": _search,
        "expand": _expand,
        "broader": lambda index, given: index.broader(given.text("q"), given.number("limit", _LIMIT)),
        "narrower": lambda index, given: index.narrower(given.text("q"), given.number("limit", _LIMIT)),
        "why": _why,
        "interpret": lambda index, given: index.interpret(given.text("q")),
        "synonyms": lambda index, given: index.synonyms(given.text("q")),
        "similar": similar,
    }
