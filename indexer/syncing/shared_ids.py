"""Of the files that give one id, the last decides: it has the document, or keeps it out as a draft.

A pass reads only the changed files, so it keeps that rule in two steps. While they are read, `deferring`
holds back the records whose id a later file is known to have. Afterwards, the pass removes what is
`unpublished`, and reads the `displaced` files again, since an id that they lost may have come free.
"""

import hashlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from csm_search import Document, Index, Problem, Source
from csm_search.formats.refusals import Unpublished
from indexer.sources.names import FILE, STDIN, WHOOSH
from indexer.sources.roots import States
from indexer.syncing.reading import Items
from indexer.syncing.walking import File

_NOTE = "claims"
_EARLIER = -1
"""The rank of a file that is not in the pass."""


class SharedIds:
    """The ids of one pass's files, which come in order. A note in the index carries them between passes."""

    def __init__(self, index: Index, files: Sequence[File]) -> None:
        self._index = index
        self._files = files
        self._rank = {file.source: at for at, file in enumerate(files)}
        drafts, overruled, unfinished, settled = index.note(_NOTE) or [{}, [], [], ""]
        self._settled: str = settled
        """The `_digest` at the last `finish`."""
        self._reading: set[str] = set()
        self.drafts: dict[str, dict[str, str]] = drafts
        """By source, the reason for each unpublished id."""
        self._overruled = set(overruled)
        """The sources with a record that a later one calls a draft."""
        self.unfinished = set(unfinished)
        """The sources to read again, since a run stopped between committing them and noting their drafts."""

    def begin(self, files: Iterable[File]) -> None:
        """Note the files that are about to be read, in case the run stops before `finish`."""
        self._reading = {file.source for file in files if not file.is_page}
        if self._reading:
            self.unfinished |= self._reading
            self._save("")

    def deferring(self, sources: Iterable[Source], current: Collection[str]) -> Iterator[Source]:
        """The sources, each leaving an id to a later file that calls it a draft, or that holds it.

        Only the `current` files are known to still give every id that they hold.
        """
        ranked = sorted((self._rank.get(name, _EARLIER), name) for name in self.drafts)
        last_draft = {key: rank for rank, name in ranked for key in self.drafts[name]}

        def allowed(name: str, items: Items, rank: int) -> Items:
            self._overruled.discard(name)
            for item in published(items, self.drafts.setdefault(name, {})):
                if isinstance(item, Document) and last_draft.get(item.id, rank) > rank:
                    self._overruled.add(name)
                else:
                    yield item

        def yields(rank: int, other: str) -> bool:
            later = self._rank.get(other, _EARLIER) > rank
            return rank < _EARLIER or (later and other.removeprefix(FILE) in current)

        for source in sources:
            # A file from outside the pass is read only to bring back free ids, so it yields to every other.
            rank = self._rank.get(source.name, _EARLIER - 1)
            documents = allowed(source.name, source.documents, rank)
            yield replace(source, documents=documents, yields_to=partial(yields, rank))

    def is_settled(self, states: States) -> bool:
        return not self._reading and self._settled == self._digest(states)

    def unpublished(self) -> list[str]:
        """The indexed documents that a file calls drafts, unless a later file has them."""
        names = [file.source for file in self._files if not file.is_page]
        drafts = ((at, self.drafts[name]) for at, name in enumerate(names) if self.drafts.get(name))
        return [key for at, ids in drafts for key in removable(self._index, ids, names[at + 1 :])]

    def displaced(self, states: States) -> list[File]:
        """The files to read again, since a record that they lost may be theirs by now."""
        found: list[File] = []
        for file in self._files:
            state = states.get(file.name)
            # The index forgets a file whose last document is removed, and with it what the file lost.
            lost = state.shadowed if state else not file.is_page
            # A file with gone records is not `current`, so an earlier one that is read again takes its ids.
            if lost or file.source in self._overruled or (state and state.gone and found):
                found.append(file)
        return found

    def finish(self, states: States) -> None:
        """Comes last, so that the next run completes one that stops before it."""
        held = {FILE + name for name in states}.union(self._rank)
        self.drafts = {name: ids for name, ids in self.drafts.items() if name in held}
        self._overruled &= held
        self.unfinished = (self.unfinished - self._reading) & held
        self._save(self._digest(states))

    def _digest(self, states: States) -> str:
        """Changes whenever an id may have to change hands."""
        if not (any(self.drafts.values()) or self.displaced(states)):
            return ""
        files = [(file.name, states.get(file.name)) for file in self._files]
        return hashlib.sha256(ascii(files).encode()).hexdigest()

    def _save(self, settled: str) -> None:
        drafts = {name: ids for name, ids in self.drafts.items() if ids}
        note = [drafts, sorted(self._overruled), sorted(self.unfinished), settled]
        self._index.set_note(_NOTE, note if any(note) else None)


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


def removable(index: Index, ids: Iterable[str], spared: Iterable[str] = ()) -> list[str]:
    """Those of the ids that are indexed, but not from Python or one of the `spared` sources."""
    held = {name for name in ids if name and index.document(name)}
    if held:
        from_python = [name for name in index.sources() if not name.startswith((FILE, STDIN, WHOOSH))]
        held.difference_update(*map(index.ids, ["", *from_python, *spared]))
    return sorted(held)
