"""Find descriptions in articles."""

from csm_search.documents import Document
from csm_search.store.descriptions import Description


def harvest(document: Document, listed: tuple[str, ...]) -> list[Description]:
    """Runs in the analysis workers. `listed` is the user's term list."""
    return []
