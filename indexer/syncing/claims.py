"""Of the files that give one id, the last decides: it has the document, or withdraws it as unpublished.

A run reads only the changed files, so it keeps that rule in two steps. While they are read, `enforce` holds
back the records that a later file is known to claim. Afterwards, unless the claims `are_settled`, `withdraw`
removes what has become unpublished, and the `losers` are read again, since an id may have come free.
A note in the index carries the claims from one run to the next.
"""

import hashlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from csm_search import Document, Index, Problem, Source
from csm_search.formats.refusals import Unpublished
from indexer.sources.roots import FILE, States
from indexer.sources.singles import STDIN, WHOOSH
from indexer.syncing.walking import File

Items = Iterable[Document | Problem]

_NOTE = "claims"


class Claims:
    """The claims among one run's files, which come in order. Any other file counts as earlier."""

    def __init__(self, index: Index, files: Sequence[File]) -> None:
        self._index = index
        self._files = files
        self._rank = {file.source: at for at, file in enumerate(files)}
        drafts, waiting, unfinished, settled = index.note(_NOTE) or [{}, [], [], ""]
        self._settled: str = settled
        """The `_digest` when the claims were last settled."""
        self._reading: set[str] = set()
        self.drafts: dict[str, dict[str, str]] = drafts
        """By source, the reason for each unpublished id."""
        self._waiting = set(waiting)
        """The sources with a record that a later one withdraws."""
        self.unfinished = set(unfinished)
        """The sources to read again, since a run stopped between committing them and noting their drafts."""

    def begin(self, files: Iterable[File]) -> None:
        """Note the files that are about to be read, in case the run stops before `finish`."""
        self._reading = {file.source for file in files if not file.is_page}
        if self._reading:
            self.unfinished |= self._reading
            self._save("")

    def enforce(self, sources: Iterable[Source], exact: Collection[str]) -> Iterator[Source]:
        """Leave an id to a later file that withdraws it, or that holds it and is among the `exact` ones."""
        ranked = sorted((self._rank.get(name, -1), name) for name in self.drafts)
        withdrawn = {key: rank for rank, name in ranked for key in self.drafts[name]}

        def allowed(name: str, items: Items, rank: int) -> Items:
            self._waiting.discard(name)
            for item in published(items, self.drafts.setdefault(name, {})):
                if isinstance(item, Document) and withdrawn.get(item.id, rank) > rank:
                    self._waiting.add(name)
                else:
                    yield item

        for source in sources:
            # A source from outside the run yields to every other.
            rank = self._rank.get(source.name, -2)

            def yields_to(other: str, rank: int = rank) -> bool:
                return rank < 0 or (self._rank.get(other, -1) > rank and other.removeprefix(FILE) in exact)

            yield replace(source, documents=allowed(source.name, source.documents, rank), yields_to=yields_to)

    def are_settled(self, states: States) -> bool:
        return not self._reading and self._settled == self._digest(states)

    def withdraw(self) -> int:
        """Remove the documents that a file calls unpublished, unless a later file has them."""
        later = [file.source for file in self._files if not file.is_page]
        return sum(
            withdraw(self._index, self.drafts.get(name, {}), later[at + 1 :])
            for at, name in enumerate(later)
            if self.drafts.get(name)
        )

    def losers(self, states: States) -> list[File]:
        """The files to read again, since a record that they lost may be theirs by now."""
        found: list[File] = []
        for file in self._files:
            state = states.get(file.name)
            # The index forgets a file whose last document is removed, and with it what the file lost.
            lost = state.shadowed if state else not file.is_page
            # Nothing yields to a file with gone records, so it has to take its others back.
            if lost or file.source in self._waiting or (state and state.gone and found):
                found.append(file)
        return found

    def finish(self, states: States) -> None:
        """Comes last, so that the next run completes one that stops before it."""
        held = {FILE + name for name in states}.union(self._rank)
        self.drafts = {name: ids for name, ids in self.drafts.items() if name in held}
        self._waiting &= held
        self.unfinished = (self.unfinished - self._reading) & held
        self._save(self._digest(states))

    def _digest(self, states: States) -> str:
        """Changes whenever an id may have to change hands."""
        if not (any(self.drafts.values()) or self.losers(states)):
            return ""
        files = [(file.name, states.get(file.name)) for file in self._files]
        return hashlib.sha256(ascii(files).encode()).hexdigest()

    def _save(self, settled: str) -> None:
        drafts = {name: ids for name, ids in self.drafts.items() if ids}
        note = [drafts, sorted(self._waiting), sorted(self.unfinished), settled]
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


def withdraw(index: Index, ids: Iterable[str], spared: Iterable[str] = ()) -> int:
    """Remove the documents, except those of the `spared` sources and those that came from Python."""
    held = {name for name in ids if name and index.document(name)}
    if held:
        from_python = [name for name in index.sources() if not name.startswith((FILE, STDIN, WHOOSH))]
        held.difference_update(*map(index.ids, ["", *from_python, *spared]))
    return index.remove(sorted(held)).removed if held else 0
