"""What every command takes: `--index` and `--json`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from csm_search import Index

DEFAULT_INDEX = Path(".csm-index")

IndexOption = Annotated[
    Path, typer.Option("--index", envvar="CSM_INDEX", metavar="DIR", help="The index's folder.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]


def open_index(path: Path, *, create: bool = False) -> "Index":
    """Open the index. The import waits until here, so that `--help` loads no numpy."""
    from csm_search import Index

    return Index(path, create=create)
