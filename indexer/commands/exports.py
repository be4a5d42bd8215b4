"""The commands that write out all terms: export static, skos, csv, solr and meilisearch."""

import io
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO

import typer

from csm_search.errors import InputError
from indexer.options import DEFAULT_INDEX, IndexOption, JsonOption, Since, Until, Where, open_index
from indexer.output import count, print_json, print_line
from indexer.progress import progress_bar

if TYPE_CHECKING:
    from csm_search import Index
    from csm_web import Entry

_STDOUT = Path("-")
app = typer.Typer()
export = typer.Typer(help="Write out all terms with their related, broader and narrower terms, or synonyms.")
app.add_typer(export, name="export", no_args_is_help=True, rich_help_panel="Sites")

FileArgument = Annotated[
    Path, typer.Argument(dir_okay=False, allow_dash=True, help="The file; - is standard output.")
]
LimitOption = Annotated[int, typer.Option(min=1, max=50, help="Terms of each kind to keep for a term.")]
MinimumOption = Annotated[
    int | None, typer.Option(min=1, help="Leave out rarer terms.", show_default="1 to 3, by the index's size")
]


@export.command()
def static(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder of the site.")],
    limit: LimitOption = 10,
    pages: Annotated[int, typer.Option(min=0, max=10, help="Best pages to list for each term.")] = 0,
    similar: Annotated[int, typer.Option(min=0, max=20, help="Similar pages to list for each page.")] = 0,
    min_documents: MinimumOption = None,
    where: Where = None,
    since: Since = None,
    until: Until = None,
    path: IndexOption = DEFAULT_INDEX,
    as_json: JsonOption = False,
) -> None:
    """Write sharded JSON and the element's script, for a site without a server."""
    from csm_web import export_static, similar_lists

    if folder == _STDOUT:
        raise typer.BadParameter("this export is many files: name a folder", param_hint="DIR")
    _keep_out_of_index(folder, path)
    index = open_index(path, where=where, since=since, until=until)
    with _entries(index, limit, min_documents, parts=True, pages=pages) as entries:
        written = export_static(entries, folder, similar_lists(index, similar))
    if as_json:
        print_json(written)
    else:
        size = f"{count(written.files, 'file')}, {written.bytes / 1000:,.0f} KB"
        print_line(f"Wrote {count(written.terms, 'term')} to {folder}: {size}")


@export.command()
def skos(
    file: FileArgument,
    base: Annotated[str | None, typer.Option(metavar="IRI", help="What concepts' names start with.")] = None,
    limit: LimitOption = 10,
    min_documents: MinimumOption = None,
    where: Where = None,
    since: Since = None,
    until: Until = None,
    path: IndexOption = DEFAULT_INDEX,
    as_json: JsonOption = False,
) -> None:
    """Write a SKOS thesaurus in Turtle."""
    from csm_web import export_skos

    with _entries(open_index(path, where=where, since=since, until=until), limit, min_documents) as entries:
        write_file(file, partial(export_skos, entries, base=base), path, as_json)


@export.command()
def csv(
    file: FileArgument,
    queries: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Only these queries, one on each line.")
    ] = None,
    limit: LimitOption = 10,
    min_documents: MinimumOption = None,
    where: Where = None,
    since: Since = None,
    until: Until = None,
    path: IndexOption = DEFAULT_INDEX,
    as_json: JsonOption = False,
) -> None:
    """Write a row for each pair of terms, to review in a spreadsheet."""
    from csm_search.formats.lists.terms import read_queries
    from csm_web import export_csv, query_entries

    index = open_index(path, where=where, since=since, until=until)
    asked = None if queries is None else read_queries(queries)
    with _entries(index, limit, min_documents) as entries:
        wanted = entries if asked is None else query_entries(index, asked, limit)
        write_file(file, partial(export_csv, wanted), path, as_json)


@export.command()
def solr(
    file: FileArgument,
    where: Where = None,
    since: Since = None,
    until: Until = None,
    path: IndexOption = DEFAULT_INDEX,
    as_json: JsonOption = False,
) -> None:
    """Write a synonyms file for Solr, Elasticsearch or OpenSearch."""
    from csm_web import export_solr

    with open_index(path, where=where, since=since, until=until) as index:
        write_file(file, partial(export_solr, index), path, as_json)


@export.command()
def meilisearch(
    file: FileArgument,
    where: Where = None,
    since: Since = None,
    until: Until = None,
    path: IndexOption = DEFAULT_INDEX,
    as_json: JsonOption = False,
) -> None:
    """Write the synonyms setting of a Meilisearch index."""
    from csm_web import export_meilisearch

    with open_index(path, where=where, since=since, until=until) as index:
        write_file(file, partial(export_meilisearch, index), path, as_json)


def _keep_out_of_index(target: Path, index: Path) -> None:
    if target.resolve().is_relative_to(index.resolve()):
        raise InputError(f"{target} is in the index's folder. Name a place outside it")


@contextmanager
def _entries(
    index: "Index", limit: int, min_documents: int | None, parts: bool = False, pages: int = 0
) -> Iterator[Iterator["Entry"]]:
    from csm_web import ExportSettings, entries

    with index, progress_bar("Exporting") as progress:
        yield entries(index, ExportSettings(limit, min_documents, parts, pages), progress=progress)


def write_file(
    file: Path, write: Callable[[BinaryIO], int], index: Path, as_json: bool, unit: str = "term"
) -> None:
    """An export that fails or is interrupted on the way leaves an earlier file as it was."""
    if file == _STDOUT:
        if as_json:
            raise typer.BadParameter("the export itself goes to standard output", param_hint="--json")
        _print(write)
        return
    _keep_out_of_index(file, index)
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
    if as_json:
        print_json({f"{unit}s": written, "bytes": file.stat().st_size})
    else:
        print_line(f"Wrote {count(written, unit)} to {file}")


def _print(write: Callable[[BinaryIO], int]) -> None:
    if not sys.stdout.isatty():
        write(sys.stdout.buffer)
        return
    # A pinned term may hold control codes.
    write(buffer := io.BytesIO())
    for line in buffer.getvalue().decode("utf-8-sig").splitlines():
        print_line(line)
