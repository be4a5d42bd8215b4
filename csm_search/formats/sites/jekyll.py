"""Jekyll, and Hexo, which shares its _config.yml and its underscores."""

import re
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from csm_search.formats.options import format_of
from csm_search.formats.publishing import moment_of
from csm_search.formats.settings import Settings, key
from csm_search.formats.sites.files import Files
from csm_search.formats.sites.site import (
    DATED_NAME,
    EXCLUDED,
    MACHINERY,
    Site,
    WithoutAddresses,
    as_file,
    filled,
    matches,
)

_CONFIGS = ("_config.yml", "_config.yaml", "_config.toml")
_ALWAYS_EXCLUDED = ["gemfiles", "node_modules", "vendor/bundle", "vendor/cache", "vendor/gems", "vendor/ruby"]
_STYLES = {
    "none": "/:categories/:title:output_ext",
    "date": "/:categories/:year/:month/:day/:title:output_ext",
    "pretty": "/:categories/:year/:month/:day/:title/",
    "ordinal": "/:categories/:year/:y_day/:title:output_ext",
    "weekdate": "/:categories/:year/W:week/:short_day/:title:output_ext",
}


def find(folder: Path, files: Files) -> list[Site]:
    names = files.names(folder)
    if not names.intersection(_CONFIGS) or "_toc.yml" in names:  # Jupyter Book has both.
        return []
    config = files.settings(folder, *_CONFIGS)
    if "sourcedir" in config or "scaffolds" in names or "_posts" in files.names(folder / "source"):
        return [Hexo(folder / (config.text("source", "sourcedir") or "source"), config)]
    return [Jekyll(folder / config.text("source"), config)]


class Jekyll(Site):
    def owns(self, path: PurePosixPath) -> bool:
        return not path.is_relative_to(self.config.text("destination") or "_site")

    def refusal(self, path: PurePosixPath, files: Files) -> str:
        included, collection = self.config.texts("include"), self._collection(path)
        # An entry of `exclude` is a glob, or the start of a path.
        excluded = [
            f"{glob}*" for glob in self.config.texts("exclude") + _ALWAYS_EXCLUDED if glob not in included
        ]
        if matches(path, excluded) and str(path) not in included:
            return EXCLUDED
        for part in path.parts:
            if (
                part[0] in "_#~"
                and part != f"_{collection}"
                and not any(fnmatchcase(part, glob) for glob in included)
            ):
                return MACHINERY
        if collection == "posts":
            return "" if DATED_NAME.match(path.name) else "not rendered"
        return "not rendered" if collection and not self._options(collection).flag("output") else ""

    def _collection(self, path: PurePosixPath) -> str:
        """The name of the collection that the file is in, if any."""
        home = self.config.text("collectionsdir")
        parts = path.relative_to(home).parts[:-1] if path.is_relative_to(home) else ()
        if "_posts" in parts:
            return "posts"
        name = parts[0][1:] if parts and parts[0].startswith("_") else ""
        return name if key(name) in self.config.table("collections") else ""

    def _options(self, collection: str) -> Settings:
        return self.config.table("collections").table(key(collection))

    def inherited(self, path: PurePosixPath, files: Files) -> Settings:
        found, kind = super().inherited(path, files), self._collection(path) or "pages"
        defaults = [
            (default.table("scope"), default.table("values")) for default in self.config.tables("defaults")
        ]
        # The narrower scope wins.
        for scope, values in sorted(
            defaults, key=lambda pair: (len(pair[0].text("path")), "type" in pair[0])
        ):
            if scope.text("type") in ("", kind) and matches(path, [scope.text("path") + "*"]):
                found |= values
        return found

    def address(self, path: PurePosixPath, page: Settings | None) -> str | None:
        collection, markdown = self._collection(path), format_of(path.name) == "markdown"
        if page is None:
            # Jekyll copies such a file as it is, and GitHub Pages renders it.
            return None if markdown or collection else as_file(path)
        suffix = ".html" if markdown else path.suffix
        dated = DATED_NAME.match(path.stem) if collection else None
        inside = str(path.with_suffix("")).partition(f"_{collection}/")[2]
        name = page.text("slug") or (dated[2] if dated else path.stem)
        values = {
            "output_ext": suffix,
            "collection": collection,
            "basename": path.stem,
            "path": inside if collection else "/".join(path.parent.parts),
            "title": re.sub(r"[^\w.~!$&'()+,;=@]+", "-", name).strip("-"),
            "slug": re.sub(r"[\W_]+", "-", name).strip("-").lower(),
            "name": re.sub(r"[\W_]+", "-", path.stem).strip("-").lower(),
            "categories": "/".join(dict.fromkeys(map(str.lower, _categories(path, page)))),
        }
        if (moment := moment_of(page)) and moment.tzinfo:
            moment = moment.astimezone(self.zone)
        address = filled(page.text("permalink") or self._pattern(path, collection, suffix), values, moment)
        return address and as_file(PurePosixPath(address)) + "/" * address.endswith("/")

    def _pattern(self, path: PurePosixPath, collection: str, suffix: str) -> str:
        style = self.config.text("permalink") or "date"
        posts = _STYLES.get(style, style)
        ending = "/" if posts.endswith("/") else ":output_ext" if posts.endswith(":output_ext") else ""
        if collection:
            usual = posts if collection == "posts" else f"/:collection/:path{ending}"
            return self._options(collection).text("permalink") or usual
        if suffix != ".html":
            return "/:path/:basename:output_ext"
        return "/:path/" if path.stem == "index" else f"/:path/:basename{ending}"

    def declared(self, page: Settings) -> str:
        return "" if ":" in (permalink := page.text("permalink")) else permalink


class Hexo(WithoutAddresses):
    def refusal(self, path: PurePosixPath, files: Files) -> str:
        if matches(path, self.config.texts("exclude")):
            return EXCLUDED
        return MACHINERY if any(part.startswith("_") and part != "_posts" for part in path.parts) else ""


def _categories(path: PurePosixPath, page: Settings) -> list[str]:
    above = path.parts[: path.parts.index("_posts")] if "_posts" in path.parts else ()
    listed = page.get("categories")
    return [
        *above,
        *(listed.split() if isinstance(listed, str) else page.texts("categories")),
        *page.texts("category"),
    ]
