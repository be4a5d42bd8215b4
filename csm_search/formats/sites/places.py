"""What a file's path, and the other files of its site, say about it."""

import hashlib
import os
import pickle
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import quote, urljoin

from csm_search.documents import Problem
from csm_search.formats.options import MAX_PAGE_BYTES, format_of
from csm_search.formats.publishing import verdict
from csm_search.formats.refusals import LeftOutError
from csm_search.formats.settings import Settings
from csm_search.formats.sites import hugo, jekyll, mkdocs, others
from csm_search.formats.sites.files import BrokenSettingsError, Files
from csm_search.formats.sites.site import MACHINERY, Site

BROKEN_SITE = "in a site whose settings cannot be read"
OUTSIDE = "not part of the site"

_GENERATORS = (hugo, jekyll, mkdocs, others)
_BY_FOLDER_NAME = {"_drafts": "draft", "_layouts": MACHINERY, "_includes": MACHINERY}
# Beside a site's content, these hold templates and examples.
_PROJECT_FOLDERS = frozenset({"archetypes", "layouts", "themes", "templates", "overrides", "scaffolds"})


class Place(NamedTuple):
    """Where a file stands in its site."""

    left_out: str = ""
    """Why the file is not to be read, if so."""
    digest: str = ""
    """Changes when the same bytes may give other documents."""
    site: Site = Site(Path())
    within: str = ""
    """The file's path in the site's content."""
    inherited: Settings = Settings()
    base_url: str = ""
    base_address: str = ""
    """The address within the site that is served at `base_url`."""

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.within.removesuffix(".gz"))

    def url(self, page: Settings | None, canonical: str = "") -> str:
        """The page's address, or an empty string where it cannot be known."""
        declared = self.site.declared(page or Settings())
        if "{" in declared or "/:" in declared:  # a template or a pattern
            return ""
        if not self.base_url or "://" in declared:
            return declared or canonical
        if declared and isinstance(self.site, hugo.Unconfigured):
            return _joined(self.base_url, declared)
        address = declared.lstrip("/") if declared else self.site.address(self.path, page)
        if address is None:
            return ""
        if address.startswith(self.base_address):
            served = self.base_url + _quoted(address.removeprefix(self.base_address))
        elif self.base_url.endswith("/" + _quoted(self.base_address)):
            served = self.base_url.removesuffix(_quoted(self.base_address)) + _quoted(address)
        else:
            return ""
        # A site built for one host is often served from another, so --base-url outranks a canonical URL.
        return served if "://" in canonical else _joined(served, canonical)


class Asked(NamedTuple):
    """What the user has said of the paths around a file."""

    outermost: str
    innermost: str
    base_url: str = ""
    base_folder: str = ""
    """The folder that is served at `base_url`."""


