"""From a query's text to weighted term keys."""

from csm_search.relations.query import query_words


def typed_query(text: str) -> dict[str, float]:
    """Each indexed word's key, weighted by how often it was typed."""
    query: dict[str, float] = {}
    for word in query_words(text):
        if key := word.key:
            query[key] = query.get(key, 0.0) + 1.0
    return query
