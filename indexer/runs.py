"""Carry out an `add` or `sync`: once, or again whenever its files change."""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from csm_search.errors import InputError, needs_extra
from csm_search.formats.names import MAX_PAGE_BYTES
from csm_search.formats.reading import read_documents
from csm_search.formats.terms import read_terms
from indexer.options import open_index
from indexer.output import say
from indexer.progress import progress_bar
from indexer.report import Report
from indexer.roots import Roots
from indexer.rules import read_options
from indexer.updating import Update

if TYPE_CHECKING:
    from csm_search import Index

_STDIN = "standard input"


@dataclass(frozen=True)
class Request:
    prune: bool
    paths: Sequence[str]
    stdin: bool
    whoosh: Path | None
    options: Mapping[str, Any]

    @property
    def has_input(self) -> bool:
        return bool(self.paths or self.stdin or self.whoosh)


def run(
    request: Request, path: Path, *, terms: Path | None, scheduler: str | None, watch: bool
) -> Iterator[Report]:
    """Yield a report for each pass. A mistyped name is found before an index is made for it."""
    listed = read_terms(terms) if terms else None
    names = [*request.paths, *([str(request.whoosh)] if request.whoosh else [])]
    if names and not (request.stdin or any(map(os.path.exists, names))):
        raise InputError(f"{', '.join(names)}: no such file or folder")
    create = request.has_input or not request.prune
    with _cluster(scheduler) as executor, open_index(path, create=create) as index:
        if listed is not None:
            index.set_term_list(listed)
        if request.prune and not request.has_input:
            names = _earlier_paths(index)
            request = replace(request, paths=names)
        if not watch:
            yield _once(index, request, executor)
            return
        from indexer.watching import changes

        say("Watching for changes. Stop with Ctrl-C")
        for turn, _ in enumerate(changes(names, os.path.realpath(path))):
            report = _once(index, request, executor)
            if not turn or report.added or report.updated or report.removed or report.problems:
                yield report


def _earlier_paths(index: "Index") -> list[str]:
    if paths := [os.path.relpath(root.path) for root in Roots(index).outermost()]:
        return paths
    raise InputError("no folder or file has been added to this index: name one")


def _once(index: "Index", request: Request, executor: Executor | None) -> Report:
    report = Report()
    with index.writing(), progress_bar("Indexing") as progress:
        update = Update(index, request.prune, report, progress, executor)
        if request.stdin:
            _load_stdin(update, request.options)
        if request.whoosh:
            _load_whoosh(update, request.whoosh, request.options)
        if request.paths:
            update.paths(request.paths, request.options)
        update.restore_shadowed()
    return report


def _load_stdin(update: Update, given: Mapping[str, Any]) -> None:
    options = read_options(given)
    if options.format in MAX_PAGE_BYTES:
        raise InputError("standard input has to hold records, since a page takes its id from its file's name")
    update.stream(
        _STDIN, _STDIN, read_documents(sys.stdin.buffer, options.format or "jsonl", _STDIN, options)
    )
    # One batch after another is how a pipe is used: the earlier ones have not gone anywhere.
    update.report.gone = 0


def _load_whoosh(update: Update, folder: Path, given: Mapping[str, Any]) -> None:
    from csm_search.formats.whoosh import read_whoosh

    source = f"whoosh:{os.path.relpath(folder.resolve(), update.index.path.resolve())}"
    options = {**(update.index.note(source) or {}), **given}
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
