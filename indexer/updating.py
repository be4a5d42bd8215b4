"""Bring an index up to date with files and folders, reading only what changed."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import chain
from typing import TYPE_CHECKING, Any

from csm_search.documents import Document, Problem, Source, SourceState
from indexer.feeding import LEFT_OUT, Feed, Items, refuse_empty
from indexer.report import Report
from indexer.roots import FILE, Roots
from indexer.walking import File, Walk

if TYPE_CHECKING:
    from csm_search import Index

_UNKNOWN = SourceState("", 0, 0, 0)
_NO_PDF = "PDF (to read them: pip install '.[pdf]')"


@dataclass(frozen=True)
class Update:
    """One run of `add`, or with `prune` of `sync`. Hold the writer's lock throughout."""

    index: "Index"
    prune: bool
    report: Report
    progress: Callable[[int, int], None]
    executor: Executor | None = None

    def stream(self, source: str, label: str, items: Items) -> None:
        """Load records that come from no file, and whose number is not known."""

        def reported() -> Items:
            for number, item in enumerate(refuse_empty(items, label) if self.prune else items):
                self.progress(number, 0)
                yield item

        self._load([Source(source, reported(), prune=self.prune)])

    def _load(self, sources: Iterable[Source]) -> None:
        self.report.take(self.index.load(sources, executor=self.executor))

    def paths(self, paths: Sequence[str], options: Mapping[str, Any]) -> None:
        roots = Roots(self.index)
        self.report.problems += [
            Problem(path, "no such file or folder") for path in paths if not os.path.exists(path)
        ]
        given = {roots.admit(path, options): path for path in paths if os.path.exists(path)}
        walk = Walk(roots, os.path.realpath(self.index.path))
        accepted = []
        for location, path in given.items():
            found = walk.visit(location)
            # A file that stays out, such as a picture that `site/*` matched, is not an empty source.
            empty = not found if os.path.isdir(location) else found and os.path.getsize(location) == 0
            if not (empty and self.prune):
                accepted.append(location)
            else:
                cause = "has nothing to index, so nothing was removed. To remove its documents, use `remove`"
                self.report.problems.append(Problem(path, cause))
                walk.files = {name: file for name, file in walk.files.items() if file.location != location}
        if accepted:
            roots.save()
        self.report.problems += walk.problems
        self.report.skipped_files |= walk.skipped
        self.report.files += len(walk.files)
        known = file_states(self.index)

        def expected(file: File) -> bool:
            return file.location in given or (file.name in known and known[file.name].documents > 0)

        feed = Feed(self._changed(walk.files.values(), known, expected), self.prune, expected, self.progress)
        vanished = self._vanished(roots, walk, accepted, known)
        # Removals come last, so that records which only moved to another file are never missing.
        self._load(chain(feed.sources(), (Source(FILE + name, (), prune=True) for name in vanished)))
        self.report.skipped_files |= feed.skipped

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
                self.report.gone += state.gone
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
    ) -> list[str]:
        """The files to forget. Those that `add` keeps are counted as gone."""
        unseen = [name for name in known if name not in walk.files]
        absent = roots.names_under(locations, unseen)
        unknown = set(roots.names_under(walk.unreadable, absent))
        vanished = roots.names_under(walk.links, unseen)
        settled = unknown.union(vanished)
        rest = [name for name in absent if name not in settled]
        if self.prune:
            return vanished + rest
        self.report.gone += sum(known[name].documents for name in rest)
        return vanished

    def restore_shadowed(self) -> None:
        """When a record that had replaced another file's is removed, that file's version comes back."""
        if not self.report.removed:
            return
        # Without a fingerprint, a file may lack records because `remove` took them.
        states = file_states(self.index)
        shadowed = [name for name, state in states.items() if state.shadowed and state.fingerprint]
        roots = Roots(self.index)
        walk = Walk(roots, os.path.realpath(self.index.path))
        for location in {root.location for root in map(roots.owner, shadowed) if root}:
            walk.visit(location)

        def sources(file: File) -> Iterable[Source]:
            return Feed([file], False, lambda _: True, self.progress).sources()

        for file in filter(None, map(walk.files.get, shadowed)):
            items = (item for source in sources(file) for item in source.documents)
            if any(isinstance(item, Document) and self.index.document(item.id) is None for item in items):
                self.report.added += self.index.load(sources(file), executor=self.executor).added


def file_states(index: "Index") -> dict[str, SourceState]:
    """What the index remembers of each file, by name."""
    return {
        name.removeprefix(FILE): state for name, state in index.sources().items() if name.startswith(FILE)
    }
