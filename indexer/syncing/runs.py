"""Carry out an `add` or `sync`: once, or again whenever its files change."""

import os
import sys
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from csm_search import Index, Problem
from csm_search.errors import CsmError, InputError, needs_extra
from csm_search.formats.lists.terms import read_terms
from csm_search.formats.options import MAX_PAGE_BYTES
from csm_search.formats.reading import read_articles
from indexer.output import say
from indexer.progress import progress_bar
from indexer.sources.names import STDIN, WHOOSH, source_name
from indexer.sources.options import merged, read_options
from indexer.sources.roots import NOTE
from indexer.syncing.report import Report
from indexer.syncing.request import Request
from indexer.syncing.updating import Update


class Run:
    """One `add`, or with `prune` one `sync`."""

    def __init__(self, request: Request, paths: list[str], options: dict[str, Any], prune: bool) -> None:
        self._request, self._options, self._prune = request, options, prune
        self._stdin, self._paths = "-" in paths, [path for path in paths if path != "-"]
        self._named = [*self._paths, *([str(request.from_whoosh)] if request.from_whoosh else [])]
        self._everything = prune and not (self._named or self._stdin)

    def passes(self) -> Iterator[Report]:
        """Yield a report for each pass. A mistyped name is found before an index is made for it."""
        request = self._request
        listed = read_terms(request.terms) if request.terms else None
        if self._named and not (self._stdin or any(map(os.path.exists, self._named))):
            raise InputError(f"{', '.join(self._named)}: no such file or folder")
        with _cluster(request.scheduler) as executor, request.open(create=not self._everything) as index:
            if listed is not None:
                index.set_term_list(listed)
            if request.plain_counts is not None:
                index.set_plain_counts(request.plain_counts)
            if self._everything and not index.note(NOTE):
                raise InputError("no folder or file has been added to this index: name one")
            yield from self._watch(index, executor) if request.watch else [self._once(index, executor)]

    def _watch(self, index: Index, executor: Executor | None) -> Iterator[Report]:
        from indexer.syncing.watching import Watcher

        say("Watching for changes. Stop with Ctrl-C")
        watcher = Watcher(index, self._named)
        for turn, _ in enumerate(watcher.changes()):
            try:
                report = self._once(index, executor)
            except CsmError as error:
                if not turn:
                    raise
                report = Report(problems=[Problem("error", str(error))])
            watcher.settings, watcher.due = report.settings, report.due
            if not turn or report.added or report.updated or report.removed or report.problems:
                yield report
            # `--force` and `--exclude ''` hold for one pass only: later, they could let private text in.
            self._request, self._options = replace(self._request, force=False), merged({}, self._options)

    def _once(self, index: Index, executor: Executor | None) -> Report:
        with index.writing(), progress_bar("Indexing") as progress:
            update = Update(index, self._prune, progress, executor)
            if self._stdin:
                self._load_stdin(update)
            if folder := self._request.from_whoosh:
                from csm_search.formats.records.whoosh import read_whoosh

                source = source_name(index, WHOOSH, folder)
                options = merged(merged({}, index.note(source) or {}), self._options)
                update.stream(source, str(folder), read_whoosh(folder, read_options(options)))
                if self._options:
                    index.set_note(source, options)
            if self._paths or self._everything:
                update.paths(self._paths, self._options, self._request.force)
            else:
                update.restore_replaced()
        return update.report

    def _load_stdin(self, update: Update) -> None:
        options = read_options(merged({}, self._options))
        if options.format in MAX_PAGE_BYTES:
            raise InputError("standard input has to hold records, since a page's id is its file's name")
        items = read_articles(sys.stdin.buffer, options.format or "jsonl", STDIN, options)
        update.stream(STDIN, STDIN, items)
        # One batch after another is how a pipe is used: the earlier ones have not gone anywhere.
        update.report.gone = 0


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
