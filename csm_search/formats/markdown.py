"""Markdown pages. They are rendered to HTML, so that the HTML inside them is read in the same way."""

import re
from functools import cache

from markdown_it import MarkdownIt
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin

from csm_search.formats.front_matter import refuse_unpublished, split_front_matter
from csm_search.formats.html import fragment_blocks, refuse_noindex
from csm_search.formats.markup import NOT_PROSE, parse
from csm_search.formats.pages import Page, titled
from csm_search.formats.refusals import UnreadableError
from csm_search.formats.wrapping import join_lines

MAX_NESTING = 100

_TEMPLATE_CODE = re.compile(r"\{[{%][<%-]? *(end|/)?highlight\b[^{}\n]*\}\}?")
_CONTENT_TAB = re.compile(r'^( *)===\+? +"', re.MULTILINE)
_TEMPLATE_TAG = re.compile(r"\{\{[^{}]*\}\}|\{%[^{}]*%\}|^:::.*|^\[TOC\]$", re.MULTILINE)
_ATTRIBUTES = re.compile(r"\{(?::| ?[#.])[^{}\n]*\}")
_EXPLICIT_ID = re.compile(r"\{:? ?#([^\s{}]+)")
_SWALLOWING_TAG = re.compile(rf"<(/?)({'|'.join(sorted(NOT_PROSE))})(?![\w-])[^<>]*>", re.IGNORECASE)
_ADDRESS = re.compile(r"\bhttps?://[!-~]+")


def read_markdown(text: str) -> Page:
    settings, body = split_front_matter(text)
    refuse_unpublished(settings)
    body = _CONTENT_TAB.sub(r'\1!!! note "', _TEMPLATE_CODE.sub("~~~~~~", body))
    tree = parse(_without_unclosed(_render(_TEMPLATE_TAG.sub("", body))))
    refuse_noindex(tree)
    blocks = fragment_blocks(tree)
    for block in blocks:
        if block.level and (explicit := _EXPLICIT_ID.search(block.text)):
            block.anchor = explicit[1]
        block.text = _ADDRESS.sub("", _ATTRIBUTES.sub("", block.text)).strip()
    title, url = settings.get("title"), settings.get("url") or settings.get("permalink")
    return titled(
        [block for block in blocks if block.text],
        join_lines(title) if isinstance(title, str) else "",
        url.strip() if isinstance(url, str) else "",
    )


def _without_unclosed(markup: str) -> str:
    """Prose mentions `<title>` or a placeholder `<object>`, which as HTML would hide the rest of the page."""
    closed = {name.lower() for slash, name in _SWALLOWING_TAG.findall(markup) if slash}
    return _SWALLOWING_TAG.sub(lambda tag: tag[0] if tag[2].lower() in closed else " ", markup)


def _render(body: str) -> str:
    parser = _parser()
    references: dict[str, object] = {}
    tokens = parser.parse(body, references)
    # Past its limit the parser drops text without a word.
    if any(token.level >= MAX_NESTING - 1 for token in tokens):
        raise UnreadableError(f"lists or quotes are nested more than {MAX_NESTING // 2 - 1} deep")
    return str(parser.renderer.render(tokens, parser.options, references))


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING}).enable(["table", "strikethrough"])
    return parser.use(admon_plugin).use(deflist_plugin).use(footnote_plugin, inline=False)
