"""Commands that bring the terms to a site: serve, and export static, skos, csv, solr and meilisearch."""

import io
import secrets
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO

import typer

from csm_search.errors import InputError, needs_extra
from indexer.options import Commands, Common, Filtered
from indexer.output import count, print_json, print_lines, say
from indexer.progress import progress_bar

if TYPE_CHECKING:
    from csm_search import Index
    from csm_web import Entry

_STDOUT = Path("-")

FileArgument = Annotated[
    Path, typer.Argument(dir_okay=False, allow_dash=True, help="The file; - is standard output.")
]


def serve(
    common: Filtered,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free port.")] = 8000,
    workers: Annotated[int, typer.Option(min=1, max=64, help="Server processes.")] = 1,
    allow_origin: Annotated[
        list[str] | None,
        typer.Option(metavar="ORIGIN", help="A site whose pages may call the API. Repeatable."),
    ] = None,
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A host name to answer to. Repeatable.")
    ] = None,
    page: Annotated[bool, typer.Option(help="Serve the review page at /.")] = True,
    edit: Annotated[
        bool, typer.Option("--edit", help="Let the review page change the rules, from this machine only.")
    ] = False,
) -> None:
    """Serve the JSON API, the element's script and a page for judging the results."""
    with needs_extra("web"):
        from csm_web import server

    if not host.strip():
        raise typer.BadParameter("give an address; 0.0.0.0 means all", param_hint="--host")
    if edit and not page:
        raise typer.BadParameter("it needs the page, so leave out --no-page", param_hint="--edit")
    scope = common.filter()
    scope["since"], scope["until"] = common.since, common.until  # as typed, so that 90d moves on each day
    key = secrets.token_urlsafe(16) if edit else ""

    def listening(url: str) -> None:
        editing = {"edit_url": f"{url}#key={key}"} if edit else {}
        if common.as_json:
            print_json({"url": url, **editing})
            return
        say(f"Serving {common.path} at {url} (Ctrl-C stops)")
        if edit:
            say(f"To edit, open {editing['edit_url']}")

    site = server.Site(common.path, tuple(allow_origin or ()), tuple(allow_host or ()), page, scope, key)
    server.serve(site, host, port, workers, listening)


@dataclass(frozen=True)
class Extent:
    limit: Annotated[int, typer.Option(min=1, max=50, help="Terms of each kind to keep for a term.")] = 10
    min_documents: Annotated[
        int | None,
        typer.Option(min=1, help="Leave out rarer terms.", show_default="1 to 3, by the index's size"),
    ] = None

    @contextmanager
    def entries(self, index: "Index", parts: bool = False, pages: int = 0) -> Iterator[Iterator["Entry"]]:
        from csm_web import ExportSettings, entries

        with progress_bar("Exporting") as progress:
            settings = ExportSettings(self.limit, self.min_documents, parts, pages)
            yield entries(index, settings, progress=progress)


def static(
    common: Filtered,
    extent: Extent,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder of the site.")],
    pages: Annotated[int, typer.Option(min=0, max=10, help="Best pages to list for each term.")] = 0,
    similar: Annotated[int, typer.Option(min=0, max=20, help="Similar pages to list for each page.")] = 0,
) -> None:
    """Write sharded JSON and the element's script, for a site without a server."""
    from csm_web import export_static, similar_lists

    if folder == _STDOUT:
        raise typer.BadParameter("this export is many files: name a folder", param_hint="DIR")
    _keep_out_of_index(folder, common.path)
    with common.open() as index, extent.entries(index, parts=True, pages=pages) as entries:
        written = export_static(entries, folder, similar_lists(index, similar))
    size = f"{count(written.files, 'file')}, {written.bytes / 1000:,.0f} KB"
    common.show(written, [f"Wrote {count(written.terms, 'term')} to {folder}: {size}"])


def skos(
    common: Filtered,
    extent: Extent,
    file: FileArgument,
    base: Annotated[str | None, typer.Option(metavar="IRI", help="What concepts' names start with.")] = None,
) -> None:
    """Write a SKOS thesaurus in Turtle."""
    from csm_web import export_skos

    with common.open() as index, extent.entries(index) as entries:
        write_file(common, file, partial(export_skos, entries, base=base))


def csv(
    common: Filtered,
    extent: Extent,
    file: FileArgument,
    queries: Annotated[Path | None, typer.Option(metavar="FILE", help="Only these, one a line.")] = None,
) -> None:
    """Write a row for each pair of terms, to review in a spreadsheet."""
    from csm_search.formats.lists.terms import read_queries
    from csm_web import export_csv, query_entries

    with common.open() as index, extent.entries(index) as entries:
        wanted = entries if queries is None else query_entries(index, read_queries(queries), extent.limit)
        write_file(common, file, partial(export_csv, wanted))


def solr(common: Filtered, file: FileArgument) -> None:
    """Write a synonyms file for Solr, Elasticsearch or OpenSearch."""
    from csm_web import export_solr

    with common.open() as index:
        write_file(common, file, partial(export_solr, index))


def meilisearch(common: Filtered, file: FileArgument) -> None:
    """Write the synonyms setting of a Meilisearch index."""
    from csm_web import export_meilisearch

    with common.open() as index:
        write_file(common, file, partial(export_meilisearch, index))


def _keep_out_of_index(target: Path, index: Path) -> None:
    if target.resolve().is_relative_to(index.resolve()):
        raise InputError(f"{target} is in the index's folder. Name a place outside it")


def write_file(common: Common, file: Path, write: Callable[[BinaryIO], int], unit: str = "term") -> None:
    """An export that fails or is interrupted on the way leaves an earlier file as it was."""
    if file == _STDOUT:
        if common.as_json:
            raise typer.BadParameter("the export itself goes to standard output", param_hint="--json")
        if sys.stdout.isatty():  # A pinned term may hold control codes.
            write(buffer := io.BytesIO())
            print_lines(buffer.getvalue().decode("utf-8-sig").splitlines())
        else:
            write(sys.stdout.buffer)
        return
    _keep_out_of_index(file, common.path)
    if file.exists() and not file.is_file():
        raise InputError(f"{file} is not a regular file")
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".csm-", dir=file.resolve().parent) as staging:
        new = Path(staging, "export")
        with new.open("wb") as stream:
            written = write(stream)
        if file.exists():
            shutil.copymode(file, new)
        new.replace(file.resolve())
    result = {f"{unit}s": written, "bytes": file.stat().st_size}
    common.show(result, [f"Wrote {count(written, unit)} to {file}"])


COMMANDS: Commands = [serve]
EXPORTS: Commands = [static, skos, csv, solr, meilisearch]
