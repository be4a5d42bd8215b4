"""A folder of pages whose generator is unknown, and the questions that each generator answers."""

import hashlib
import pickle
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path, PurePosixPath
from zoneinfo import ZoneInfo

from csm_search.formats.options import format_of
from csm_search.formats.pages.anchors import github_anchors
from csm_search.formats.settings import Settings
from csm_search.formats.sites.files import Files

EXCLUDED = "excluded by the site's settings"
MACHINERY = "site machinery"
DATED_NAME = re.compile(r"(\d{4}-\d\d?-\d\d?)-(.*)")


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
        """The settings that hold unless the page's own front matter says otherwise."""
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

    @cached_property
    def digest(self) -> bytes:
        """Changes with the generator and its settings."""
        return hashlib.sha256(pickle.dumps((type(self).__name__, self.config))).digest()

    @property
    def zone(self) -> tzinfo | None:
        """The time zone of dates that name none. None is this machine's."""
        with suppress(KeyError, ValueError, OSError):
            return ZoneInfo(self.config.text("timezone"))
        return None

    @property
    def publishes_future(self) -> bool:
        return bool(self.config.flag("future") or self.config.flag("buildfuture"))


class WithoutAddresses(Site):
    """A site whose addresses come from code, or from another host."""

    def address(self, path: PurePosixPath, page: Settings | None) -> str | None:
        return None


def as_file(path: PurePosixPath) -> str:
    return re.sub(r"(?i)(?<![^/])(_?index|readme)\.html?$", "", str(path))


def as_folder(path: PurePosixPath, slug: str, index_names: Iterable[str]) -> str:
    """`a/b/` for both `a/b.md` and `a/b/index.md`. A slug takes the place of `b`."""
    page = path.parent if path.stem.lower() in index_names else path.with_suffix("")
    return "".join(f"{part}/" for part in (page.parent / slug if slug else page).parts if part != "/")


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
