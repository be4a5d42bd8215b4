"""Sphinx, Pelican, Docusaurus, Eleventy and Zenn's books."""

import re
from contextlib import suppress
from pathlib import Path, PurePosixPath

from csm_search.formats.options import format_of
from csm_search.formats.settings import Settings
from csm_search.formats.sites.files import WHOLE, Files
from csm_search.formats.sites.site import EXCLUDED, MACHINERY, Site, WithoutAddresses, matches

_DOCS_ROUTE = re.compile(r"""\bdocs:\s*\{[^{}]*?routeBasePath:\s*['"](.*?)/?['"]""")
_NUMBER_PREFIX = re.compile(r"(?<![^/])\d+\s*[-_.]+\s*(?=[^-_.\s\d])")


def find(folder: Path, files: Files) -> list[Site]:
    names = files.names(folder)
    if "conf.py" in names and names & {"index.rst", "index.md", "index.txt", "contents.rst", "contents.txt"}:
        return [Sphinx(folder, files.settings(folder, "conf.py"))]
    if "pelicanconf.py" in names:
        config = files.settings(folder, "pelicanconf.py")
        return [Pelican(folder / config.text("path"), config)]
    if config := files.settings(folder, *files.starting(folder, "docusaurus.config.")):
        route = _DOCS_ROUTE.search(config.text(WHOLE))
        docs = Docusaurus(folder / "docs", config, f"{route[1]}/".lstrip("/") if route else "docs/")
        return [
            docs,
            *(
                Docusaurus(folder / name)
                for name in ("blog", "src/pages", "i18n", "versioned_docs", "static")
            ),
        ]
    if files.starting(folder, ".eleventy.") or files.starting(folder, "eleventy.config."):
        return [Eleventy(folder)]
    # Many programs have a config.yaml, and theirs need not be readable.
    for name in sorted(names & {"config.yaml", "config.yml"}):
        if folder.parent.name == "books" or _says_published(folder / name):
            config = files.settings(folder, name)
            return [ZennBook(folder, config)] if "title" in config or "published" in config else []
    return []


def _says_published(path: Path) -> bool:
    with suppress(OSError):
        return re.search(rb"(?m)^published:", path.read_bytes()) is not None
    return False


class Sphinx(Site):
    def owns(self, path: PurePosixPath) -> bool:
        kind = format_of(path.name)
        return kind in ("rst", "markdown") or (
            kind == "text" and ".txt" in str(self.config.get("sourcesuffix"))
        )

    def refusal(self, path: PurePosixPath, files: Files) -> str:
        wanted = self.config.texts("includepatterns") or ["*"]
        unwanted = self.config.texts("excludepatterns") + self.config.texts("templatespath")
        return "" if matches(path, wanted) and not matches(path, unwanted) else EXCLUDED

    def address(self, path: PurePosixPath, page: Settings | None) -> str | None:
        return re.sub(r"(?<![^/])index\.html$", "", str(path.with_suffix(".html")))

    def anchors(self, headings: list[tuple[str, str]]) -> list[str]:
        from docutils.nodes import make_id

        return [make_id(explicit or text) for text, explicit in headings]


class Pelican(WithoutAddresses):
    def refusal(self, path: PurePosixPath, files: Files) -> str:
        ignored = any(matches(part, self.config.texts("ignorefiles")) for part in path.parts)
        return EXCLUDED if ignored or matches(path, self.config.texts("articleexcludes")) else ""

    def owns(self, path: PurePosixPath) -> bool:
        return not path.is_relative_to(self.config.text("outputpath") or "output")

    def inherited(self, path: PurePosixPath, files: Files) -> Settings:
        return self.config.table("defaultmetadata")


class Docusaurus(Site):
    def refusal(self, path: PurePosixPath, files: Files) -> str:
        return MACHINERY if any(part.startswith("_") for part in path.parts) else ""

    def address(self, path: PurePosixPath, page: Settings | None) -> str | None:
        settings = page or Settings()
        if not self.config or format_of(path.name) != "markdown":
            return None
        index = path.stem.lower() in ("index", "readme", path.parent.name.lower())
        name = settings.text("slug") or (
            "" if index else settings.text("id") or _NUMBER_PREFIX.sub("", path.stem)
        )
        page_path = PurePosixPath(_NUMBER_PREFIX.sub("", str(path.parent)), name)
        return self.prefix + "/".join(part for part in page_path.parts if part != "/")


class Eleventy(WithoutAddresses):
    def owns(self, path: PurePosixPath) -> bool:
        return "_site" not in path.parts

    def inherited(self, path: PurePosixPath, files: Files) -> Settings:
        found = Settings()
        for folder, name in [
            *((above, above.name) for above in reversed(path.parents)),
            (path.parent, path.stem),
        ]:
            if format_of(path.name) in ("markdown", "html"):
                found |= files.settings(self.content / folder, f"{name}.11tydata.json", f"{name}.json")
        return found


class ZennBook(WithoutAddresses):
    def refusal(self, path: PurePosixPath, files: Files) -> str:
        if not self.config.flag("published"):
            return "draft"
        if (chapters := self.config.texts("chapters")) and path.stem not in chapters:
            return EXCLUDED
        paid = self.config.text("price") not in ("", "0") and format_of(path.name) == "markdown"
        return (
            "protected"
            if paid and not files.settings(self.content / path.parent, path.name).flag("free")
            else ""
        )
