"""Markdown pages, MDX and MyST included. They are rendered to HTML, since they may hold some."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from html import escape, unescape

from pyromark import Options, events
from selectolax.lexbor import LexborHTMLParser

from csm_search.formats.pages.blocks import ancestors, parse_prose
from csm_search.formats.pages.html import fragment_blocks, metadata, not_for_search
from csm_search.formats.pages.sections import Block, Page, titled
from csm_search.formats.pages.sphinx import caption, holds_prose, role_text
from csm_search.formats.pages.templates import without_comments, without_tags
from csm_search.formats.refusals import UnreadableError

MAX_NESTING = 100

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
        # Formulas between $$ and $$, \[ and \], \begin and \end, or \( and \).
        (r"^ *(?:\$\$|\\\[\s)(?:(?!\n *\n|\\\[)[^$`])*?(?:\$\$|\\\])(?: *\(\S+\))?[ \t]*$", ""),
        (rf"^ *\\begin({_ENVIRONMENT})(?:(?!\\begin\1)[^`])*?\\end\1", ""),
        (r"\\\((?=[^\n()]*[\\^_=])[^\n]{1,500}?\\\)", ""),
    ]
]
_ELEMENTS = {
    "Paragraph": "p",
    "BlockQuote": "blockquote",
    "List": "ul",
    "Item": "li",
    "TableCell": "p",
    "DefinitionList": "dl",
    "DefinitionListTitle": "dt",
    "DefinitionListDefinition": "dd",
}
_TEMPLATE_CODE = re.compile(r"\{[{%][<%-]? *(end|/)?highlight\b[^{}\n]*\}\}?")
_DIRECTIVE = re.compile(r"\{([\w:-]+)\}(.*)")
_DIRECTIVE_OPTIONS = re.compile(r"\A(?:---\n.*?\n---\n|(?: *\\:[\w-]+:[^\n]*\n)+)", re.DOTALL)
_ROLE = re.compile(r"\{([\w:+-]+)\}<code>([^<]*)</code>")
# A dollar sign beside a digit, as in "$5-$10", belongs to a price.
_PRICES = re.compile(r"(?<=\d)<math>([^<]*)</math>|<math>([^<]*)</math>(?=\d)")
# Between two dollar signs, words without any TeX command are prose.
_WORDS = re.compile(r"[A-Za-z]{3},? [A-Za-z]{3}|[ぁ-ん]")
_MDX_STATEMENT = re.compile(
    r"""import (?:[^'"\n.]*(?:\n[^'"\n.]*){0,50}?\sfrom )?['"][^'"\n]+['"] *(?:;|$)"""
    r"""|export (?:(?:const|let) \w+ =|default |function \w+\(|\{)""",
    re.MULTILINE,
)
_MDX_COMPONENT = re.compile(
    r"""(?<!`)</?[A-Z][a-z][\w.]*+(?:[^<>{"']++|"[^"]*+"|'[^']*+'|\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\})*+>"""
)
_INDENTATION = re.compile(r"^[ \t]+", re.MULTILINE)
_MDX_EXPRESSION = re.compile(r"\{\w+[.(][^{}]*\}")
# Strike-through, and the asterisks that CommonMark does not take for emphasis beside Japanese punctuation.
_EMPHASIS_MARKS = re.compile(
    r"~~|(?<=[^\0-\x7f])\*{2,3}|\*{2,3}(?=[^\0-\x7f])|\*(?=[「『（【])|(?<=[」』）】。])\*"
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
    mdx = mdx or _MDX_STATEMENT.match(text.lstrip()) is not None
    if mdx:  # There, indentation is only layout.
        text = _INDENTATION.sub("", _MDX_COMPONENT.sub("\n", text))
    text = without_tags(_TEMPLATE_CODE.sub("~~~~~~", text))
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    renderer = _Renderer(mdx)
    tree = _parsed(renderer.render(text))
    # Every heading counts towards the numbers of repeated ones, even one that is left out.
    headings = tree.css("[data-markdown-heading]")
    for heading, anchor in zip(headings, anchors([_text_and_id(it.text()) for it in headings]), strict=True):
        heading.attrs["id"] = anchor
    blocks = [*fragment_blocks(tree), *_footnotes(tree, renderer.footnotes)]
    for block in blocks:
        block.text = _ADDRESS.sub("", _ATTRIBUTES.sub("", block.text)).strip()
    return replace(titled([block for block in blocks if block.text], title), metadata=metadata(tree))


def _parsed(markup: str) -> LexborHTMLParser:
    markup = _PRICES.sub(r"$\1\2$", markup)
    return parse_prose(_ROLE.sub(lambda role: escape(role_text(role[1], unescape(role[2]))), markup))


def _footnotes(tree: LexborHTMLParser, notes: dict[str, str]) -> Iterator[Block]:
    """Generators show them last, and only those that are cited. A citation that stays out does not count."""
    while notes and (citations := tree.css("[data-cites]")):
        excluded = not_for_search(tree)
        shown = (at for at in citations if excluded.isdisjoint(node.mem_id for node in (at, *ancestors(at))))
        tree = _parsed("".join(notes.pop(at.attrs["data-cites"] or "", "") for at in shown))
        yield from fragment_blocks(tree)


def _text_and_id(heading: str) -> tuple[str, str]:
    explicit = _EXPLICIT_ID.search(heading)
    return _ATTRIBUTES.sub("", heading).strip(), explicit[1] if explicit else ""


class _Renderer:
    """Makes as much HTML as it takes to cut the text into blocks."""

    def __init__(self, mdx: bool) -> None:
        self._mdx = mdx
        self._open: list[tuple[object, list[str]]] = []
        """The elements that have not ended yet, each with the HTML before it."""
        self.footnotes: dict[str, str] = {}
        """The HTML of each, by name."""

    def render(self, text: str) -> str:
        parts: list[str] = []
        for event in events(text, options=_SYNTAX):
            match event:
                case {"Start": tag}:
                    self._open.append((tag, parts))
                    parts = []
                    if len(self._open) >= MAX_NESTING:
                        raise UnreadableError(
                            f"lists or quotes are nested more than {MAX_NESTING // 2 - 1} deep"
                        )
                case {"End": _}:
                    element = self._element(self._open[-1][0], "".join(parts))
                    _, parts = self._open.pop()
                    parts.append(element)
                case _:
                    parts.append(self._leaf(event))
        return "".join(parts)

    def _leaf(self, event: object) -> str:
        match event:
            case {"Text": str(text)}:
                text = _MDX_EXPRESSION.sub("", text) if self._mdx else text
                return escape(_EMPHASIS_MARKS.sub("", text), quote=False)
            case {"Code": str(code)}:
                return f"<code>{escape(code)}</code>"
            case {"Html": str(markup)} | {"InlineHtml": str(markup)}:
                return markup
            case {"InlineMath": str(formula)} | {"DisplayMath": str(formula)}:
                if "\\" not in formula and _WORDS.search(formula):
                    return f"${escape(formula)}$"
                return f"<math>{escape(formula)}</math>"
            case {"FootnoteReference": str(name)}:
                return f'<span data-cites="{escape(name.casefold())}"> </span>'
        return "\n" if event == "SoftBreak" else "<br>" if event == "HardBreak" else "<hr>"

    def _element(self, tag: object, inner: str) -> str:
        match tag:
            case {"CodeBlock": {"Fenced": str(info)}}:
                return self._directive(info, inner) or "<hr>"
            case {"CodeBlock": _}:
                return "<hr>"
            case {"Image": _}:
                return " "
            case {"Link": _}:
                return f"<a href>{inner}</a>"
            case {"FootnoteDefinition": str(name)}:
                self.footnotes[name.casefold()] = inner
                return ""
            case {"Heading": {"level": level}}:
                mark = "data-search-exclude" if _NOT_FOR_SEARCH.search(inner) else ""
                return f"<{level} data-markdown-heading {mark}>{inner}</{level}>"
        # A tag is a name, or a dict from its name to its details.
        html_tag = _ELEMENTS.get(next(iter(tag)) if isinstance(tag, dict) else str(tag))
        if html_tag is None:
            return inner
        if _NOT_FOR_SEARCH.search(inner) or _MDX_STATEMENT.match(inner):
            return "<hr>"
        return f"<{html_tag}>{inner}</{html_tag}>"

    def _directive(self, info: str, inner: str) -> str:
        """The text of a MyST fence such as `{note}`. Other fences hold code."""
        if not (directive := _DIRECTIVE.match(info.strip())) or not holds_prose(directive[1]):
            return ""
        content = _DIRECTIVE_OPTIONS.sub("", unescape(inner))
        return self.render(f"{caption(directive[1], directive[2].strip())}\n\n{content}")
