"""Bring an index up to date with files and folders, reading only what changed."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Any

from csm_search import Changes, Index, Source
from csm_search.formats.options import can_read_pdf
from indexer.sources.fingerprints import Outcome
from indexer.sources.moves import find_roots
from indexer.sources.names import FILE
from indexer.sources.roots import Roots, States, file_states
from indexer.syncing.bad_rows import deleted_records
from indexer.syncing.reading import Items, refuse_empty, sources
from indexer.syncing.report import NO_ARTICLES, NO_PDF, Report
from indexer.syncing.scanning import Scan
from indexer.syncing.shared_ids import SharedIds, published, removable
from indexer.syncing.walking import File, Walk


@dataclass
class Update:
    """One pass of `add`, or with `prune` of `sync`. Hold the writer's lock throughout."""

    index: Index
    prune: bool = False
    progress: Callable[[int, int], None] = lambda *_: None
    executor: Executor | None = None
    report: Report = field(default_factory=Report)

    def stream(self, source: str, label: str, items: Items) -> None:
        """Load records that come from no file, and whose number is not known."""

        def reported() -> Items:
            for number, item in enumerate(refuse_empty(items, label) if self.prune else items):
                self.progress(number, 0)
                yield item

        drafts: dict[str, str] = {}
        self.report.take(self.load([Source(source, published(reported(), drafts), prune=self.prune)]))
        self.remove(removable(self.index, drafts))
        self.report.unpublished += len(drafts)

    def paths(self, paths: Sequence[str], options: Mapping[str, Any], force: bool) -> None:
        """Index the files at these paths, or with none, at all the earlier ones."""
        roots, report = Roots(self.index), self.report
        self._states = roots.known
        scan = Scan(roots, paths, options, prune=self.prune, force=force)
        files = list(scan.walk.files.values())
        report.problems += scan.problems
        report.skipped_files |= scan.walk.skipped
        report.settings = scan.walk.sites.consulted

        shared = SharedIds(self.index, files)
        changed = self._changed(files, shared.unfinished)
        report.files, report.read = len(files), len(changed)
        if changed or scan.to_remove:
            self._apply(shared, changed, scan.to_remove)
        if not shared.is_settled(self._states):
            self.remove(shared.unpublished())
            self._read_again(shared, shared.displaced(self._states), self._without_gone_records())
            shared.finish(self._states)

        for file in files:
            state = self._states.get(file.name)
            report.note_file(file.name, state, len(shared.drafts.get(file.source, ())))
        report.gone += sum(self._states[name].documents for name in scan.kept if name in self._states)
        self.restore_replaced(scan.walk.files)
        report.fail_if_nothing_read(paths)

    def _changed(self, files: Iterable[File], unfinished: Collection[str]) -> list[File]:
        """The files that have to be read."""
        changed = []
        for file in files:
            outcome = Outcome.of(state := self._states.get(file.name))
            again = file.source in unfinished or (outcome.left_out == NO_ARTICLES and file.expected)
            if state and outcome.holds_for(file.fingerprint) and not (again or (self.prune and state.gone)):
                self.report.unchanged += state.documents - state.gone
            elif file.kind == "pdf" and not file.expected and not can_read_pdf():
                self.report.skipped_files[file.name] = NO_PDF
            else:
                changed.append(file)
        return changed

    def _apply(self, shared: SharedIds, changed: list[File], removed: list[str]) -> None:
        """Read the changed files, and take out the removed ones."""
        shared.begin(changed)
        current = self._without_gone_records() - {file.name for file in changed}
        read = shared.deferring(sources(changed, self.prune, self.progress), current)
        # Removals come last, so that records which only moved to another file are never missing.
        changes = self.load(chain(read, (Source(FILE + name, (), prune=True) for name in removed)))
        self.report.take(replace(changes, gone=0))
        deleted = deleted_records(self.index, changed, changes.problems, self._states)
        self.remove(deleted if self.prune else [])

    def restore_replaced(self, covered: Collection[str] = ()) -> None:
        """When a record is removed, the version that it had replaced comes back, from whatever path."""
        states = self._states if self.report.removed else {}
        # Without a fingerprint, a file may lack records because `remove` took them.
        if names := {name for name, it in states.items() if it.shadowed and it.fingerprint} - set(covered):
            roots = Roots(self.index)
            find_roots(roots)
            walk = Walk(roots, [root.location for root in roots.outermost()])
            last_first = [file for file in reversed(walk.files.values()) if file.name in names]
            shared = SharedIds(self.index, [])
            shared.begin(last_first)
            self._read_again(shared, last_first, ())
            shared.finish(self._states)

    def _read_again(self, shared: SharedIds, files: Sequence[File], current: Collection[str]) -> None:
        """Let files take the ids that have come free. Their other records were counted before."""
        if expected := [file._replace(expected=True) for file in files]:
            changes = self.load(shared.deferring(sources(expected, False, self.progress), current))
            takeovers = changes.takeovers if changes.updated else ()
            self.report.take(Changes(added=changes.added, updated=changes.updated, takeovers=takeovers))

    def _without_gone_records(self) -> set[str]:
        return {name for name, state in self._states.items() if not state.gone}

    @cached_property
    def _states(self) -> States:
        """The indexed files. `load` and `remove` drop this cache."""
        return file_states(self.index)

    def load(self, given: Iterable[Source]) -> Changes:
        vars(self).pop("_states", None)
        return self.index.load(given, executor=self.executor)

    def remove(self, ids: list[str]) -> None:
        if ids:
            vars(self).pop("_states", None)
            self.report.removed += self.index.remove(ids).removed
