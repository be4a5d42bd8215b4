"""Related terms in the search box of a MkDocs site."""

from csm_search import needs_extra

with needs_extra("mkdocs"):
    from csm_mkdocs.plugin import RelatedTermsPlugin

__all__ = ["RelatedTermsPlugin"]
