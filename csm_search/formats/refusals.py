"""Why a reader gives nothing from a file or a record."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn, TypeVar

from csm_search.documents import Problem
from csm_search.errors import InputError

Item = TypeVar("Item")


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


def refuse(path: Path, line: int | None, cause: str) -> NoReturn:
    raise InputError(str(Problem(str(path), cause, line)))


def all_or_nothing(items: Iterable[Item | Problem]) -> Iterator[Item]:
    """Raise the first problem, for a file of which a part would mislead, such as an experiment's topics."""
    for item in items:
        if isinstance(item, Problem):
            raise InputError(str(item))
        yield item


class LeftOutError(InputError):
    """The page is sound, but not meant to be found. The message is the reason, such as `draft`."""


@dataclass(frozen=True, slots=True)
class Unpublished(Problem):
    """No fault, but a record that is not meant to be found. The cause is the reason, such as `draft`."""

    id: str = ""
