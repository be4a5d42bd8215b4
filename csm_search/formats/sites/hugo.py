"""Hugo, and Zola, which lays a site out in the same way."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, tzinfo
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import takewhile
from pathlib import Path, PurePosixPath

from csm_search.formats.options import format_of
from csm_search.formats.publishing import moment_of, verdict, withheld
from csm_search.formats.settings import Settings, key
from csm_search.formats.sites.files import WHOLE, BrokenSettingsError, Files
from csm_search.formats.sites.site import DATED_NAME, EXCLUDED, Site, as_folder, filled, matches

_SYNTAXES = ("toml", "yaml", "yml", "json")
_CONFIGS = [f"{stem}.{syntax}" for stem in ("hugo", "config") for syntax in _SYNTAXES]
# Many programs have a config.toml. These names show that it is Hugo's.
_HUGO_NAMES = frozenset({"baseurl", "cascade", "ignorefiles"})
_PAGE_KINDS = ("markdown", "html", "rst")
# The settings by which a bundle's index.md keeps the whole bundle out.
_OF_BUNDLE = frozenset({"draft", "headless", "date", "publishdate", "expirydate"})
_UNKNOWN_ADDRESS = "unknownaddress"


def find(folder: Path, files: Files) -> list[Site]:
    """A site for each folder of content, and one for the static files."""
    names = files.names(folder)
    certain = bool(names.intersection(_CONFIGS[:4])) or "_default" in files.names(folder / "config")
    if not certain and not ("content" in names and names.intersection([*_CONFIGS, "zola.toml"])):
        return []
    config = _config(folder, files)
    if not (certain or config.keys() & _HUGO_NAMES or names & {"archetypes", "layouts", "themes"}):
        return []
    static = Site(folder / "static")
    if "templates" in names or "compilesass" in config or "buildsearchindex" in config:
        return [Zola(folder / "content", config), static]
    mounts = [mount for mount in config.tables("module.mounts") if mount.text("target").startswith("content")]
    own = {language: options.text("contentdir") for language, options in _languages(config).items()}
    sites: list[Site] = [
        Hugo(folder / name, config, language=language) for language, name in own.items() if name
    ]
    sites += [Hugo(folder / mount.text("source"), config, mount=mount) for mount in mounts]
    usual = config.text("contentdir") or "content"
    if not mounts and usual not in own.values():
        sites.append(Hugo(folder / usual, config))
    return [*sites, static]


class Unconfigured(Site):
    """A folder with no generator's settings above it. It may still be Hugo's content, copied out."""

    def inherited(self, path: PurePosixPath, files: Files) -> Settings:
        """A cascade's target cannot be matched here, so one that keeps pages out holds for them all."""
        found = Settings()
        for folder in reversed((self.content / path).parents):
            for name in _pages(folder, "_index", files):
                for cascade in reversed(files.settings(folder, name).tables("cascade")):
                    if "target" not in cascade or withheld(cascade):
                        found |= cascade
        return Settings(found | super().inherited(path, files))

    def refusal(self, path: PurePosixPath, files: Files) -> str:
        """Hugo leaves out the files around an unpublished index.md. To others, it is just a first page.

        So without a sign of Hugo, only the files that have no front matter of their own stay out.
        """
        file = self.content / path
        folders = takewhile(lambda folder: not _is_section(folder, files), file.parents)
        bundles = ((folder, names) for folder in folders if (names := _indexes(folder, files)))
        for depth, (folder, pages) in enumerate(bundles):
            index = _front_matter(folder / pages[0], files)
            reason, _ = verdict(
                Settings({name: index[name] for name in index.keys() & _OF_BUNDLE}), UTC, False
            )
            if not reason or (folder == file.parent and file.name in pages):
                continue
            is_hugo = index.flag("headless") or any(_is_section(above, files) for above in folder.parents)
            if is_hugo or (depth == 0 and not _front_matter(file, files)):
                return reason
        return ""


def _indexes(folder: Path, files: Files) -> list[str]:
    return [name for name in files.starting(folder, "index.") if name.endswith(".md")]


def _is_section(folder: Path, files: Files) -> bool:
    return bool(files.starting(folder, "_index."))


