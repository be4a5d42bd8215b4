"""HTML pages: the main content, its title and its address."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from csm_search.errors import InputError
from csm_search.formats.furniture import FURNITURE, UNREAD, main_content
from csm_search.formats.markup import Flattened, parse
from csm_search.formats.options import ReadOptions
from csm_search.formats.pages import Block, Page, titled
from csm_search.formats.refusals import LeftOutError
from csm_search.formats.wrapping import join_lines

NOINDEX = re.compile(r"\bnoindex\b|(^|,)\s*none\s*(,|$)", re.IGNORECASE)
_TITLE_SEPARATOR = re.compile(r" [-–—·•»:]{1,2} | ?[|｜] ?")
_AT_ONCE = re.compile(r"\s*0\s*[;,]")


def read_html(markup: str, options: ReadOptions) -> Page:
    tree = parse(markup)
    refuse_noindex(tree)
    if _AT_ONCE.match(_attribute(tree, "head > meta[http-equiv=refresh i]", "content")):
        raise LeftOutError("redirect")
    excluded = _ids(tree, options.exclude_selector)
    guessed = _ids(tree, UNREAD) | _ids(tree, FURNITURE)
    if options.selector:
        blocks = _selected(tree, options.selector, guessed, excluded)
    else:
        blocks = main_content(Flattened(tree.body, guessed | excluded)) if tree.body else []
    if not blocks:
        raise LeftOutError("without text")
    url = _attribute(tree, "link[rel~=canonical i]", "href") or _attribute(
        tree, 'meta[property="og:url"]', "content"
    )
    return _with_title(tree, blocks, url)


def fragment_blocks(tree: LexborHTMLParser) -> list[Block]:
    """The blocks of markup that is all content, such as rendered Markdown."""
    return Flattened(tree.body, _ids(tree, UNREAD) | _ids(tree, "nav, footer")).blocks if tree.body else []


def refuse_noindex(tree: LexborHTMLParser) -> None:
    for meta in tree.css("meta[name=robots i], meta[name=googlebot i]"):
        if NOINDEX.search(meta.attrs.get("content") or ""):
            raise LeftOutError("noindex")


def check_selector(selector: str) -> None:
    try:
        _ids(LexborHTMLParser(""), selector)
    except SelectolaxError as error:
        raise InputError(f"{selector!r} is not a CSS selector") from error


def _ids(tree: LexborHTMLParser, selector: str) -> set[int]:
    # A page that a script reveals once it has loaded hides its whole body until then.
    return {node.mem_id for node in tree.css(selector.strip()) if node.tag != "body"} if selector else set()


def _attribute(tree: LexborHTMLParser, selector: str, name: str) -> str:
    node = tree.css_first(selector)
    return (node.attrs.get(name) or "").strip() if node else ""


def _selected(tree: LexborHTMLParser, selector: str, guessed: set[int], excluded: set[int]) -> list[Block]:
    """What the selector matches, each text once, even where it looks like furniture or code."""
    matches = {node.mem_id: node for node in tree.css(selector)}
    dropped = (guessed - matches.keys()) | excluded
    covering = excluded | matches.keys()

    def covered(node: LexborNode) -> bool:
        parent = node.parent
        while parent is not None and parent.mem_id not in covering:
            parent = parent.parent
        return parent is not None

    outermost = (node for node in matches.values() if not covered(node))
    return [block for node in outermost for block in Flattened(node, dropped).blocks]


def _with_title(tree: LexborHTMLParser, blocks: list[Block], url: str) -> Page:
    """The first heading if it is an <h1>; else <title> without the site's name, which every page repeats."""
    element = tree.css_first("head > title")
    title = join_lines(element.text()) if element else ""
    site = ""
    if separators := list(_TITLE_SEPARATOR.finditer(title)):
        title, site = title[: separators[-1].start()], title[separators[-1].end() :]
    headings = [block for block in blocks if block.level]
    if headings and headings[0].text == site and (headings[0].level == 1 or len(headings) > 1):
        blocks.remove(headings.pop(0))
    if headings and headings[0].level == 1:
        return Page([block for block in blocks if block is not headings[0]], headings[0].text, url)
    return titled(blocks, title, url)
