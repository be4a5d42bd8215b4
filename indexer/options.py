"""What every command takes, `--index` and `--json`, and the filters that every query takes."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from csm_search.errors import InputError
from csm_search.scope import parse_filter

if TYPE_CHECKING:
    from csm_search import Index

DEFAULT_INDEX = Path(".csm-index")

# Left to the library, a missing permission is a failure with its cause, and not wrong usage.
IndexOption = Annotated[
    Path,
    typer.Option("--index", envvar="CSM_INDEX", metavar="DIR", readable=False, help="The index's folder."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Where = Annotated[
    list[str] | None,
    typer.Option(
        "--where",
        metavar="NAME=VALUE",
        help="Only documents with this field value. Repeat a name for any of several values.",
    ),
]
Since = Annotated[
    str | None, typer.Option("--since", metavar="DATE|90d", help="Only documents of this day or later.")
]
Until = Annotated[
    str | None, typer.Option("--until", metavar="DATE|90d", help="Only documents of this day or earlier.")
]


def open_index(
    path: Path,
    *,
    create: bool = False,
    where: Sequence[str] | None = None,
    since: str | None = None,
    until: str | None = None,
) -> "Index":
    """Open the index, under any filters. The import waits until here, so that `--help` loads no numpy."""
    from csm_search import Index

    with as_usage_error():
        scope = parse_filter(where or (), since, until)
    return Index(path, create=create).within(**scope)


@contextmanager
def as_usage_error() -> Iterator[None]:
    """A setting that the library refuses is wrong usage, and exits with 2."""
    try:
        yield
    except InputError as error:
        raise typer.BadParameter(str(error)) from error
