"""HTML pages: the main content, its title, its address and its metadata."""

import re
from collections.abc import Iterator
from dataclasses import replace

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from csm_search.errors import InputError
from csm_search.formats.options import ReadOptions
from csm_search.formats.pages.blocks import Flattened, ancestors, parse
from csm_search.formats.pages.furniture import FURNITURE, HIDDEN, UNREAD, main_content
from csm_search.formats.pages.sections import Block, Page, titled
from csm_search.formats.refusals import LeftOutError
from csm_search.formats.settings import Settings
from csm_search.formats.wrapping import join_lines

_NOT_FOR_SEARCH = "[data-search-exclude], [data-nosnippet], [data-pagefind-ignore], .robots-nocontent"
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_TITLE_SEPARATOR = re.compile(r" [-–—·•»:]{1,2} | ?[|｜] ?")
_AT_ONCE = re.compile(r"\s*0\s*[;,]")
_META_NAMES = {
    "article:tag": "tags",
    "article:section": "section",
    "dc.creator": "author",
    **dict.fromkeys(("article:published_time", "datepublished", "dc.date", "dcterms.date"), "date"),
}
_LINKED_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]+)"')


def read_html(markup: str, title: str, options: ReadOptions) -> Page:
    """`title` is the front matter's, if any."""
    tree = parse(markup)
    if _AT_ONCE.match(_attribute(tree, "head > meta[http-equiv=refresh i]", "content")):
        raise LeftOutError("redirect")
    if tree.body is None:
        return Page([])
    excluded = _ids(tree, options.exclude_selector) | not_for_search(tree)
    guessed = _unread(tree) | _ids(tree, FURNITURE)
    if options.selector:
        blocks, headline = _selected(tree, options.selector, guessed, excluded), None
    else:
        flat = Flattened(tree.body, guessed | excluded)
        blocks = main_content(flat, _title(tree))
        # A linked <h1> is the site's logo.
        headline = next(
            (block for block in reversed(flat.blocks) if block.level == 1 and not block.links), None
        )
    page = titled(blocks, title) if title else _with_title(tree, blocks, headline)
    url = _attribute(tree, "link[rel~=canonical i]", "href") or _attribute(
        tree, 'meta[property="og:url"]', "content"
    )
    return replace(page, url=url, metadata=metadata(tree)) if blocks or title else Page([])


def fragment_blocks(tree: LexborHTMLParser) -> list[Block]:
    """The blocks of markup that is all content, such as rendered Markdown."""
    dropped = _unread(tree) | not_for_search(tree) | _ids(tree, "nav, footer")
    return Flattened(tree.body, dropped).blocks if tree.body else []


def metadata(tree: LexborHTMLParser) -> Settings:
    """The <meta> elements, under the names that front matter would use."""
    found: dict[str, list[str]] = {}
    for meta in tree.css("meta[content]:is([name], [property], [itemprop])"):
        name = (
            meta.attrs.get("name") or meta.attrs.get("property") or meta.attrs.get("itemprop") or ""
        ).lower()
        found.setdefault(_META_NAMES.get(name, name), []).append(meta.attrs.get("content") or "")
    if "date" not in found:
        linked = "".join(script.text() for script in tree.css('script[type="application/ld+json"]'))
        shown = _attribute(
            tree, "time:is([itemprop=datePublished], [pubdate], .published, .dt-published)", "datetime"
        )
        found["date"] = _LINKED_DATE.findall(linked)[:1] or [shown]
    return Settings.of({name: values[0] if len(values) == 1 else values for name, values in found.items()})


def _unread(tree: LexborHTMLParser) -> set[int]:
    """What a visitor does not see, or does not read as prose."""
    controls = tree.css("[aria-controls]")
    opened = {name for node in controls for name in (node.attrs["aria-controls"] or "").split()}
    return {node.mem_id for node in tree.css(HIDDEN.strip()) if node.id not in opened} | _ids(tree, UNREAD)


def not_for_search(tree: LexborHTMLParser) -> set[int]:
    """What the author has marked. On a heading, `data-search-exclude` marks the whole section."""
    found = set()
    for node in tree.css(_NOT_FOR_SEARCH):
        found.add(node.mem_id)
        if node.tag in _HEADINGS and "data-search-exclude" in node.attrs:
            found.update(part.mem_id for part in _section_under(node))
    return found


def _section_under(heading: LexborNode) -> Iterator[LexborNode]:
    """What follows, up to a heading of the same rank or higher. Themes wrap both in elements of their own."""
    ends = _HEADINGS[: _HEADINGS.index(heading.tag) + 1]
    node: LexborNode | None = heading
    while node is not None and node.tag not in ("section", "article", "main", "body"):
        after = node.next
        while after is not None and after.tag not in ends:
            if after.is_element_node and after.css_first(", ".join(ends)):
                after = after.first_child
            else:
                yield after
                after = after.next
        node = node.parent if after is None else None


def check_selector(selector: str) -> None:
    try:
        _ids(LexborHTMLParser(""), selector)
    except SelectolaxError as error:
        raise InputError(f"{selector!r} is not a CSS selector") from error


def _ids(tree: LexborHTMLParser, selector: str) -> set[int]:
    return {node.mem_id for node in tree.css(selector.strip())} if selector else set()


def _attribute(tree: LexborHTMLParser, selector: str, name: str) -> str:
    node = tree.css_first(selector)
    return (node.attrs.get(name) or "").strip() if node else ""


def _selected(tree: LexborHTMLParser, selector: str, guessed: set[int], excluded: set[int]) -> list[Block]:
    """What the selector matches, each text once, even where it looks like furniture or code."""
    matches = {node.mem_id: node for node in tree.css(selector)}
    dropped, covering = (guessed - matches.keys()) | excluded, excluded | matches.keys()
    outermost = [
        node for node in matches.values() if covering.isdisjoint(it.mem_id for it in ancestors(node))
    ]
    return [block for node in outermost for block in Flattened(node, dropped).blocks]


def _title(tree: LexborHTMLParser) -> str:
    element = tree.css_first("head > title")
    return join_lines(element.text()) if element else ""


def _with_title(tree: LexborHTMLParser, blocks: list[Block], headline: Block | None) -> Page:
    """The first heading if it is an <h1>; else <title> without the site's name, which every page repeats.

    `headline` is the page's <h1>, which may stand in a header above the content.
    """
    title, site = _title(tree), ""
    if separators := list(_TITLE_SEPARATOR.finditer(title)):
        title, site = title[: separators[-1].start()], title[separators[-1].end() :]
    headings = [block for block in blocks if block.level]
    if headings and headings[0].text == site and (headings[0].level == 1 or len(headings) > 1):
        blocks.remove(headings.pop(0))
    if headings and headings[0].level == 1:
        return Page([block for block in blocks if block is not headings[0]], headings[0].text)
    if headline and headline.text != site and headline not in blocks:
        if headline.text in title or not title:
            return Page(blocks, headline.text)
        blocks = [Block(headline.text), *blocks]
    return titled(blocks, title)
