"""Read the files that hold a site's settings. Those written as code are never run."""

import ast
import os
import re
from contextlib import suppress
from functools import cache
from pathlib import Path

from csm_search.documents import Problem
from csm_search.formats.decoding import decode
from csm_search.formats.options import MAX_PAGE_BYTES
from csm_search.formats.pages.front_matter import split_front_matter
from csm_search.formats.refusals import UnreadableError, problem_of
from csm_search.formats.settings import Settings, parse, texts
from csm_search.formats.unpacking import read_bytes

WHOLE = "whole file"
"""Under this name, the settings of a file hold it as written."""


class BrokenSettingsError(Exception):
    """What the settings would leave out cannot be known."""

    def __init__(self, path: Path, cause: str, line: int | None = None) -> None:
        self.problem = Problem(str(path), cause, line)


class Files:
    """Reads each folder's names and each settings file once."""

    def __init__(self) -> None:
        self.read: dict[Path, Settings | Problem] = {}
        self.names = cache(_names)
        self.starting = cache(self._starting)

    def _starting(self, folder: Path, start: str) -> list[str]:
        return sorted(name for name in self.names(folder) if name.startswith(start))

    def settings(self, folder: Path, *names: str) -> Settings:
        """The settings in the first of these files that the folder has. Of a page, its front matter."""
        name = next((name for name in names if name in self.names(folder)), None)
        if name is None:
            return Settings()
        if (path := folder / name) not in self.read:
            try:
                self.read[path] = _settings(path)
            except (OSError, UnreadableError) as error:
                self.read[path] = problem_of(str(path), error)
        if isinstance(found := self.read[path], Problem):
            raise BrokenSettingsError(path, found.cause, found.line)
        return found


def _names(folder: Path) -> frozenset[str]:
    with suppress(OSError):
        return frozenset(os.listdir(folder))  # noqa: PTH208
    return frozenset()


def _settings(path: Path) -> Settings:
    with path.open("rb") as file:
        text, syntax = decode(read_bytes(file, MAX_PAGE_BYTES["markdown"])), path.suffix[1:]
    if syntax == "py":
        return Settings.of(_constants(text))
    if syntax in ("js", "mjs", "cjs", "ts"):
        return Settings({WHOLE: text})
    if syntax in ("toml", "json", "yaml", "yml"):
        whole = parse(text, syntax, "the settings file")
        return Settings(Settings.of(whole) | {WHOLE: whole})
    return split_front_matter(text, "markdown")[0] or Settings()


def _constants(source: str) -> dict[str, object]:
    """The literal values that a Python file assigns or adds to names."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError) as error:
        raise UnreadableError(f"the settings file cannot be read: {error}") from error
    found: dict[str, object] = {}
    for node in ast.walk(tree):
        match node:
            case (
                ast.Assign([ast.Name(name)], value)
                | ast.AnnAssign(ast.Name(name), _, ast.expr() as value)
                | ast.AugAssign(ast.Name(name), _, value)
                | ast.Call(ast.Attribute(ast.Name(name), "append" | "extend"), [value])
            ):
                if (new := _literal(name, value)) is not None:
                    found[name] = texts(found[name]) + texts(new) if name in found else new
    return found


def _literal(name: str, value: ast.expr) -> object:
    """Of a computed list of what to leave out, every text that it mentions."""
    with suppress(ValueError, TypeError):
        return ast.literal_eval(value)
    if not re.search("exclude|ignore", name, re.IGNORECASE):
        return None
    return [node.value for node in ast.walk(value) if isinstance(node, ast.Constant)]
