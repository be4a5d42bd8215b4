"""Flatten an HTML tree into blocks, in one pass and without recursion."""

import re
from collections.abc import Collection, Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from csm_search.formats.pages.sections import Block
from csm_search.formats.refusals import UnreadableError
from csm_search.formats.wrapping import join_lines

MAX_DEPTH = 2_000
MAX_ATTRIBUTES = 2_000
MAX_OPTIONS = 20_000
_SLICE_CHARACTERS = 32_000
_USUAL_DEPTH = 32
_TOO_DEEP = f"elements are nested more than {MAX_DEPTH:,} deep"
_MANY_ATTRIBUTES = re.compile(
    rf"""<\w++(?:\s++[^\s<>=]++(?:=(?:"[^"]*+"|'[^']*+'|[^\s<>]*+))?+){{{MAX_ATTRIBUTES}}}"""
)
_OPTION = re.compile("<option", re.IGNORECASE)
_MAX_TERMS_PER_DEFINITION = 10

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = frozenset(
    """address article aside blockquote body button caption center dd details div dl dt fieldset figcaption
    figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol p pre section summary
    table td th tr ul""".split()  # noqa: SIM905
)
NOT_PROSE = frozenset(
    """audio canvas datalist dialog iframe img input math noembed noframes noscript object script
    select style svg template textarea title video""".split()  # noqa: SIM905
)
_BOXES = frozenset({"admonition", "callout", "note", "tip", "important", "caution", "warning"})
_READINGS = frozenset({"rt", "rp", "rtc"})
_EMPTY_ELEMENT = re.compile(r"<(?!br\b)([a-zA-Z][\w:-]*+)([^<>]*)/>")
_SWALLOWING = NOT_PROSE | {"button", "footer", "nav", "plaintext", "xmp"}
_SWALLOWING_TAG = re.compile(rf"<(/?)({'|'.join(sorted(_SWALLOWING))})(?![\w-])[^<>]*>", re.IGNORECASE)
_WORD = re.compile(r"\w")
_LINE_BREAK = "\0"


def parse(markup: str) -> LexborHTMLParser:
    """The tree of an HTML or XHTML text."""
    if "xmlns" in markup[:1000]:
        # HTML's rules would leave XHTML's <a id="x"/> or <script/> open.
        markup = _EMPTY_ELEMENT.sub(r"<\1\2></\1>", markup)
    if len(markup) > _SLICE_CHARACTERS:
        _refuse_slow(markup)
    return LexborHTMLParser(markup)


def parse_prose(markup: str) -> LexborHTMLParser:
    """Prose mentions `<title>` or a placeholder `<object>`, which as HTML would hide the rest of the text."""
    closed = {name.lower() for slash, name in _SWALLOWING_TAG.findall(markup) if slash}
    return parse(_SWALLOWING_TAG.sub(lambda tag: tag[0] if tag[2].lower() in closed else " ", markup))


def _refuse_slow(markup: str) -> None:
    """The parser takes quadratic time in attributes, options and depth, and cannot be interrupted."""
    if _MANY_ATTRIBUTES.search(markup) or len(_OPTION.findall(markup)) > MAX_OPTIONS:
        raise UnreadableError(
            f"too slow to parse: over {MAX_OPTIONS:,} options, or {MAX_ATTRIBUTES:,} attributes in one tag"
        )
    # Short slices parse quickly, and the elements that each leaves open add up to a bound on the depth.
    depth = 0
    for start in range(0, len(markup) - _SLICE_CHARACTERS, _SLICE_CHARACTERS):
        node = LexborHTMLParser(markup[start : start + _SLICE_CHARACTERS]).body
        depth = max(0, depth - _USUAL_DEPTH)
        while node is not None:
            node, depth = node.last_child, depth + 1
        if depth > MAX_DEPTH + _USUAL_DEPTH:
            raise UnreadableError(_TOO_DEEP)


