"""A page as a run of blocks, and its cutting into documents."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from urllib.parse import quote

from csm_search.documents import Document
from csm_search.formats.pages.anchors import slug, unique
from csm_search.formats.settings import Settings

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
    defines: tuple[str, ...] = ()
    """The terms of a definition list that it explains."""


@dataclass(frozen=True, slots=True)
class Page:
    blocks: Sequence[Block]
    title: str = ""
    url: str = ""
    """The address that the page gives for itself."""
    metadata: Settings = field(default_factory=Settings)


def titled(blocks: Sequence[Block], title: str) -> Page:
    """A page whose title is not repeated as its first heading. With no title, an opening heading serves."""
    if blocks and blocks[0].level and title in ("", blocks[0].text):
        return Page(blocks[1:], blocks[0].text)
    return Page(blocks, title)


def sections(page: Page, whole: Document) -> Iterator[Document]:
    """A short page whole; a long one cut at its headings, or every word would relate to every other.

    `whole` has all that the page's documents share, and no text.
    """
    if sum(len(block.text.encode(errors="replace")) for block in page.blocks) <= LONG_PAGE_BYTES:
        yield _document(whole, page.blocks)
        return
    parts: list[tuple[Block, list[Block]]] = [(Block(page.title), [])]
    for block in page.blocks:
        if block.level or block.anchor:
            parts.append((block, []))
        else:
            parts[-1][1].append(block)
    names: Counter[str] = Counter()
    bare: list[Block] = []
    for heading, body in parts:
        if not body and heading is not parts[-1][0]:
            # A heading with no text of its own goes with the next section, after its opening paragraph.
            bare.append(heading)
        elif heading is parts[0][0]:
            yield _document(whole, body)
        else:
            name = unique((heading.anchor or slug(heading.text))[:_MAX_ANCHOR_CHARACTERS] or "section", names)
            yield _document(_section(whole, heading, name), [heading, *body, *bare], heading.text)
            bare = []


def _section(whole: Document, heading: Block, name: str) -> Document:
    url = whole.url.partition("#")[0]
    # An id that is used twice leads to its first use.
    if url and name == heading.anchor:
        url += "#" + quote(name, "=:", errors="replace")
    # "Notes" alone would not tell a visitor which page a hit is on.
    title = " — ".join(dict.fromkeys(filter(None, (heading.text, whole.title))))
    return replace(whole, id=f"{whole.id}#{name}", title=title, url=url)


def _document(empty: Document, blocks: Sequence[Block], heading: str = "") -> Document:
    text = "\n\n".join(block.text for block in blocks if block.text not in ("", heading, empty.title))
    defined = [(term, block.text) for block in blocks for term in block.defines]
    headed = [(head.text, block.text) for head, block in pairwise(blocks) if head.level and not block.level]
    descriptions = tuple(
        (term, description)
        for term, description in defined + headed
        # A colon marks a label, such as "Parameters:", rather than a term.
        if len(term) <= _MAX_HEADWORD_CHARACTERS and not term.endswith((":", "："))
    )
    return replace(empty, text=text, descriptions=descriptions)
