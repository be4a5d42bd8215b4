"""Bring an index up to date with files and folders, reading only what changed."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from csm_search import Changes, Index, Source
from csm_search.formats.options import can_read_pdf
from indexer.sources.fingerprints import Outcome
from indexer.sources.moves import find_roots
from indexer.sources.roots import FILE, Roots, States, file_states
from indexer.syncing.bad_rows import deleted_records
from indexer.syncing.claims import Claims, Items, published, withdraw
from indexer.syncing.feeding import NO_ARTICLES, refuse_empty, sources
from indexer.syncing.report import Report
from indexer.syncing.surveying import Survey
from indexer.syncing.walking import File, Walk

NO_PDF = "PDF (to read them: pip install '.[pdf]')"


@dataclass(frozen=True)
class Update:
    """One run of `add`, or with `prune` of `sync`. Hold the writer's lock throughout."""

    index: Index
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

        drafts: dict[str, str] = {}
        self.report.take(self._load([Source(source, published(reported(), drafts), prune=self.prune)]))
        self.report.removed += withdraw(self.index, drafts)
        self.report.unpublished += len(drafts)

    def paths(self, paths: Sequence[str], options: Mapping[str, Any], force: bool) -> Walk:
        """Index the files at these paths, or with none, at all the earlier ones."""
        roots, report = Roots(self.index), self.report
        survey = Survey(roots, paths, options, prune=self.prune, force=force)
        files, states = list(survey.walk.files.values()), roots.known
        report.problems += survey.problems
        report.skipped_files |= survey.walk.skipped
        report.files += len(files)

        claims = Claims(self.index, files)
        changed = self._changed(files, states, claims.unfinished)
        removed, kept = survey.missing_files()
        if changed or removed:
            states = self._apply(claims, changed, removed, states)
        if not claims.are_settled(states):
            states = self._settle(claims, states)
        for file in files:
            outcome = Outcome.of(states.get(file.name))
            report.note_file(file.name, outcome, len(claims.drafts.get(file.source, ())))
        report.gone += sum(states[file.name].gone for file in files if file.name in states)
        report.gone += sum(states[name].documents for name in kept if name in states)
        return survey.walk

    def _apply(self, claims: Claims, changed: list[File], removed: list[str], states: States) -> States:
        """Read the changed files, and take out the removed ones. Returns the files' states after that."""
        claims.begin(changed)
        exact = _exact(states) - {file.name for file in changed}
        read = claims.enforce(sources(changed, self.prune, self.progress), exact)
        # Removals come last, so that records which only moved to another file are never missing.
        changes = self._load(chain(read, (Source(FILE + name, (), prune=True) for name in removed)))
        self.report.take(replace(changes, gone=0))
        states = file_states(self.index)
        if (deleted := deleted_records(self.index, changed, changes.problems, states)) and self.prune:
            self.report.removed += self.index.remove(deleted).removed
            states = file_states(self.index)
        return states

    def _changed(self, files: Iterable[File], states: States, unfinished: Collection[str]) -> list[File]:
        """The files that have to be read."""
        changed = []
        for file in files:
            outcome = Outcome.of(state := states.get(file.name))
            again = file.source in unfinished or (outcome.left_out == NO_ARTICLES and file.expected)
            if state and outcome.holds_for(file.fingerprint) and not (again or (self.prune and state.gone)):
                self.report.unchanged += state.documents - state.gone
            elif file.kind == "pdf" and not file.expected and not can_read_pdf():
                self.report.skipped_files[file.name] = NO_PDF
            else:
                changed.append(file)
        self.report.read += len(changed)
        return changed

    def _settle(self, claims: Claims, states: States) -> States:
        """Give each id to the last file that has it. Returns the files' states after that."""
        if withdrawn := claims.withdraw():
            self.report.removed += withdrawn
            states = file_states(self.index)
        if losers := claims.losers(states):
            self._read_again(claims, losers, _exact(states))
            states = file_states(self.index)
        claims.finish(states)
        return states

    def restore_replaced(self, covered: Collection[str] = ()) -> None:
        """When a record is removed, the version that it had replaced comes back, from whatever path."""
        states = file_states(self.index) if self.report.removed else {}
        # Without a fingerprint, a file may lack records because `remove` took them.
        if names := {name for name, it in states.items() if it.shadowed and it.fingerprint} - set(covered):
            roots = Roots(self.index)
            find_roots(roots)
            walk = Walk(roots, [root.location for root in roots.outermost()])
            last_first = [file for file in reversed(walk.files.values()) if file.name in names]
            claims = Claims(self.index, [])
            claims.begin(last_first)
            self._read_again(claims, last_first, ())
            claims.finish(file_states(self.index))

    def _read_again(self, claims: Claims, files: Sequence[File], exact: Collection[str]) -> None:
        expected = [file._replace(expected=True) for file in files]
        changes = self._load(claims.enforce(sources(expected, False, self.progress), exact))
        takeovers = changes.takeovers if changes.updated else ()
        self.report.take(Changes(added=changes.added, updated=changes.updated, takeovers=takeovers))

    def _load(self, given: Iterable[Source]) -> Changes:
        return self.index.load(given, executor=self.executor)


def _exact(states: States) -> set[str]:
    """The files that still give every document that they hold in the index."""
    return {name for name, state in states.items() if not state.gone}