class Flattened:
    """The blocks under an element, leaving out the elements whose `mem_id` is in `dropped`."""

    def __init__(self, root: LexborNode, dropped: Collection[int] = ()) -> None:
        self.blocks: list[Block] = []
        self.spans: list[tuple[LexborNode, range]] = []
        """Each block-level element with the positions of its blocks, inner elements first."""
        self._starts: list[int] = []
        """Where the span of each open block-level element starts."""
        # The block that is being read.
        self._pieces: list[str] = []
        self._heading: LexborNode | None = None
        self._inside_links = self._links = 0
        self._unlinked_words = False
        self._walk(root, dropped)
        self._link_definitions()

    def _walk(self, root: LexborNode, dropped: Collection[int]) -> None:
        # Each open element, with its tag and the nodes that follow it.
        stack: list[tuple[LexborNode, str, Iterator[LexborNode]]] = []
        siblings: Iterator[LexborNode] = iter([root])
        while (node := next(siblings, None)) is not None or stack:
            if node is None:
                node, tag, siblings = stack.pop()
                self._leave(node, tag)
            elif (tag := node.tag or "") in NOT_PROSE or node.mem_id in dropped:
                self._pieces.append(_LINE_BREAK if tag in _BLOCKS else " ")
            elif tag == "-text":
                self._add_text(node.text_content or "")
            elif tag not in _READINGS and tag != "-comment":
                if len(stack) > MAX_DEPTH:
                    raise UnreadableError(_TOO_DEEP)
                self._enter(node, tag)
                stack.append((node, tag, siblings))
                siblings = node.iter(include_text=True)
        self._end_block()

    def _add_text(self, text: str) -> None:
        if not text.isspace():
            self._pieces.append(text)
            if not (self._inside_links or self._unlinked_words):
                self._unlinked_words = _WORD.search(text) is not None
        elif self._pieces:
            # White space between elements, unlike a break inside running text, keeps Japanese words apart.
            self._pieces.append(" ")

    def _enter(self, node: LexborNode, tag: str) -> None:
        if tag in _BLOCKS and self._heading is None:
            self._end_block()
            self._starts.append(len(self.blocks))
            if tag in _HEADINGS:
                self._heading = node
        elif tag == "br" or tag in _BLOCKS:
            self._pieces.append(_LINE_BREAK)
        elif tag == "a" and "href" in node.attrs:
            self._inside_links += 1
            self._links += 1
            if (before := node.prev) is not None and before.tag == "a":
                self._pieces.append(" ")

    def _leave(self, node: LexborNode, tag: str) -> None:
        if tag == "a" and "href" in node.attrs:
            self._inside_links -= 1
        elif tag in _BLOCKS and (self._heading is None or self._heading.mem_id == node.mem_id):
            self._end_block()
            self._heading = None
            self.spans.append((node, range(self._starts.pop(), len(self.blocks))))

    def _link_definitions(self) -> None:
        """Give the first block of each <dd> the terms of the run of <dt>s before it."""
        lists: dict[int, tuple[list[str], str]] = {}  # for each list, its latest terms and its latest tag
        for node, span in self.spans:
            if node.tag in ("dt", "dd"):
                owner = next((above.mem_id for above in ancestors(node) if above.tag != "div"), 0)
                terms, previous = lists.get(owner, ([], ""))
                if node.tag == "dt":
                    terms = [*(terms if previous == "dt" else ()), *(self.blocks[at].text for at in span[:1])]
                elif span and not self.blocks[span[0]].defines:
                    self.blocks[span[0]].defines = tuple(terms)
                lists[owner] = terms[:_MAX_TERMS_PER_DEFINITION], node.tag

    def _end_block(self) -> None:
        raw, links = "".join(self._pieces), 0 if self._unlinked_words else self._links
        self._pieces, self._links, self._unlinked_words = [], 1 if self._inside_links else 0, False
        if not raw or not (lines := list(filter(None, map(join_lines, raw.split(_LINE_BREAK))))):
            return
        if self._heading is None or _labels_a_box(self._heading):
            self.blocks.append(Block("\n\n".join(lines), links=links))
        else:
            level = _HEADINGS[self._heading.tag or ""]
            self.blocks.append(Block(" ".join(lines), level, _anchor(self._heading), links))


def ancestors(node: LexborNode) -> Iterator[LexborNode]:
    while (parent := node.parent) is not None:
        yield (node := parent)


def _labels_a_box(heading: LexborNode) -> bool:
    """A note's or a warning's heading starts no section: the text after the box goes on with the old one."""
    box = heading.parent.attributes if heading.parent else {}
    is_box = box.get("role") == "note" or not _BOXES.isdisjoint((box.get("class") or "").split())
    return is_box and heading.tag not in ("h1", "h2")


def _anchor(heading: LexborNode) -> str:
    """The id of the heading, of something in it, of an element that it opens, or of a marker before it."""
    opened, markers = [], []
    node: LexborNode | None = heading
    while node is not None and node.tag != "body":
        before = node.prev
        while before is not None and before.tag not in _HEADINGS and not _shows_text(before):
            if before.tag in ("a", "span"):
                markers.append(before)
            before = before.prev
        opened.append(node)
        node = node.parent if before is None else None
    inside = heading.css_first("[id], a[name]")
    holders = [heading, *([inside] if inside else []), *opened[1:2], *markers, *opened[2:]]
    return next(filter(None, (holder.id or holder.attrs.get("name") for holder in holders)), "")


def _shows_text(node: LexborNode) -> bool:
    return node.tag != "-comment" and bool(node.text(strip=True))
