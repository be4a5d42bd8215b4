"""Keep unpublished records out, and take out those that were published before."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from csm_search.documents import Document, Problem
from csm_search.formats.refusals import Unpublished
from indexer.roots import FILE
from indexer.singles import WHOOSH

if TYPE_CHECKING:
    from csm_search import Index

Items = Iterable[Document | Problem]
STDIN = "standard input"


def published(items: Items, drafts: dict[str, str]) -> Iterator[Document | Problem]:
    """Pass on all but the unpublished records. `drafts` ends up with their ids and reasons.

    An id that `drafts` has at the start waits until the end, since a later line may withdraw it again.
    """
    last: dict[str, Document | Unpublished | None] = dict.fromkeys(drafts)
    for item in items:
        if isinstance(item, Unpublished) or (isinstance(item, Document) and item.id in last):
            last[item.id] = item
        else:
            yield item
    drafts.clear()
    drafts |= {name: item.cause for name, item in last.items() if isinstance(item, Unpublished)}
    yield from (item for item in last.values() if isinstance(item, Document))


def withdraw(index: "Index", ids: Iterable[str], spared: Iterable[str] = ()) -> int:
    """Remove the documents, except those of the `spared` sources and those that came from Python."""
    held = {name for name in ids if name and index.document(name)}
    if held:
        from_python = [name for name in index.sources() if not name.startswith((FILE, STDIN, WHOOSH))]
        held.difference_update(*map(index.ids, ["", *from_python, *spared]))
    return index.remove(sorted(held)).removed if held else 0
