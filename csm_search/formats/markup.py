"""Flatten an HTML tree into blocks, in one pass and without recursion."""

import mmap
import os
import re
import signal
from collections.abc import Collection
from contextlib import suppress

from selectolax.lexbor import LexborHTMLParser, LexborNode

from csm_search.formats.pages import Block
from csm_search.formats.refusals import UnreadableError
from csm_search.formats.wrapping import join_lines

MAX_DEPTH = 2_000
_TOO_SLOW, _TOO_DEEP, _SOUND = range(3)
_DEEP_ELEMENT = "* > " * (MAX_DEPTH + 2) + "*"  # The two are <html> and <body>.
_SMALL_CHARACTERS = 100_000
_SPARE_SECONDS = 2
_SLOWEST_CHARACTERS_A_SECOND = 4_000_000
_MAX_TERMS_PER_DEFINITION = 10

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = frozenset(
    """address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure
    footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol p pre section summary table td
    th tr ul""".split()  # noqa: SIM905
)
NOT_PROSE = frozenset(
    """audio button canvas datalist dialog iframe img input math noembed noframes noscript object script
    select style svg template textarea title video""".split()  # noqa: SIM905
)
_READINGS = frozenset({"rt", "rp", "rtc"})
_EMPTY_ELEMENT = re.compile(r"<(?!br\b)([a-zA-Z][\w:-]*+)([^<>]*)/>")
_WORD = re.compile(r"\w")
_LINE_BREAK = "\0"


def parse(markup: str) -> LexborHTMLParser:
    """The tree of an HTML or XHTML text."""
    if "xmlns" in markup[:1000]:
        # HTML's rules would leave XHTML's <a id="x"/> or <script/> open.
        markup = _EMPTY_ELEMENT.sub(r"<\1\2></\1>", markup)
    if len(markup) <= _SMALL_CHARACTERS and markup.count("<") <= MAX_DEPTH:
        return LexborHTMLParser(markup)
    if (verdict := _trial(markup)) == _TOO_SLOW:
        raise UnreadableError(
            "too slow to parse: it has many thousands of options, attributes or open elements"
        )
    if verdict == _TOO_DEEP:
        raise UnreadableError(f"elements are nested more than {MAX_DEPTH:,} deep")
    return LexborHTMLParser(markup)


def _trial(markup: str) -> int:
    """Many kinds of markup take the parser quadratic time, and only a process of its own can be stopped."""
    verdict = mmap.mmap(-1, 1)
    if child := os.fork():
        with suppress(ChildProcessError):  # how the wait ends if SIGCHLD is ignored
            os.waitpid(child, 0)
        return verdict[0]
    try:
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_PROF, _SPARE_SECONDS + len(markup) / _SLOWEST_CHARACTERS_A_SECOND)
        verdict[0] = _SOUND if LexborHTMLParser(markup).css_first(_DEEP_ELEMENT) is None else _TOO_DEEP
    finally:
        os._exit(0)


class Flattened:
    """The blocks under an element, leaving out the elements whose `mem_id` is in `dropped`."""

    def __init__(self, root: LexborNode, dropped: Collection[int] = ()) -> None:
        self.blocks: list[Block] = []
        self.spans: list[tuple[LexborNode, range]] = []
        """Each block-level element with the positions of its blocks, inner elements first."""
        self._pieces: list[str] = []
        self._starts: list[int] = []
        self._heading: LexborNode | None = None
        self._inside_links = self._links = 0
        self._unlinked_words = False
        self._terms: list[str] = []
        self._terms_used = False
        self._definitions: list[tuple[str, ...]] = []
        stack: list[tuple[LexborNode, bool]] = [(root, False)]
        while stack:
            node, leaving = stack.pop()
            tag = node.tag or ""
            if leaving:
                self._leave(node, tag)
            elif tag == "-text":
                self._add_text(node.text_content or "")
            elif tag in NOT_PROSE or node.mem_id in dropped:
                self._pieces.append(_LINE_BREAK if tag in _BLOCKS else " ")
            elif tag not in _READINGS:
                self._enter(node, tag)
                stack.append((node, True))
                child = node.last_child
                while child is not None:
                    stack.append((child, False))
                    child = child.prev
        self._end_block()

    def _add_text(self, text: str) -> None:
        # White space between elements, unlike a break inside running text, keeps Japanese words apart.
        self._pieces.append(" " if text.isspace() else text)
        if not (self._inside_links or self._unlinked_words):
            self._unlinked_words = _WORD.search(text) is not None

    def _enter(self, node: LexborNode, tag: str) -> None:
        if tag in _BLOCKS and self._heading is None:
            self._end_block()
            self._starts.append(len(self.blocks))
            if tag in _HEADINGS:
                self._heading = node
            elif tag == "dl" or (tag == "dt" and self._terms_used):
                self._terms, self._terms_used = [], False
            elif tag == "dd":
                self._definitions.append(tuple(self._terms[:_MAX_TERMS_PER_DEFINITION]))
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
            span = range(self._starts.pop(), len(self.blocks))
            self.spans.append((node, span))
            if tag == "dt" and span:
                self._terms.append(self.blocks[span[0]].text)
            elif tag == "th" and span:
                self.blocks[span[0]].heads_cells = True
            elif tag == "dd":
                terms = self._definitions.pop()
                self._terms, self._terms_used = list(terms), True
                if span and not self.blocks[span[0]].defines:
                    self.blocks[span[0]].defines = terms

    def _end_block(self) -> None:
        raw, links = "".join(self._pieces), 0 if self._unlinked_words else self._links
        self._pieces, self._links, self._unlinked_words = [], min(self._inside_links, 1), False
        if not (lines := [line for line in map(join_lines, raw.split(_LINE_BREAK)) if line]):
            return
        if self._heading is None:
            self.blocks.append(Block("\n\n".join(lines), links=links))
        else:
            level = _HEADINGS[self._heading.tag or ""]
            self.blocks.append(Block(" ".join(lines), level, _anchor(self._heading), links))


def _anchor(heading: LexborNode) -> str:
    """The id of the heading, of something in it, of the section that it opens, or of a marker before it."""
    before = heading.prev
    while before is not None and (before.tag == "-comment" or before.is_empty_text_node):
        before = before.prev
    holders = [heading, heading.css_first("[id], a[name]")]
    if before is not None and before.tag in ("a", "span") and before.first_child is None:
        holders += [heading.parent if before.tag == "span" else None, before]
    elif before is None and heading.parent is not None and heading.parent.tag in ("section", "div"):
        holders.append(heading.parent)
    names = (holder.id or holder.attrs.get("name") for holder in holders if holder is not None)
    return next(filter(None, names), "")
