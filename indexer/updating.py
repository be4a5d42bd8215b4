"""Bring an index up to date with files and folders, reading only what changed."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from itertools import chain
from typing import TYPE_CHECKING, Any

from csm_search.documents import Changes, Problem, Source, SourceState
from indexer.feeding import LEFT_OUT, Feed, Items, refuse_empty
from indexer.report import Report
from indexer.roots import FILE, Roots
from indexer.shadowing import claimants, standing, yielding
from indexer.walking import File, Walk

if TYPE_CHECKING:
    from csm_search import Index

_UNKNOWN = SourceState("", 0, 0, 0)
_SETTLED = "settled"
_NO_PDF = "PDF (to read them: pip install '.[pdf]')"


@dataclass(frozen=True)
class Update:
    """One run of `add`, or with `prune` of `sync`. Hold the writer's lock throughout."""

    index: "Index"
    prune: bool
    report: Report
    progress: Callable[[int, int], None]
    executor: Executor | None = None
    _covered: set[str] = field(default_factory=set)

    def stream(self, source: str, label: str, items: Items) -> None:
        """Load records that come from no file, and whose number is not known."""

        def reported() -> Items:
            for number, item in enumerate(refuse_empty(items, label) if self.prune else items):
                self.progress(number, 0)
                yield item

        self.report.take(
            self.index.load([Source(source, reported(), prune=self.prune)], executor=self.executor)
        )

    def paths(self, paths: Sequence[str], options: Mapping[str, Any]) -> None:
        roots = Roots(self.index)
        self.report.problems += [
            Problem(path, "no such file or folder") for path in paths if not os.path.exists(path)
        ]
        given = {roots.admit(path, options): path for path in paths if os.path.exists(path)}
        walk = Walk(roots, os.path.realpath(self.index.path))
        accepted = [location for location, path in given.items() if self._visit(walk, location, path)]
        if accepted:
            roots.save()
        self.report.problems += walk.problems
        self.report.skipped_files |= walk.skipped
        self.report.files += len(walk.files)
        self._covered.update(walk.files)
        files, known = list(walk.files.values()), file_states(self.index)

        def expected(file: File) -> bool:
            return file.location in given or (file.name in known and known[file.name].documents > 0)

        changed = self._changed(files, known, expected)
        read = {file.name for file in changed}
        vanished, kept = self._vanished(roots, walk, accepted, known)
        if changed or vanished:
            feed = Feed(changed, self.prune, expected, self.progress)
            sources = yielding(feed.sources(), files, _exact(known) - read)
            # Removals come last, so that records which only moved to another file are never missing.
            removals = (Source(FILE + name, (), prune=True) for name in vanished)
            self.report.take(
                replace(self.index.load(chain(sources, removals), executor=self.executor), gone=0)
            )
            self.report.skipped_files |= feed.skipped
            known = file_states(self.index)
        known = self._settle(files, known, read)
        self.report.gone += sum(known[name].gone for name in walk.files if name in known)
        self.report.gone += sum(known[name].documents for name in kept if name in known)

    def _visit(self, walk: Walk, location: str, path: str) -> bool:
        """Walk a given path, unless it is empty and `sync` would remove all that it had."""
        found = walk.visit(location)
        # A file that stays out, such as a picture that `site/*` matched, is not an empty source.
        empty = not found if os.path.isdir(location) else found and os.path.getsize(location) == 0
        if not (empty and self.prune):
            return True
        cause = "has nothing to index, so nothing was removed. To remove its documents, use `remove`"
        self.report.problems.append(Problem(path, cause))
        walk.files = {name: file for name, file in walk.files.items() if file.location != location}
        return False

    def _changed(
        self, files: Iterable[File], known: Mapping[str, SourceState], expected: Callable[[File], bool]
    ) -> list[File]:
        changed = []
        for file in files:
            state = known.get(file.name, _UNKNOWN)
            fingerprint, _, reason = state.fingerprint.partition(LEFT_OUT)
            same = fingerprint == file.fingerprint and not (self.prune and state.gone)
            if same and not (reason and expected(file)):
                self.report.unchanged += state.documents - state.gone
                if reason:
                    self.report.skipped_files[file.name] = reason
            elif file.kind == "pdf" and not expected(file) and not find_spec("pypdf"):
                self.report.skipped_files[file.name] = _NO_PDF
            else:
                changed.append(file)
        self.report.read += len(changed)
        return changed

    def _vanished(
        self, roots: Roots, walk: Walk, locations: Sequence[str], known: Mapping[str, SourceState]
    ) -> tuple[list[str], list[str]]:
        """The files to forget, and the missing ones that `add` keeps."""
        unseen = [name for name in known if name not in walk.files]
        absent = roots.names_under(locations, unseen)
        unknown = set(roots.names_under(walk.unreadable, absent))
        vanished = roots.names_under(walk.links, unseen)
        settled = unknown.union(vanished)
        rest = [name for name in absent if name not in settled]
        return (vanished + rest, []) if self.prune else (vanished, rest)

    def _settle(
        self, files: Sequence[File], known: dict[str, SourceState], read: set[str]
    ) -> dict[str, SourceState]:
        """Give each shared id to the last file that has it. Returns the files' states after that."""
        shared = any(known.get(file.name, _UNKNOWN).shadowed for file in files)
        # The note is written last, so that the next run finishes one that is interrupted before it.
        if not shared or self.index.note(_SETTLED) == standing(files, known):
            return known
        self._read_again(yielding(self._sources(claimants(files, known, read)), files, _exact(known)))
        known = file_states(self.index)
        self.index.set_note(_SETTLED, standing(files, known))
        return known

    def restore_shadowed(self) -> None:
        """When a record is removed, the version that it had replaced comes back, from whatever path."""
        if not self.report.removed:
            return
        # Without a fingerprint, a file may lack records because `remove` took them.
        states = file_states(self.index)
        names = {
            name for name, state in states.items() if state.shadowed and state.fingerprint
        } - self._covered
        roots = Roots(self.index)
        walk = Walk(roots, os.path.realpath(self.index.path))
        for root in roots.outermost() if names else ():
            walk.visit(root.location)
        last_first = [file for file in reversed(walk.files.values()) if file.name in names]
        self._read_again(replace(source, yields_to=lambda _: True) for source in self._sources(last_first))

    def _sources(self, files: Sequence[File]) -> Iterable[Source]:
        return Feed(files, False, lambda _: True, self.progress).sources()

    def _read_again(self, sources: Iterable[Source]) -> None:
        changes = self.index.load(sources, executor=self.executor)
        self.report.added += changes.added
        self.report.updated += changes.updated
        if changes.updated:
            self.report.take(Changes(takeovers=changes.takeovers))


def _exact(states: Mapping[str, SourceState]) -> set[str]:
    return {name for name, state in states.items() if not state.gone}


def file_states(index: "Index") -> dict[str, SourceState]:
    """What the index remembers of each file, by name."""
    return {
        name.removeprefix(FILE): state for name, state in index.sources().items() if name.startswith(FILE)
    }
