"""Terms that mean what a typed term means: pinned, narrower and broader ones."""

from collections.abc import Iterator
from itertools import accumulate

from csm_search.hierarchy.queries import broader, narrower
from csm_search.relations.curation import Curation
from csm_search.relations.query import Part, Query
from csm_search.retrieval.matching import (
    MAX_SPAN_WORDS,
    Added,
    content_words,
    index_key,
    search_key,
)
from csm_search.retrieval.settings import SearchSettings
from csm_search.store.snapshot import Snapshot
from csm_search.text.tags import JAPANESE_NOUNS, MARKS, STOP_WORDS

_MAX_LOOKED_UP = 64


def spans(query: Query) -> list[Part]:
    """The query and every run of a few of its words, each taken as one term. The longest come first."""
    found = []
    for start, first in enumerate(query.words):
        run = () if first.tag in MARKS else query.words[start : start + MAX_SPAN_WORDS]
        keys = zip(run, accumulate(word.key for word in run), strict=True)
        found += [Part(key, start, end) for end, (last, key) in enumerate(keys, start + 1) if last.key]
    found.sort(key=lambda span: span.start - span.end)
    return [*found, Part(query.key, 0, len(query.words))] if query.key else found


def pinned_terms(
    snapshot: Snapshot, query: Query, curation: Curation, settings: SearchSettings
) -> Iterator[Added]:
    for span in spans(query) if curation.pinned else ():
        for key, spelling in Curation(snapshot, [span.key]).pinned.items():
            if key in curation.pinned:
                yield Added(
                    search_key(spelling), settings.pinned_weight, "pinned", spelling, query.as_typed(span)
                )


def hierarchy_terms(snapshot: Snapshot, query: Query, settings: SearchSettings) -> Iterator[Added]:
    """For each term of the query, the linked terms that some document holds."""
    typed = {word.stem for word in content_words(query)}
    # A long query says what it means by itself, and each word's other senses add noise.
    weight = settings.hierarchy_weight / max(len(typed), 1)
    for part in [part for part in query.parts if _is_whole(query, part)][:_MAX_LOOKED_UP]:
        text = query.as_typed(part)
        for origin, linked, limit in (
            ("narrower", narrower, settings.narrower),
            ("broader", broader, settings.broader),
        ):
            found = [
                Added(key, weight * term.score, origin, term.term, text if linked is narrower else None)
                for term in (linked(snapshot, text, 2 * limit, "default") if limit else ())
                if term.score >= settings.min_hierarchy_score
                and (key := search_key(term.term)) not in typed
                and snapshot.term(index_key(snapshot, key)) is not None
            ]
            yield from found[:limit]


def _is_whole(query: Query, part: Part) -> bool:
    """Whether it is no stop word, and cuts no Japanese compound: 東京大学 is not any 大学."""
    words = query.words

    def joined(right: int) -> bool:
        return 0 < right < len(words) and {words[right - 1].tag, words[right].tag} <= JAPANESE_NOUNS

    return not (words[part.start].tag in STOP_WORDS or joined(part.start) or joined(part.end))
