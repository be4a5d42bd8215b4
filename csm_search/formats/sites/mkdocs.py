"""MkDocs, with the blog and .meta.yml files of its Material theme."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path, PurePosixPath

from csm_search.formats.options import format_of
from csm_search.formats.pages.anchors import python_markdown_anchors
from csm_search.formats.settings import Settings, key
from csm_search.formats.sites.files import BrokenSettingsError, Files
from csm_search.formats.sites.site import EXCLUDED, Site, as_file, as_folder, matches

_CONFIGS = ("mkdocs.yml", "mkdocs.yaml")
_MAX_PARENTS = 10


def find(folder: Path, files: Files) -> list[Site]:
    if not files.names(folder).intersection(_CONFIGS):
        return []
    config = parent = files.settings(folder, *_CONFIGS)
    path = folder / _CONFIGS[0]
    for _ in range(_MAX_PARENTS):
        if "inherit" in parent:
            path = path.parent / parent.text("inherit")
            parent = files.settings(path.parent, path.name)
            config = Settings(parent | config)
    usual = "docs" if files.names(folder) & {"docs", "site"} else ""
    return [MkDocs(folder / (config.text("docsdir") or usual), config)]


class MkDocs(Site):
    def refusal(self, path: PurePosixPath, files: Files) -> str:
        excluded, drafts = self._matchers
        shadowed = path.name == "README.md" and "index.md" in files.names(self.content / path.parent)
        if shadowed or excluded(path) or matches(path, self._entry("plugins", "exclude").texts("glob")):
            return EXCLUDED
        return "draft" if drafts(path) else ""

    @cached_property
    def _matchers(self) -> list[Callable[[PurePosixPath], bool]]:
        from pathspec import GitIgnoreSpec

        lists = (["/templates/", *self.config.texts("excludedocs")], self.config.texts("draftdocs"))
        try:
            return [GitIgnoreSpec.from_lines("\n".join(texts).split("\n")).match_file for texts in lists]
        except ValueError as error:
            raise BrokenSettingsError(self.content, f"exclude_docs or draft_docs: {error}") from error

    def inherited(self, path: PurePosixPath, files: Files) -> Settings:
        found = Settings()
        for folder in reversed(path.parents):
            found |= files.settings(self.content / folder, ".meta.yml")
        return found

    def address(self, path: PurePosixPath, page: Settings | None) -> str | None:
        if format_of(path.name) != "markdown":
            return as_file(path)
        plugins = self._entries("plugins")
        if "i18n" in plugins or ("blog" in plugins and "posts" in path.parts):
            return None
        if self.config.flag("usedirectoryurls") is False:
            return as_file(path.with_suffix(".html"))
        return as_folder(path, "", ("index", "readme") if path.stem in ("index", "README") else ())

    def declared(self, page: Settings) -> str:
        return ""

    def anchors(self, headings: list[tuple[str, str]]) -> list[str]:
        explicit_ids = self._entries("markdownextensions").keys() & {"attrlist", "extra", "pymdownx.extra"}
        if self._entry("markdownextensions", "toc").keys() & {"slugify", "separator"}:
            return [explicit if explicit_ids else "" for _, explicit in headings]
        return python_markdown_anchors(
            headings if explicit_ids else [(f"{text} {explicit}", "") for text, explicit in headings]
        )

    def _entries(self, name: str) -> Settings:
        """Plugins or extensions, which are listed by name, with options or without."""
        found = Settings.fromkeys(
            key(text.removeprefix("markdown.extensions.")) for text in self.config.texts(name)
        )
        return Settings(
            found | {name: value for table in self.config.tables(name) for name, value in table.items()}
        )

    def _entry(self, name: str, entry: str) -> Settings:
        return self._entries(name).table(entry)
