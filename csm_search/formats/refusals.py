"""The two reasons why a reader gives nothing more from a file."""

from csm_search.documents import Problem
from csm_search.errors import InputError


class UnreadableError(InputError):
    """The file is damaged or past a limit."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.line = line

    def problem(self, source: str) -> Problem:
        return Problem(source, str(self), self.line)


class LeftOutError(InputError):
    """The page is sound, but not meant to be found. The message is the reason, such as `draft`."""
