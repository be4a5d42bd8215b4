"""The failures that the library reports. All share `CsmError`."""

from collections.abc import Iterator
from contextlib import contextmanager


class CsmError(Exception):
    """The base of every failure. The message is fit to show to a user."""


class InputError(CsmError, ValueError):
    """A file, document, query or setting cannot be used."""


class IndexNotFoundError(CsmError):
    """There is no index at the path."""


class IndexFormatError(CsmError):
    """The index is damaged, foreign, or of a newer format."""


class StorageError(CsmError):
    """The index cannot be read or written: a full disk, missing permissions."""


class MissingExtraError(CsmError, ImportError):
    """An optional dependency is not installed."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wrap the imports of an optional dependency, so that its absence names the install command."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"{error.name} is not installed. In the csm-search checkout, run: pip install '.[{extra}]'"
        ) from error
