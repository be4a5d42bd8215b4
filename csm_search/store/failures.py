"""Turn what goes wrong in an index folder into the library's errors."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import lmdb

from csm_search.errors import IndexFormatError, IndexNotFoundError, StorageError

FAILURES = (OSError, lmdb.Error, IndexFormatError, IndexNotFoundError)
_DAMAGE = (
    lmdb.InvalidError,
    lmdb.CorruptedError,
    lmdb.PageNotFoundError,
    lmdb.NotFoundError,
    lmdb.VersionMismatchError,
    lmdb.IncompatibleError,
    lmdb.BadTxnError,
    lmdb.CursorFullError,
)


@contextmanager
def reporting(folder: Path, verb: str) -> Iterator[None]:
    """The message names the folder once, however deeply these are nested."""
    try:
        yield
    except (IndexFormatError, IndexNotFoundError) as error:
        if str(error).startswith(str(folder)):
            raise
        raise type(error)(f"{folder}: {error}") from None
    except _DAMAGE as error:
        raise IndexFormatError(f"{folder}: the index is damaged or truncated ({error})") from error
    except (OSError, lmdb.Error) as error:
        # LMDB reports a write that was cut short as an input/output error.
        hint = ". Is the disk full?" if verb != "read" and "output error" in str(error) else ""
        raise StorageError(f"{folder}: cannot {verb} the index: {error}{hint}") from error
