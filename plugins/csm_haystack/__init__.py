"""A django-haystack engine: Whoosh, with a csm index that follows it and expands its searches."""

from csm_search import needs_extra

with needs_extra("django"):
    from csm_haystack.engine import CsmEngine, added_terms, csm_index, interpretation

__all__ = ["CsmEngine", "added_terms", "csm_index", "interpretation"]
