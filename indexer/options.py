"""What every command takes: `--index` and `--json`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from csm_search.errors import InputError

if TYPE_CHECKING:
    from csm_search import Index

DEFAULT_INDEX = Path(".csm-index")

# Left to the library, a missing permission is a failure with its cause, and not wrong usage.
IndexOption = Annotated[
    Path,
    typer.Option("--index", envvar="CSM_INDEX", metavar="DIR", readable=False, help="The index's folder."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]


def open_index(path: Path, *, create: bool = False) -> "Index":
    """Open the index. The import waits until here, so that `--help` loads no numpy."""
    from csm_search import Index

    return Index(path, create=create)


@contextmanager
def as_usage_error() -> Iterator[None]:
    """A setting that the library refuses is wrong usage, and exits with 2."""
    try:
        yield
    except InputError as error:
        raise typer.BadParameter(str(error)) from error
