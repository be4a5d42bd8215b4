"""Carry out an `add` or `sync`: once, or again whenever its files change."""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from csm_search import Index, Problem
from csm_search.errors import CsmError, InputError, needs_extra
from csm_search.formats.lists.terms import read_terms
from csm_search.formats.options import MAX_PAGE_BYTES
from csm_search.formats.reading import read_articles
from csm_search.formats.sites.places import OUTSIDE
from csm_search.formats.sites.site import MACHINERY
from indexer.options import open_index
from indexer.output import say
from indexer.progress import progress_bar
from indexer.sources.options import merged, read_options
from indexer.sources.roots import NOTE, Roots
from indexer.sources.singles import STDIN, WHOOSH, source_name
from indexer.syncing.feeding import NO_ARTICLES
from indexer.syncing.report import Report
from indexer.syncing.updating import NO_PDF, Update

_FILES_NAMED = 5
# A file that stays out for any other reason was understood: it is a draft, or the like.
_NOT_READ = frozenset(
    {"unsupported", "hidden", "link", "excluded", "without text", MACHINERY, OUTSIDE, NO_ARTICLES, NO_PDF}
)


@dataclass(frozen=True)
class Request:
    """What `add` was asked for, or with `prune`, `sync`."""

    prune: bool
    paths: Sequence[str]
    stdin: bool
    whoosh: Path | None
    options: Mapping[str, Any]
    force: bool
    terms: Path | None
    plain_counts: bool | None
    scheduler: str | None
    watch: bool

    @property
    def everything(self) -> bool:
        """Whether it is for all the paths that were added before."""
        return self.prune and not (self.paths or self.stdin or self.whoosh)


def run(request: Request, path: Path) -> Iterator[Report]:
    """Yield a report for each pass. A mistyped name is found before an index is made for it."""
    listed = read_terms(request.terms) if request.terms else None
    names = [*request.paths, *([str(request.whoosh)] if request.whoosh else [])]
    if names and not (request.stdin or any(map(os.path.exists, names))):
        raise InputError(f"{', '.join(names)}: no such file or folder")
    with _cluster(request.scheduler) as executor, open_index(path, create=not request.everything) as index:
        if listed is not None:
            index.set_term_list(listed)
        if request.plain_counts is not None:
            index.set_plain_counts(request.plain_counts)
        if request.everything and not index.note(NOTE):
            raise InputError("no folder or file has been added to this index: name one")
        if request.watch:
            yield from _watch(index, request, names, executor)
        else:
            yield _once(index, request, executor)


def _watch(index: Index, request: Request, names: list[str], executor: Executor | None) -> Iterator[Report]:
    from indexer.syncing.watching import Watched, changes

    def paths() -> list[str]:
        # While the index is being replaced, there is a moment without one.
        with suppress(CsmError):
            return names or [root.path for root in Roots(index) if not root.old_path]
        return []

    say("Watching for changes. Stop with Ctrl-C")
    watched = Watched(str(index.path), paths)
    for turn, _ in enumerate(changes(watched)):
        try:
            report = _once(index, request, executor)
        except CsmError as error:
            if not turn:
                raise
            report = Report(problems=[Problem("error", str(error))])
        watched.settings, watched.due = report.settings, report.due
        if not turn or report.added or report.updated or report.removed or report.problems:
            yield report
        # Later passes neither overrule a doubt nor withdraw what another command has excluded since.
        request = replace(request, options=merged({}, request.options), force=False)


def _once(index: Index, request: Request, executor: Executor | None) -> Report:
    report = Report()
    with index.writing(), progress_bar("Indexing") as progress:
        update = Update(index, request.prune, report, progress, executor)
        if request.stdin:
            _load_stdin(update, request.options)
        if request.whoosh:
            _load_whoosh(update, request.whoosh, request.options)
        if not (request.paths or request.everything):
            update.restore_replaced()
            return report
        walk = update.paths(request.paths, request.options, request.force)
        update.restore_replaced(walk.files)
    report.settings = walk.sites.consulted
    if report.is_blank and _NOT_READ.issuperset(report.skipped_files.values()):
        report.problems.append(_nothing_to_read(request.paths, report.skipped_files))
    return report


def _nothing_to_read(paths: Sequence[str], skipped: Mapping[str, str]) -> Problem:
    named = [f"{name} ({reason})" for name, reason in skipped.items()]
    if len(named) > _FILES_NAMED:
        named[_FILES_NAMED:] = [f"and {len(named) - _FILES_NAMED:,} more, which --verbose names"]
    cause = f"has nothing that can be read. Skipped: {', '.join(named)}" if named else "has no documents"
    if NO_ARTICLES in skipped.values():
        cause += ". Name the fields of records with --id-field and --text-field"
    return Problem(", ".join(paths) or "the index's paths", cause)


def _load_stdin(update: Update, given: Mapping[str, Any]) -> None:
    options = read_options(merged({}, given))
    if options.format in MAX_PAGE_BYTES:
        raise InputError("standard input has to hold records, since a page takes its id from its file's name")
    update.stream(STDIN, STDIN, read_articles(sys.stdin.buffer, options.format or "jsonl", STDIN, options))
    # One batch after another is how a pipe is used: the earlier ones have not gone anywhere.
    update.report.gone = 0


def _load_whoosh(update: Update, folder: Path, given: Mapping[str, Any]) -> None:
    from csm_search.formats.records.whoosh import read_whoosh

    source = source_name(update.index, WHOOSH, folder)
    options = merged(merged({}, update.index.note(source) or {}), given)
    update.stream(source, str(folder), read_whoosh(folder, read_options(options)))
    if given:
        update.index.set_note(source, options)


@contextmanager
def _cluster(address: str | None) -> Iterator[Executor | None]:
    if address is None:
        yield None
        return
    with needs_extra("dask"):
        from distributed import Client
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from error
    with client:
        yield client.get_executor(pure=False)
