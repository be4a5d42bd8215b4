"""Markdown pages, MDX and MyST included. They are rendered to HTML, since they may hold some."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from html import escape
from itertools import pairwise
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.myst_blocks import myst_block_plugin
from mdit_py_plugins.myst_role import myst_role_plugin

from csm_search.formats.pages.blocks import parse_prose
from csm_search.formats.pages.html import fragment_blocks, metadata
from csm_search.formats.pages.sections import Page, titled
from csm_search.formats.pages.sphinx import caption, holds_prose, role_text
from csm_search.formats.pages.templates import without_comments, without_tags
from csm_search.formats.refusals import UnreadableError

MAX_NESTING = 100

_TEMPLATE_CODE = re.compile(r"\{[{%][<%-]? *(end|/)?highlight\b[^{}\n]*\}\}?")
_CONTENT_TAB = re.compile(r'^( *)===\+? +"', re.MULTILINE)
_COLON_DIRECTIVE = re.compile(r"^(:{3,})(\{[\w:-]+\}.*?)(?:^\1[ \t]*$|\Z)", re.MULTILINE | re.DOTALL)
_MARKER_LINE = re.compile(r"^ *:::.*|^\[TOC\]$", re.MULTILINE)
# Most generators let a formula interrupt a paragraph, which the parser's plugin does not.
_DISPLAY_MATHS = re.compile(r"^ *(?:\$\$|\\\[\s)(?:(?!\n *\n|\\\[)[^$`])*?(?:\$\$|\\\])[ \t]*$", re.MULTILINE)
_BRACKETED_MATHS = re.compile(r"\\\((?=[^\n()]*[\\^_=])[^\n]{1,500}?\\\)")
_DIRECTIVE = re.compile(r"\{([\w:-]+)\}(.*)")
_DIRECTIVE_OPTIONS = re.compile(r"\A(?:---\n.*?\n---\n|(?: *:[\w-]+:[^\n]*\n)+)", re.DOTALL)
_MODULE_CODE = re.compile(
    r"""import (?:[^'"\n.]*(?:\n[^'"\n.]*){0,50}?\sfrom )?['"]"""
    r"""|export (?:(?:const|let) \w+ =|default |function \w+\(|\{)"""
)
_COMPONENT = re.compile(
    r"""(?<!`)</?[A-Z][a-z][\w.]*+(?:[^<>{"']++|"[^"]*+"|'[^']*+'|\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\})*+>"""
)
_EXPRESSION = re.compile(r"\{\w+[.(][^{}]*\}")
# Beside a Japanese bracket or full stop, CommonMark does not take asterisks for emphasis.
_STRANDED_EMPHASIS = re.compile(
    r"(?<=[^\0-\x7f])\*{2,3}|\*{2,3}(?=[^\0-\x7f])|\*(?=[「『（【])|(?<=[」』）】。])\*"
)
_ATTRIBUTES = re.compile(r"\{(?::| ?[#.]| ?data-)[^{}\n]*\}")
_NOT_FOR_SEARCH = re.compile(r"\{[^{}\n]*\bdata-(?:search-exclude|nosnippet)\b[^{}\n]*\}")
_EXPLICIT_ID = re.compile(r"\{:? ?#([^\s{}]+)")
_ADDRESS = re.compile(r"\bhttps?://[!-~]+")


def read_markdown(
    text: str, title: str, anchors: Callable[[list[tuple[str, str]]], list[str]], *, mdx: bool
) -> Page:
    """`anchors` gives the ids that the site's generator makes for the headings."""
    text = without_comments(text)
    mdx = mdx or _MODULE_CODE.match(text.lstrip()) is not None
    text = _COMPONENT.sub("\n", text) if mdx else text
    text = without_tags(_CONTENT_TAB.sub(r'\1!!! note "', _TEMPLATE_CODE.sub("~~~~~~", text)))
    text = _MARKER_LINE.sub("", _COLON_DIRECTIVE.sub(r"~~~~~~\2~~~~~~", text))
    text = _BRACKETED_MATHS.sub("", _DISPLAY_MATHS.sub("", text))
    tree = parse_prose(_render(text, {"mdx": mdx, "depth": 0}))
    # Every heading counts towards the numbers of repeated ones, even one that is left out.
    headings = tree.css("[data-markdown-heading]")
    written = [(heading.text(), _EXPLICIT_ID.search(heading.text())) for heading in headings]
    made = anchors(
        [(_ATTRIBUTES.sub("", text).strip(), found[1] if found else "") for text, found in written]
    )
    for heading, anchor in zip(headings, made, strict=True):
        heading.attrs["id"] = anchor
    blocks = fragment_blocks(tree)
    for block in blocks:
        block.text = _ADDRESS.sub("", _ATTRIBUTES.sub("", block.text)).strip()
    return replace(titled([block for block in blocks if block.text], title), metadata=metadata(tree))


def _render(text: str, around: dict[str, Any]) -> str:
    parser, env = _parser(around["mdx"]), {"mdx": around["mdx"], "depth": around["depth"] + 2}
    tokens = parser.parse(text, env)
    # Past its limit the parser drops text without a word.
    if any(token.level + around["depth"] >= MAX_NESTING - 1 for token in tokens):
        raise UnreadableError(f"lists or quotes are nested more than {MAX_NESTING // 2 - 1} deep")
    for opening, inline in pairwise(tokens):
        if opening.type == "heading_open":
            opening.attrSet("data-markdown-heading", "")
        if inline.type == "inline" and (
            _NOT_FOR_SEARCH.search(inline.content) or _MODULE_CODE.match(inline.content)
        ):
            opening.attrSet("data-search-exclude", "")
            opening.hidden = False
    return str(parser.renderer.render(tokens, parser.options, env))


def _fence(token: Token, env: dict[str, Any]) -> str:
    """Nothing of code, and the text of a directive such as `{note}`."""
    directive = _DIRECTIVE.match(token.info.strip())
    if not directive or not holds_prose(directive[1]):
        return "<hr>"
    return _render(
        f"{caption(directive[1], directive[2].strip())}\n\n{_DIRECTIVE_OPTIONS.sub('', token.content)}", env
    )


def _text(token: Token, env: dict[str, Any]) -> str:
    text = _EXPRESSION.sub("", token.content) if env["mdx"] else token.content
    return escape(_STRANDED_EMPHASIS.sub("", text))


_RENDERERS: dict[str, Callable[[Token, dict[str, Any]], str]] = {
    "fence": _fence,
    "text": _text,
    "myst_role": lambda token, _: escape(role_text(token.meta["name"], token.content)),
    **dict.fromkeys(
        ("math_inline", "math_inline_double", "math_block", "math_block_label", "amsmath", "myst_target"),
        lambda *_: " ",
    ),
}


@cache
def _parser(mdx: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING}).enable(["table", "strikethrough"])
    for plugin in (admon_plugin, deflist_plugin, amsmath_plugin, myst_block_plugin, myst_role_plugin):
        parser.use(plugin)
    parser.use(footnote_plugin, inline=False)
    # "From $5 to $10" is no formula.
    parser.use(
        dollarmath_plugin, allow_space=False, allow_digits=False, allow_blank_lines=False, double_inline=True
    )
    for name in _RENDERERS:
        parser.add_render_rule(name, _rendered)
    # In MDX, indentation is only layout.
    return parser.disable("code") if mdx else parser


def _rendered(
    _renderer: object, tokens: Sequence[Token], at: int, _options: object, env: dict[str, Any]
) -> str:
    return _RENDERERS[tokens[at].type](tokens[at], env)
