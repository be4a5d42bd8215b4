"""Markdown pages, MDX and MyST included. They are rendered to HTML, since they may hold some."""

import re
from collections.abc import Callable
from dataclasses import replace
from html import escape, unescape
from itertools import accumulate

from pyromark import Options, html
from selectolax.lexbor import LexborHTMLParser

from csm_search.formats.pages.blocks import parse_prose
from csm_search.formats.pages.html import fragment_blocks, metadata
from csm_search.formats.pages.sections import Page, titled
from csm_search.formats.pages.sphinx import caption, holds_prose, role_text
from csm_search.formats.pages.templates import without_comments, without_tags
from csm_search.formats.refusals import UnreadableError

MAX_NESTING = 49

_SYNTAX = (
    Options.ENABLE_TABLES | Options.ENABLE_FOOTNOTES | Options.ENABLE_MATH | Options.ENABLE_DEFINITION_LIST
)
_ENVIRONMENT = r"\{(?:equation|eqnarray|align|gather|multline|[pbv]?matrix)\*?\}"
# Generators' own syntax, each with the CommonMark that it is rewritten as.
_REWRITES = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in [
        # A MkDocs admonition or tab indents its content as a list item does.
        (r'^( *)(?:!{3}|\?{3}\+?) +[\w -]+"(.+)" *$', r"\1-   \2\n"),
        (r'^( *)(?:!{3} +\S|\?{3}\+? +\S|={3}\+? +").*', r"\1-   ***"),
        # MyST's `:::{note}` is a fence.
        (r"(?s)^(:{3,})(\{[\w:-]+\}.*?)(?:^\1[ \t]*$|\Z)", r"~~~~~~\2~~~~~~"),
        # Other containers' marks, a table of contents, and MyST's labels and breaks; then its comments.
        (r"^ *(?::::.*|\[TOC\]|\(.+\)= *|\+\+\+.*)$", ""),
        (r"(?:\A|(?<=\n\n))(?: *%.*\n?)+", ""),
        # The parser would take an emoji such as `:tada:` for a definition.
        (r"^( *):(?=\S)", r"\1\\:"),
        # Generators give no id to a heading in HTML. The space tells it from one that is rendered.
        (r"<(?<!`<)(h[1-6])>", r"<\1 >"),
        # Formulas between $$ and $$, \[ and \], \begin and \end, or \( and \).
        (r"^ *(?:\$\$|\\\[\s)(?:(?!\n *\n|\\\[)[^$`])*?(?:\$\$|\\\])(?: *\(\S+\))?[ \t]*$", ""),
        (rf"^ *\\begin({_ENVIRONMENT})(?:(?!\\begin\1)[^`])*?\\end\1", ""),
        (r"\\\((?=[^\n()]*[\\^_=])[^\n]{1,500}?\\\)", ""),
    ]
]
_TEMPLATE_CODE = re.compile(r"\{[{%][<%-]? *(end|/)?highlight\b[^{}\n]*\}\}?")
# The first line of a MyST fence such as `{note}`, and its options.
_DIRECTIVE = re.compile(
    r"^( *)(`{3,}|~{3,}) *\{([\w:-]+)\}(.*)(?:\n\1---(?:\n.*){1,50}?\n\1---$|(?:\n *\\:[\w-]+:.*)*)",
    re.MULTILINE,
)
_NOT_FOR_SEARCH = re.compile(r"\{[^{}\n]*\bdata-(?:search-exclude|nosnippet)\b[^{}\n]*\}")
_MDX_STATEMENT = re.compile(
    r"""import (?:[^'"\n.]*(?:\n[^'"\n.]*){0,50}?\sfrom )?['"][^'"\n]+['"] *(?:;|$)"""
    r"""|export (?:(?:const|let) \w+ =|default |function \w+\(|\{)""",
    re.MULTILINE,
)
_MDX_COMPONENT = re.compile(
    r"""(?<!`)</?[A-Z][a-z][\w.]*+(?:[^<>{"']++|"[^"]*+"|'[^']*+'|\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\})*+>"""
)
_INDENTATION = re.compile(r"^[ \t]+", re.MULTILINE)
_ATTRIBUTES = re.compile(r"\{(?::| ?[#.]| ?data-)[^{}\n]*\}")
_EXPLICIT_ID = re.compile(r"\{:? ?#([^\s{}]+)")
_ADDRESS = re.compile(r"\bhttps?://[!-~]+")