def _front_matter(file: Path, files: Files) -> Settings:
    with suppress(BrokenSettingsError):  # It is reported when the page itself is read.
        if format_of(file.name) in (*_PAGE_KINDS, "text"):
            return files.settings(file.parent, file.name)
    return Settings()


def _pages(folder: Path, name: str, files: Files) -> list[str]:
    """A folder's `index` or `_index` page, in each language."""
    return [page for page in files.starting(folder, f"{name}.") if format_of(page) in _PAGE_KINDS]


def _languages(config: Settings) -> dict[str, Settings]:
    table = config.get("languages")
    return (
        {name.lower(): Settings.of(options) for name, options in table.items()}
        if isinstance(table, dict)
        else {}
    )


def _config(folder: Path, files: Files) -> Settings:
    config = Settings(files.settings(folder, *_CONFIGS, "zola.toml"))
    for environment in (folder / "config" / "_default", folder / "config" / "production"):
        config |= files.settings(environment, *_CONFIGS)
        for part in ("cascade", "frontmatter", "languages", "module", "permalinks"):
            if found := files.settings(environment, *(f"{part}.{syntax}" for syntax in _SYNTAXES)):
                config |= Settings.of({part: found.get(part, found.get(WHOLE))})
    return config


@dataclass(frozen=True)
class Hugo(Site):
    language: str = ""
    mount: Settings = field(default_factory=Settings)

    def refusal(self, path: PurePosixPath, files: Files) -> str:
        language, is_page = self._language(path), format_of(path.name) in _PAGE_KINDS
        if (
            self._ignored(path)
            or language in map(str.lower, self.config.texts("disablelanguages"))
            or self._options(language).flag("disabled")
            or (is_page and _kind(path) in self.config.texts("disablekinds"))
        ):
            return EXCLUDED
        bundles = [folder for folder in path.parents if _pages(self.content / folder, "index", files)]
        # The files around an index.md are its resources: pages among them get no address of their own.
        resource = bundles and (bundles[-1] != path.parent or _name(path) != "index")
        return "not rendered" if resource and is_page else ""

    def _ignored(self, path: PurePosixPath) -> bool:
        globs = self.mount.texts("files") + self.mount.texts("includefiles")
        wanted = [glob for glob in globs if not glob.startswith("! ")]
        unwanted = self.mount.texts("excludefiles") + [glob[2:] for glob in globs if glob.startswith("! ")]
        if path.name.startswith("#") or matches(path, unwanted) or (wanted and not matches(path, wanted)):
            return True
        try:
            return any(re.search(rule, str(self.content / path)) for rule in self.config.texts("ignorefiles"))
        except re.error as error:
            raise BrokenSettingsError(self.content, f"ignoreFiles cannot be read: {error}") from error

    def inherited(self, path: PurePosixPath, files: Files) -> Settings:
        found = Settings()
        sections = self._above(path, "_index", files)
        for above in (self.config, self._options(self._language(path)), *sections):
            # Of one page's cascades the first that matches wins, and a nearer section wins over those above.
            for cascade in reversed(above.tables("cascade")):
                if self._targets(cascade.table("target"), path):
                    found |= cascade
        if any("slug" in section for section in sections):
            found[_UNKNOWN_ADDRESS] = "true"  # Only newer versions of Hugo heed a section's slug.
        dated = DATED_NAME.match(_page(path).name)
        if dated and ":filename" in self.config.table("frontmatter").texts("date"):
            found |= {"date": dated[1], "slug": dated[2]}
        if format_of(path.name) not in _PAGE_KINDS:
            for bundle in self._above(path, "index", files):
                found |= {name: value for name, value in bundle.items() if name not in ("title", "headless")}
                found[_UNKNOWN_ADDRESS] = "true"
        return found

    def _above(self, path: PurePosixPath, name: str, files: Files) -> list[Settings]:
        """The front matter of the pages of this name in the folders above, outermost first."""
        return [
            files.settings(self.content / folder, page)
            for folder in reversed(path.parents)
            for page in _pages(self.content / folder, name, files)
            if self._language(PurePosixPath(page)) == self._language(path)
        ]

    def _targets(self, target: Settings, path: PurePosixPath) -> bool:
        facts = {"kind": _kind(path), "environment": "production", "lang": self._language(path)}
        if not all(matches(fact, target.texts(name)) for name, fact in facts.items() if name in target):
            return False
        return "path" not in target or matches(str(_page(path)).lower(), [target.text("path").lower()])

    @cached_property
    def _default_language(self) -> str:
        return self.config.text("defaultcontentlanguage").lower() or "en"

    @cached_property
    def _languages(self) -> dict[str, Settings]:
        return {self._default_language: Settings()} | _languages(self.config)

    def _options(self, language: str) -> Settings:
        return self._languages.get(language, Settings())

    def _language(self, path: PurePosixPath) -> str:
        named = path.stem.partition(".")[2].rpartition(".")[2].lower()
        return named if named in self._languages else self.language or self._default_language

    def address(self, path: PurePosixPath, page: Settings | None) -> str | None:
        settings, config, language = page or Settings(), self.config, self._language(path)
        if (
            _UNKNOWN_ADDRESS in settings
            or self.mount.text("target").strip("/") not in ("", "content")
            or config.flag("uglyurls")
            or config.flag("removepathaccents")
            or isinstance(config.get("permalinks"), list)
            or self._options(language).keys() & {"baseurl", "permalinks"}
        ):
            return None
        at_root = language == self._default_language and not config.flag("defaultcontentlanguageinsubdir")
        home = "" if at_root else f"{language}/"
        if format_of(path.name) not in _PAGE_KINDS:
            return home + str(path)
        if path.stem.lower().endswith(f".{language}"):
            path = path.with_stem(path.stem.rpartition(".")[0])
        usual = as_folder(path, settings.text("slug"), ("index", "_index"))
        address = self._permalink(path, settings) or usual
        if ":" in address:
            return None
        address = re.sub(r"[^\w./#+~@-]", "", re.sub(r"-?\s+-?", "-", address))
        return home + (address if config.flag("disablepathtolower") else address.lower())

    def _permalink(self, path: PurePosixPath, page: Settings) -> str:
        """By the section's pattern, if it has one. A `:name` that cannot be filled stays."""
        permalinks, section = self.config.table("permalinks"), "".join(path.parent.parts[:1])
        pattern = permalinks.table(_kind(path)).text(key(section) or "/")
        if not pattern and _kind(path) == "page":
            pattern = permalinks.text(key(section) or "/")
        name, slug, title = _page(path).name, page.text("slug"), page.text("title") or None
        values = {"section": section, "title": title, "slug": slug or title}
        values |= dict.fromkeys(("filename", "contentbasename"), name)
        values |= dict.fromkeys(("slugorfilename", "slugorcontentbasename"), slug or name)
        return pattern and (filled(pattern.rstrip("/") + "/", values, moment_of(page)) or pattern)

    def declared(self, page: Settings) -> str:
        url = page.text("url")
        return url if not url or PurePosixPath(url).suffix else url.rstrip("/") + "/"

    @property
    def zone(self) -> tzinfo:
        return super().zone or UTC


