"""The options that commands share. A command takes each group as one parameter: see `cli.py`."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

import csm_search
from csm_search.errors import InputError
from csm_search.scope import Filter, parse_filter
from indexer.output import print_json, print_lines

Commands = list[Callable[..., None]]
Limit = Annotated[int, typer.Option("--limit", "-n", min=0, help="How many to show.")]


@dataclass(frozen=True)
class Printing:
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False

    def show(self, result: object, lines: Iterable[str]) -> None:
        """Print the library's result as JSON, or else the lines that say the same to a person."""
        if self.as_json:
            print_json(result)
        else:
            print_lines(lines)


@dataclass(frozen=True)
class Common(Printing):
    """What every command on an index takes."""

    # Left to the library, a missing permission is a failure with its cause, and not wrong usage.
    path: Annotated[
        Path,
        typer.Option(
            "--index", envvar="CSM_INDEX", metavar="DIR", readable=False, help="The index's folder."
        ),
    ] = Path(".csm-index")

    def open(self, *, create: bool = False) -> "csm_search.Index":
        return csm_search.Index(self.path, create=create)


@dataclass(frozen=True)
class Filtered(Common):
    """What every query takes."""

    where: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=VALUE",
            help="Only documents with this field value. Repeat a name for any of several values.",
        ),
    ] = None
    since: Annotated[
        str | None, typer.Option(metavar="DATE|90d", help="Only documents of this day or later.")
    ] = None
    until: Annotated[
        str | None, typer.Option(metavar="DATE|90d", help="Only documents of this day or earlier.")
    ] = None

    def filter(self) -> Filter:
        with as_usage_error():
            return parse_filter(self.where or (), self.since, self.until)

    def open(self, *, create: bool = False) -> "csm_search.Index":
        scope = self.filter()
        return super().open(create=create).within(**scope)


@contextmanager
def as_usage_error() -> Iterator[None]:
    """A setting that the library refuses is wrong usage, and exits with 2."""
    try:
        yield
    except InputError as error:
        raise typer.BadParameter(str(error)) from error