# These match the rendered HTML.
_FENCE = re.compile(r'<pre><code class="language-\{([\w:-]+)\}">([^<]*)</code></pre>')
_ROLE = re.compile(r"\{([\w:+-]+)\}<code>([^<]*)</code>")
_FORMULA = re.compile(r'<span class="math math-\w+">([^<]*)</span>')
_WORDS = re.compile(r"[A-Za-z]{3},? [A-Za-z]{3}|[ぁ-ん]")
_NESTING_TAG = re.compile(r"<(/?)(?:ul|ol|blockquote)\b")
# Inline code comes first in these two, so that replacing a match by its group leaves code as it is.
_MDX_EXPRESSION = re.compile(r"(<code>[^<]*)|\{\w+[.(][^{}<]*\}")
# Strike-through, and the asterisks that CommonMark does not take for emphasis beside Japanese punctuation.
_EMPHASIS_MARKS = re.compile(
    r"(<code>[^<]*)|~~|\*(?:(?<=[^\0-\x7f]\*)\*\*?|\*\*?(?=[^\0-\x7f])|(?=[「『（【])|(?<=[」』）】。]\*))"
)


def read_markdown(
    text: str, title: str, anchors: Callable[[list[tuple[str, str]]], list[str]], *, mdx: bool
) -> Page:
    """`anchors` gives the ids that the site's generator makes for the headings."""
    tree = parse_prose(_rendered(without_comments(text), mdx))
    _mark_unread(tree)
    # Every heading counts towards the numbers of repeated ones, even one that is left out.
    headings = tree.css("[data-markdown-heading]")
    for heading, anchor in zip(headings, anchors([_text_and_id(it.text()) for it in headings]), strict=True):
        heading.attrs["id"] = anchor
    blocks = fragment_blocks(tree)
    for block in blocks:
        block.text = _ADDRESS.sub("", _ATTRIBUTES.sub("", block.text)).strip()
    return replace(titled([block for block in blocks if block.text], title), metadata=metadata(tree))


def _rendered(text: str, mdx: bool) -> str:
    mdx = mdx or _MDX_STATEMENT.match(text.lstrip()) is not None
    if mdx:  # There, indentation is only layout.
        text = _INDENTATION.sub("", _MDX_COMPONENT.sub("\n", text))
    text = without_tags(_TEMPLATE_CODE.sub("~~~~~~", text))
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    markup = html(_DIRECTIVE.sub(_with_caption_inside, text), options=_SYNTAX)
    for _ in range(MAX_NESTING):  # A fence may hold further fences.
        markup = _FENCE.sub(_fence, markup)
    depths = accumulate(-1 if slash else 1 for slash in _NESTING_TAG.findall(markup))
    if max(depths, default=0) > MAX_NESTING or _FENCE.search(markup):
        raise UnreadableError(f"lists or quotes are nested more than {MAX_NESTING} deep")
    markup = _EMPHASIS_MARKS.sub(r"\1", _FORMULA.sub(_formula, markup))
    markup = _ROLE.sub(lambda role: escape(role_text(role[1], unescape(role[2]))), markup)
    markup = re.sub("<(h[1-6])>", r"<\1 data-markdown-heading>", markup)
    return _MDX_EXPRESSION.sub(r"\1", markup) if mdx else markup


def _with_caption_inside(directive: re.Match[str]) -> str:
    """The renderer keeps only the first word of a fence's line."""
    indent, fence, name, argument = directive.groups()
    return f"{indent}{fence}{{{name}}}\n{indent}{caption(name, argument.strip())}\n"


def _fence(fence: re.Match[str]) -> str:
    return html(unescape(fence[2]), options=_SYNTAX) if holds_prose(fence[1]) else "<hr>"


def _formula(found: re.Match[str]) -> str:
    """Dollar signs belong to prices if a digit stands outside one, or words without TeX between them."""
    outside = found.string[found.start() - 1] + found.string[found.end() : found.end() + 1]
    is_prose = any(map(str.isdigit, outside)) or ("\\" not in found[1] and _WORDS.search(found[1]))
    return f"${found[1]}$" if is_prose else " "


def _mark_unread(tree: LexborHTMLParser) -> None:
    """Do what generators do with attribute lists, MDX's statements and footnotes."""
    for node in tree.css("body *"):
        own = node.text(deep=False)
        if _NOT_FOR_SEARCH.search(own) or (node.tag in ("p", "li") and _MDX_STATEMENT.match(own)):
            node.attrs["data-search-exclude"] = ""
    # Footnotes are shown last, and only those that are cited.
    cited = {(link.attrs.get("href") or "").casefold() for link in tree.css(".footnote-reference a")}
    for note in tree.css(".footnote-definition"):
        if tree.body and f"#{note.id}".casefold() in cited:
            tree.body.insert_child(note)
        note.attrs["data-search-exclude"] = ""


def _text_and_id(heading: str) -> tuple[str, str]:
    explicit = _EXPLICIT_ID.search(heading)
    return _ATTRIBUTES.sub("", heading).strip(), explicit[1] if explicit else ""