class Zola(Hugo):
    def refusal(self, path: PurePosixPath, files: Files) -> str:
        if any(section.flag("draft") for section in self._above(path, "_index", files)):
            return "draft"
        ignored = any(
            fnmatchcase(str(self.content / path), f"*{glob}") for glob in self.config.texts("ignoredcontent")
        )
        return EXCLUDED if ignored else super().refusal(path, files)

    def address(self, path: PurePosixPath, page: Settings | None) -> str | None:
        # Zola rewrites any other name, by settings of its own.
        address = super().address(path, page)
        return address if address and re.fullmatch(r"([a-z][a-z0-9-]*/)*", address) else None

    def declared(self, page: Settings) -> str:
        return super().declared(Settings(url=page.text("path")))

    def anchors(self, headings: list[tuple[str, str]]) -> list[str]:
        return [explicit for _, explicit in headings]


def _name(path: PurePosixPath) -> str:
    return path.name.partition(".")[0]


def _page(path: PurePosixPath) -> PurePosixPath:
    """The path that names the page, whether it is a file or a bundle."""
    return path.parent if _name(path) in ("index", "_index") else path.with_suffix("")


def _kind(path: PurePosixPath) -> str:
    return "page" if _name(path) != "_index" else "section" if path.parent.parts else "home"
