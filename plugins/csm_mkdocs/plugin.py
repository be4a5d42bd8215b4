"""Index the pages as MkDocs built them, export the terms into the site, and put the element in the theme."""

import re
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment
from mkdocs.config import config_options
from mkdocs.config.base import Config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, get_plugin_logger, get_plugins
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

from csm_search import CsmError, Document, Index, Problem, ReadOptions, read_file
from csm_web import ExportSettings, entries, export_static, similar_lists

_FOLDER = "csm"
_ASSETS = Path(__file__).parent / "assets"
_PAGES_LISTED = 5
_EXCLUDE_MARK = re.compile(r'(<[^<>]*\sdata-search-exclude)="[^"]*"')
_log = get_plugin_logger("csm-search")


class Settings(Config):  # type: ignore[no-untyped-call]
    rules = config_options.Optional(config_options.File(exists=True))
    similar = config_options.Type(int, default=0)


class RelatedTermsPlugin(BasePlugin[Settings]):  # type: ignore[no-untyped-call]
    def on_config(self, config: MkDocsConfig) -> None:
        # Naming any plugin turns MkDocs' default one off, and without it the themes draw no search box.
        if not any(name.rpartition("/")[2] == "search" for name in config.plugins):
            installed = get_plugins()
            name = themed if (themed := f"{config.theme.name}/search") in installed else "search"
            search = installed[name].load()()
            search.load_config({})
            config.plugins[name] = search
        config.extra_javascript += [f"{_FOLDER}/csm-related.js", f"{_FOLDER}/csm-theme.js"]
        config.extra_css.insert(0, f"{_FOLDER}/csm-theme.css")
        if self.config.rules:
            config.watch.append(self.config.rules)

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        for asset in _ASSETS.iterdir():
            files.append(File.generated(config, f"{_FOLDER}/{asset.name}", abs_src_path=str(asset)))

    def on_page_content(self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        # Material takes this mark out of the built page if it has a value, and the index needs to see it.
        html = _EXCLUDE_MARK.sub(r"\1", html)
        return (
            f'{html}\n<csm-related similar="{self.config.similar}"></csm-related>'
            if self.config.similar
            else html
        )

    def on_env(self, env: Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        # By now every plugin has added or removed its pages.
        self._files = files

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        # A new index for each build keeps no trace of a page that has gone.
        try:
            with tempfile.TemporaryDirectory() as folder, Index(folder, create=True) as index:
                index.add(self._documents())
                if self.config.rules:
                    index.import_rules(self.config.rules)
                terms = entries(index, ExportSettings(parts=True, pages=_PAGES_LISTED))
                similar = similar_lists(index, self.config.similar)
                written = export_static(terms, Path(config.site_dir, _FOLDER), similar)
                _log.info(f"{written.terms:,} terms from {len(index):,} pages and sections")
        except CsmError as error:
            raise PluginError(f"csm-search: {error}") from error

    def _documents(self) -> Iterator[Document]:
        # This leaves out drafts, which `mkdocs serve` builds too.
        for file in self._files.documentation_pages():
            if not file.page or _is_excluded(file.page):
                continue
            for found in read_file(Path(file.abs_dest_path), ReadOptions(format="html")):
                if isinstance(found, Problem):
                    _log.warning(f"{file.src_uri}: {found.cause}")
                    continue
                anchor = found.id.partition("#")[2]
                exists = anchor in (file.page.present_anchor_ids or ())
                # Relative to the export, so that the site works wherever it is served.
                address = f"../{file.url}#{quote(anchor)}" if exists else f"../{file.url}"
                yield replace(found, id=f"{file.src_uri}#{anchor}", url=address)


def _is_excluded(page: Page) -> bool:
    search = page.meta.get("search")
    return isinstance(search, dict) and bool(search.get("exclude"))
