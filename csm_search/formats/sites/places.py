"""What a file's path, and the other files of its site, say about it."""

import hashlib
import os
import pickle
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import quote, urljoin

from csm_search.documents import Problem
from csm_search.formats.options import MAX_PAGE_BYTES, format_of
from csm_search.formats.refusals import LeftOutError
from csm_search.formats.settings import Settings
from csm_search.formats.sites import hugo, jekyll, mkdocs, others
from csm_search.formats.sites.site import MACHINERY, BrokenSettingsError, Files, Site

BROKEN_SITE = "in a site whose settings cannot be read"
OUTSIDE = "not part of the site"

_BY_FOLDER_NAME = {"_drafts": "draft", "_layouts": MACHINERY, "_includes": MACHINERY}
# Beside a site's content, these hold templates and examples.
_PROJECT_FOLDERS = frozenset({"archetypes", "layouts", "themes", "templates", "overrides", "scaffolds"})


@dataclass(frozen=True)
class Place:
    """Where a file stands in its site."""

    left_out: str = ""
    """Why the file is not to be read, if so."""
    digest: str = ""
    """Changes when the same bytes may give other documents."""
    site: Site = field(default_factory=lambda: Site(Path()))
    within: str = ""
    """The file's path in the site's content."""
    inherited: Settings = field(default_factory=Settings)
    base: tuple[str, str] = ("", "")
    """The address of a folder: in full, and within the site."""

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.within.removesuffix(".gz"))

    def url(self, page: Settings | None, canonical: str = "") -> str:
        """The page's address, or an empty string where it cannot be known."""
        base, within = self.base
        declared = self.site.declared(page or Settings())
        if "{" in declared or "/:" in declared:
            return ""
        if not base or "://" in declared:
            return declared or canonical
        if declared and type(self.site) is Site:
            return _joined(base, declared)
        address = declared.lstrip("/") if declared else self.site.address(self.path, page)
        if address is None:
            return ""
        if address.startswith(within):
            served = base + _quoted(address.removeprefix(within))
        elif base.endswith("/" + _quoted(within)):
            served = base.removesuffix(_quoted(within)) + _quoted(address)
        else:
            return ""
        # A site built for one host is often served from another: the owner's word outranks the page's.
        return served if "://" in canonical else _joined(served, canonical)


class _Owner(NamedTuple):
    root: Path
    site: Site
    path: PurePosixPath


