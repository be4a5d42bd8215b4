"""A page as a run of blocks, and its cutting into documents."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from urllib.parse import quote

from csm_search.documents import Document

LONG_PAGE_BYTES = 2_000
_MAX_ANCHOR_CHARACTERS = 200
_MAX_HEADWORD_CHARACTERS = 80


@dataclass(slots=True)
class Block:
    """A paragraph, list item, cell or heading. No compound reaches from one block into the next."""

    text: str
    level: int = 0
    """1 to 6 for a heading."""
    anchor: str = ""
    """A fragment that leads here. A block with one starts a section, as a heading does."""
    links: int = 0
    """How many links it has, when it has no words outside them."""
    heads_cells: bool = False
    defines: tuple[str, ...] = ()
    """The terms of a definition list that it explains."""


@dataclass(frozen=True, slots=True)
class Page:
    blocks: Sequence[Block]
    title: str = ""
    url: str = ""
    """The address that the page gives for itself."""


def slug(heading: str) -> str:
    """The anchor that GitHub, Hugo and most other generators make from a heading."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


def titled(blocks: Sequence[Block], title: str, url: str = "") -> Page:
    """A page whose title is not repeated as its first heading. With no title, an opening heading serves."""
    if blocks and blocks[0].level and title in ("", blocks[0].text):
        return Page(blocks[1:], blocks[0].text, url)
    return Page(blocks, title, url)


def sections(page: Page, name: str, url: str) -> Iterator[Document]:
    """A short page whole; a long one cut at its headings, since its words all meet and so tell nothing."""
    if sum(len(block.text.encode(errors="replace")) for block in page.blocks) <= LONG_PAGE_BYTES:
        if page.blocks or page.title:
            yield _document(name, page.title, page.blocks, url)
        return
    parts: list[tuple[Block, list[Block]]] = [(Block(page.title), [])]
    for block in page.blocks:
        if block.level or block.anchor:
            parts.append((block, []))
        else:
            parts[-1][1].append(block)
    seen: Counter[str] = Counter()
    bare: list[Block] = []
    for heading, body in parts:
        if not body and heading is not parts[-1][0]:
            # A heading with no text of its own goes with the next section, after its opening paragraph.
            bare.append(heading)
        elif heading is parts[0][0]:
            yield _document(name, page.title, body, url)
        else:
            anchor = _unique((heading.anchor or slug(heading.text))[:_MAX_ANCHOR_CHARACTERS], seen)
            link = f"{url.partition('#')[0]}#{quote(anchor, '=:', errors='replace')}" if url else ""
            yield _document(f"{name}#{anchor}", heading.text or page.title, [*body, *bare], link)
            bare = []


def _unique(anchor: str, seen: Counter[str]) -> str:
    found = anchor = anchor or "section"
    while found in seen:
        seen[anchor] += 1
        found = f"{anchor}-{seen[anchor]}"
    seen[found] = 0
    return found


def _document(name: str, title: str, blocks: Sequence[Block], url: str) -> Document:
    text = "\n\n".join(block.text for block in blocks if block.text and block.text != title)
    defined = [(term, block.text) for block in blocks for term in block.defines]
    headed = [(head.text, block.text) for head, block in pairwise(blocks) if head.level and not block.level]
    descriptions = tuple(
        (term, description)
        for term, description in defined + headed
        # A colon marks a label, such as "Parameters:", rather than a term.
        if len(term) <= _MAX_HEADWORD_CHARACTERS and not term.endswith((":", "："))
    )
    return Document(name, text, title, url, descriptions)
