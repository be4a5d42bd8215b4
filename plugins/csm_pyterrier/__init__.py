"""csm-search's retrieval and expansion as PyTerrier transformers. They need no Java."""

from csm_pyterrier.transformers import Expander, Retriever

__all__ = ["Expander", "Retriever"]
