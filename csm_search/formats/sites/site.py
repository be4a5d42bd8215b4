"""A folder of pages whose generator is unknown, and the questions that each generator answers."""

import ast
import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path, PurePosixPath
from zoneinfo import ZoneInfo

from csm_search.documents import Problem
from csm_search.formats.dates import readings
from csm_search.formats.decoding import decode, read_bytes
from csm_search.formats.options import MAX_PAGE_BYTES, format_of
from csm_search.formats.pages.anchors import github_anchors
from csm_search.formats.pages.front_matter import split_front_matter
from csm_search.formats.publishing import DATES
from csm_search.formats.refusals import UnreadableError
from csm_search.formats.settings import Settings, parse, texts

EXCLUDED = "excluded by the site's settings"
WHOLE = "whole file"
"""Under this name, the settings of a file hold it as written."""
MACHINERY = "site machinery"
DATED_NAME = re.compile(r"(\d{4}-\d\d?-\d\d?)-(.*)")


class BrokenSettingsError(Exception):
    """What the settings would leave out cannot be known."""

    def __init__(self, path: Path, cause: str, line: int | None = None) -> None:
        self.problem = Problem(str(path), cause, line)


class Files:
    """Reads each folder's names and each settings file once."""

    def __init__(self) -> None:
        self.read: dict[Path, Settings | UnreadableError] = {}
        self.names = cache(self._names)
        self.starting = cache(self._starting)

    def _names(self, folder: Path) -> frozenset[str]:
        with suppress(OSError):
            return frozenset(os.listdir(folder))  # noqa: PTH208
        return frozenset()

    def _starting(self, folder: Path, start: str) -> list[str]:
        return sorted(name for name in self.names(folder) if name.startswith(start))

    def settings(self, folder: Path, *names: str) -> Settings:
        """Those of the first of these files that the folder has: of a page, its front matter."""
        name = next((name for name in names if name in self.names(folder)), None)
        if name is None:
            return Settings()
        if (path := folder / name) not in self.read:
            try:
                self.read[path] = _settings(path)
            except UnreadableError as error:
                self.read[path] = error
            except OSError as error:
                self.read[path] = UnreadableError(error.strerror or str(error))
        if isinstance(found := self.read[path], UnreadableError):
            raise BrokenSettingsError(path, str(found), found.line)
        return found


@dataclass(frozen=True)
class Site:
    """Paths are relative to `content`, and addresses to the site's root."""

    content: Path
    config: Settings = field(default_factory=Settings)
    prefix: str = ""
    """The address of `content`, such as `ja/`."""

    def owns(self, path: PurePosixPath) -> bool:
        """Whether the file is a source, and not part of the built site."""
        return True

    def refusal(self, path: PurePosixPath, files: Files) -> str:
        """Why the file is not published, whatever it says itself."""
        return ""

    def inherited(self, path: PurePosixPath, files: Files) -> Settings:
        """What the page's own front matter is laid over."""
        dated = "_posts" in path.parts and DATED_NAME.match(path.name)
        return Settings(date=dated[1]) if dated else Settings()

    def address(self, path: PurePosixPath, page: Settings | None) -> str | None:
        """None if it cannot be known. `page` is None for a file without front matter."""
        settings, kind = page or Settings(), format_of(path.name)
        if "_posts" in path.parts or settings.text("id") not in ("", path.stem):
            return None
        if kind == "rst":
            return None if "slug" in settings else as_file(path.with_suffix(".html"))
        if kind != "markdown":
            return as_file(path)
        return as_folder(path, settings.text("slug"), ("index", "_index", "readme"))

    def declared(self, page: Settings) -> str:
        """The address that front matter gives, if the generator heeds it."""
        return page.text("url", "permalink")

    def anchors(self, headings: list[tuple[str, str]]) -> list[str]:
        """For each Markdown heading's text and explicit id, the id in the built page or an empty string."""
        return github_anchors(headings)

    @property
    def zone(self) -> tzinfo | None:
        """That of dates which name none. None is this machine's."""
        with suppress(KeyError, ValueError, OSError):
            return ZoneInfo(self.config.text("timezone"))
        return None

    @property
    def publishes_future(self) -> bool:
        return bool(self.config.flag("future") or self.config.flag("buildfuture"))


def as_file(path: PurePosixPath) -> str:
    return re.sub(r"(?i)(?<![^/])(_?index|readme)\.html?$", "", str(path))


def as_folder(path: PurePosixPath, slug: str, index_names: Iterable[str]) -> str:
    """`a/b/` for both `a/b.md` and `a/b/index.md`. A slug takes the place of `b`."""
    page = path.parent if path.stem.lower() in index_names else path.with_suffix("")
    return "".join(f"{part}/" for part in (page.parent / slug if slug else page).parts if part != "/")


def moment_of(page: Settings) -> datetime | None:
    """The page's date, unless it has none or one that can be read in two ways."""
    found = next(filter(None, (readings(text) for name in DATES for text in page.texts(name))), set())
    return found.pop() if len(found) == 1 else None


def filled(pattern: str, values: Mapping[str, str | None], moment: datetime | None) -> str | None:
    """A permalink pattern with its `:names` replaced, or None if one of them has no known value."""
    dated = {"year": "%Y", "month": "%m", "day": "%d"} if moment else {}
    known = {**{name: f"{moment:{code}}" for name, code in dated.items()}, **values}
    parts = re.split(r":([a-z_]+)", pattern)
    if any(known.get(name) is None for name in parts[1::2]):
        return None
    address = "".join(known[part] or "" if at % 2 else part for at, part in enumerate(parts))
    return re.sub("/+", "/", address).lstrip("/")


def matches(path: PurePosixPath | str, globs: Iterable[str]) -> bool:
    """Whether a glob matches the path or a folder above it. To be safe, `*` matches across folders."""
    name = str(path).strip("/")
    patterns = (each.strip("/").replace("**/", "*") for glob in globs for each in _alternatives(glob))
    return any(fnmatchcase(name, each) or fnmatchcase(name, f"{each}/*") for each in patterns)


def _alternatives(glob: str) -> list[str]:
    if not (braces := re.search(r"\{([^{}]*)\}", glob)):
        return [glob]
    before, after = glob[: braces.start()], glob[braces.end() :]
    return [each for choice in braces[1].split(",") for each in _alternatives(before + choice + after)]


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
    """The literal values that a Python file assigns or adds to names. It is never run."""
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