class Sites:
    """Finds the sites that files belong to. It reads their settings once, so make a new one for each pass."""

    def __init__(self) -> None:
        self.problems: list[Problem] = []
        """Settings that cannot be read. Their site's files are left out."""
        self._files = Files()
        self._around = cache(self._find)
        self._in_plain_folder = cache(self._plain_folder)
        self._digests: dict[int, bytes] = {}

    @property
    def consulted(self) -> set[str]:
        """The settings files that were read."""
        return set(map(str, self._files.read))

    def place(self, path: str, top: str, base_url: str = "", base_folder: str = "", named: str = "") -> Place:
        """`top` is the outermost folder or file that the user named, and `named` the innermost.

        `base_folder` is served at `base_url`.
        """
        folder, _, name = path.rpartition("/")
        if shared := self._in_plain_folder(folder or "/", top, base_url, base_folder):
            within = f"{shared.within}/{name}"
            return Place("", shared.digest, shared.site, within, shared.inherited, shared.base)
        try:
            return self._place(Path(path), Path(top), base_url, Path(base_folder), Path(named or top))
        except LeftOutError as reason:
            return Place(str(reason))
        except BrokenSettingsError as error:
            if error.problem not in self.problems:
                self.problems.append(error.problem)
            return Place(BROKEN_SITE)

    def _plain_folder(self, path: str, top: str, base_url: str, base_folder: str) -> Place | None:
        """Outside any site, a folder's files differ only in name. Placing each would slow an idle sync."""
        folder = Path(path)
        with suppress(BrokenSettingsError):
            if not (self._around(folder) or {"_posts", *_BY_FOLDER_NAME}.intersection(folder.parts)):
                place = self._place(folder / "any", Path(top), base_url, Path(base_folder), folder)
                return replace(place, within=str(place.path.parent))
        return None

    def _place(self, file: Path, top: Path, base_url: str, base_folder: Path, named: Path) -> Place:
        if owners := self._owners(file, named):
            root, site, within = max(owners, key=lambda owner: len(owner.site.content.parts))
            folders, handed_down = within.parts[:-1], Settings()
        else:
            root = base_folder if base_url else Path(file.anchor)
            site, within = Site(root), _below(file, root) or PurePosixPath(file.name)
            folders = (_below(file, top) or PurePosixPath()).parts[:-1]
            handed_down = hugo.cascaded(file.parent, self._files)
        inherited = Settings({"section": folders[0].lstrip("_")} if folders else {})
        inherited |= handed_down | site.inherited(within, self._files)
        base = _base(site, root, base_url.rstrip("/") + "/", base_folder) if base_url else ("", "")
        facts = pickle.dumps((type(site).__name__, inherited, base, base_url and str(within.parent)))
        digest = hashlib.sha256(facts + self._digest(site.config)).hexdigest()[:8]
        return Place("", digest, site, str(within), inherited, base)

    def _owners(self, file: Path, named: Path) -> list[_Owner]:
        """The sites that have the file among their sources. Raises `LeftOutError` if it is not published."""
        for name in sorted(_BY_FOLDER_NAME.keys() & file.parts):
            raise LeftOutError(_BY_FOLDER_NAME[name])
        is_page = format_of(file.name) in MAX_PAGE_BYTES
        # A file of records that is asked for by name is data, wherever it lies.
        around = self._around(file.parent) if is_page or file != named else []
        owners = [
            _Owner(root, site, path)
            for root, site in around
            if (path := _below(file, site.content)) is not None and site.owns(path)
        ]
        for root, _ in around:
            # A folder beside the content, such as the built site, is read when it is the one named.
            passed = is_page and root.is_relative_to(named)
            owned = any(root.is_relative_to(owner.root) for owner in owners)
            if not owned and (passed or file.parts[len(root.parts)] in _PROJECT_FOLDERS):
                raise LeftOutError(OUTSIDE)
        for _, site, path in owners:
            if reason := site.refusal(path, self._files):
                raise LeftOutError(reason)
        return owners

    def _find(self, folder: Path) -> list[tuple[Path, Site]]:
        """The sites in this folder and those above it, each with the folder of its settings."""
        above = self._around(folder.parent) if folder.parent != folder else []
        found = [
            site
            for generator in (hugo, jekyll, mkdocs, others)
            for site in generator.find(folder, self._files)
        ]
        return [
            (folder, replace(site, content=Path(os.path.normpath(site.content)))) for site in found
        ] + above

    def _digest(self, config: Settings) -> bytes:
        if config and id(config) not in self._digests:
            self._digests[id(config)] = hashlib.sha256(pickle.dumps(config)).digest()
        return self._digests[id(config)] if config else b""


def _below(path: Path, folder: Path) -> PurePosixPath | None:
    size = len(folder.parts)
    return PurePosixPath(*path.parts[size:]) if path.parts[:size] == folder.parts else None


def _base(site: Site, root: Path, url: str, folder: Path) -> tuple[str, str]:
    if (inner := _below(folder, site.content)) is not None:
        return url, site.prefix + "".join(f"{part}/" for part in inner.parts if not part.startswith("_"))
    return url + "".join(f"{quote(part)}/" for part in (_below(root, folder) or PurePosixPath()).parts), ""


def _quoted(address: str) -> str:
    return quote(address, errors="surrogateescape")


def _joined(base: str, address: str) -> str:
    with suppress(ValueError):
        return urljoin(base, address)
    return ""
