"""Commands that change which documents an index holds: add, sync and remove."""

import io
import sys
from typing import Annotated

import typer

from indexer.options import Commands, Common
from indexer.output import count, say
from indexer.syncing.request import Remembered, Request

Paths = Annotated[
    list[str] | None, typer.Argument(metavar="PATH", help="Folders and files; - is standard input.")
]


def add(request: Request, remembered: Remembered, paths: Paths = None) -> None:
    """Index new and changed files. What has gone is kept."""
    if not (paths or request.from_whoosh or request.terms or request.plain_counts is not None):
        if not _is_piped():
            raise typer.BadParameter("name a folder or file, or pipe JSON Lines in", param_hint="PATH")
        paths = ["-"]
    _update(request, remembered, paths or [], prune=False)


def sync(request: Request, remembered: Remembered, paths: Paths = None) -> None:
    """Add, and remove what has gone. With no PATH, all that was added before."""
    _update(request, remembered, paths or [], prune=True)


def _update(request: Request, remembered: Remembered, paths: list[str], *, prune: bool) -> None:
    from indexer.syncing.runs import Run

    if request.watch and "-" in paths:
        raise typer.BadParameter("standard input cannot be watched", param_hint="--watch")
    for report in Run(request, paths, remembered.given(), prune).passes():
        report.show(request)
        if report.problems and not request.watch:
            raise typer.Exit(1)


def _is_piped() -> bool:
    """Whether standard input has data. Under cron or CI it is no terminal, yet empty."""
    stream = sys.stdin.buffer
    return not stream.isatty() and (not isinstance(stream, io.BufferedReader) or bool(stream.peek(1)))


def remove(
    common: Common,
    targets: Annotated[list[str], typer.Argument(metavar="ID", help="Ids, or indexed files and folders.")],
) -> None:
    """Remove documents from the index. Files on disk are not touched."""
    from indexer.syncing.removing import remove_targets

    with common.open() as index:
        changes = remove_targets(index, targets)
    for problem in changes.problems:
        say(str(problem))
    restored = f"; {changes.added:,} that they had replaced came back" if changes.added else ""
    common.show(changes, [f"Removed {count(changes.removed, 'document')}{restored}"])
    if changes.problems:
        raise typer.Exit(1)


COMMANDS: Commands = [add, sync, remove]
