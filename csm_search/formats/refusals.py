"""Why a reader gives nothing from a file or a record."""

from dataclasses import dataclass

from csm_search.documents import Problem
from csm_search.errors import InputError


class UnreadableError(InputError):
    """The file is damaged or past a limit."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.line = line


def problem_of(source: str, error: Exception) -> Problem:
    """What to tell the user of an error that arose in reading a source."""
    if isinstance(error, OSError) and error.strerror:
        return Problem(source, error.strerror)
    return Problem(source, str(error), error.line if isinstance(error, UnreadableError) else None)


class LeftOutError(InputError):
    """The page is sound, but not meant to be found. The message is the reason, such as `draft`."""


@dataclass(frozen=True, slots=True)
class Unpublished(Problem):
    """No fault, but a record that is not meant to be found. The cause is the reason, such as `draft`."""

    id: str = ""