class Sites:
    """Finds the sites that files belong to. It reads their settings once, so make a new one for each pass."""

    def __init__(self) -> None:
        self.problems: list[Problem] = []
        """Settings that cannot be read. Their site's files are left out."""
        self._files = Files()
        self._around = cache(self._find)
        self._shared_place = cache(self._plain_folder)

    @property
    def consulted(self) -> set[str]:
        """The settings files that were read."""
        return set(map(str, self._files.read))

    def place(self, path: str, asked: Asked) -> Place:
        folder, _, name = path.rpartition("/")
        if shared := self._shared_place(folder or "/", asked):
            return shared._replace(within=f"{shared.within}/{name}")
        try:
            return self._place(Path(path), asked)
        except LeftOutError as reason:
            return Place(str(reason))
        except BrokenSettingsError as error:
            if error.problem not in self.problems:
                self.problems.append(error.problem)
            return Place(BROKEN_SITE)

    def _plain_folder(self, path: str, asked: Asked) -> Place | None:
        """The place of a folder whose files differ only in name. Placing each would slow an idle sync."""
        folder = Path(path)
        with suppress(BrokenSettingsError, LeftOutError):
            several = len(list(islice(filter(format_of, self._files.names(folder)), 2))) > 1
            if several and not (self._around(folder) or "_posts" in folder.parts):
                # The rules for records are the strictest, so if they may be read, so may any file.
                place = self._place(folder / "any.csv", asked)
                return place._replace(within=str(place.path.parent))
        return None

    def _place(self, file: Path, asked: Asked) -> Place:
        for name in sorted(_BY_FOLDER_NAME.keys() & file.parts):
            raise LeftOutError(_BY_FOLDER_NAME[name])
        is_page = format_of(file.name) in MAX_PAGE_BYTES
        # A file of records that is asked for by name is data, wherever it lies.
        in_site = is_page or str(file) != asked.innermost
        if in_site and (owner := self._owner(file, Path(asked.innermost), is_page)):
            root, site, within = owner
            folders = within.parts[:-1]
        else:
            root = Path(asked.base_folder if asked.base_url else file.anchor)
            site, within = hugo.Unconfigured(root), _below(file, root) or PurePosixPath(file.name)
            folders = (_below(file, Path(asked.outermost)) or PurePosixPath()).parts[:-1]
        section = {"section": folders[0].lstrip("_")} if folders else {}
        inherited = Settings(section | site.inherited(within, self._files))
        reason = site.refusal(within, self._files)
        if not (reason or is_page):
            # A page's reader weighs what it inherits. Records have no front matter that could overrule it.
            reason, _ = verdict(inherited, site.zone, site.publishes_future)
        if reason and in_site:
            raise LeftOutError(reason)
        base = _base(site, root, asked)
        facts = pickle.dumps((inherited, base, asked.base_url and str(within.parent)))
        digest = hashlib.sha256(facts + site.digest).hexdigest()[:8]
        return Place("", digest, site, str(within), inherited, *base)

    def _owner(self, file: Path, named: Path, is_page: bool) -> tuple[Path, Site, PurePosixPath] | None:
        """The innermost site that has the file among its sources, its folder, and the file's path in it.

        Raises `LeftOutError` if the file lies beside the sources, or an outer site does not publish it.
        """
        around = self._around(file.parent)
        owners = [
            (root, site, path)
            for root, site in around
            if (path := _below(file, site.content)) is not None and site.owns(path)
        ]
        for root, _ in around:
            if not any(root.is_relative_to(owner) for owner, _, _ in owners):
                # A folder beside the content, such as the built site, is read when it is the one named.
                walked_into = is_page and root.is_relative_to(named)
                if walked_into or file.parts[len(root.parts)] in _PROJECT_FOLDERS:
                    raise LeftOutError(OUTSIDE)
        owners.sort(key=lambda owner: -len(owner[1].content.parts))
        for _, site, path in owners[1:]:
            if reason := site.refusal(path, self._files):
                raise LeftOutError(reason)
        return next(iter(owners), None)

    def _find(self, folder: Path) -> list[tuple[Path, Site]]:
        """The sites in this folder and those above it, each with the folder of its settings."""
        above = self._around(folder.parent) if folder.parent != folder else []
        found = [site for generator in _GENERATORS for site in generator.find(folder, self._files)]
        return [
            (folder, replace(site, content=Path(os.path.normpath(site.content)))) for site in found
        ] + above


def _below(path: Path, folder: Path) -> PurePosixPath | None:
    size = len(folder.parts)
    return PurePosixPath(*path.parts[size:]) if path.parts[:size] == folder.parts else None


def _base(site: Site, root: Path, asked: Asked) -> tuple[str, str]:
    """A `Place`'s `base_url` and `base_address`. The folder given may be inside the content, or above it."""
    if not asked.base_url:
        return "", ""
    url, folder = asked.base_url.rstrip("/") + "/", Path(asked.base_folder)
    if (inner := _below(folder, site.content)) is not None:
        return url, site.prefix + "".join(f"{part}/" for part in inner.parts if not part.startswith("_"))
    return url + "".join(f"{quote(part)}/" for part in (_below(root, folder) or PurePosixPath()).parts), ""


def _quoted(address: str) -> str:
    return quote(address, errors="surrogateescape")


def _joined(base: str, address: str) -> str:
    with suppress(ValueError):
        return urljoin(base, address)
    return ""
