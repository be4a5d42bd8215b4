"""Tell a page's content from its menus, footers and other furniture, by that page alone.

The store keeps repeated sentences from relating terms, but search would still find every page by its menus.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, compress, groupby, pairwise

from selectolax.lexbor import LexborNode

from csm_search.formats.pages.anchors import slug
from csm_search.formats.pages.blocks import Flattened, ancestors
from csm_search.formats.pages.sections import Block

# A panel that a click opens is read, and so is a body that a script reveals once the page has loaded.
HIDDEN = """
    :is([hidden]:not([hidden=until-found]), [aria-hidden=true], [style*="display:none" i],
        [style*="display: none" i]
    ):not(body, [role=tabpanel], [role=region], button + :is(div, p, section), :has(> button) + dd)
"""
# Nobody reads these as prose. A button is a control, unless it is a question that opens its answer.
UNREAD = """
    .sr-only, .visually-hidden, .screen-reader-text, .headerlink, .header-anchor, .hash-link, .mw-editsection,
    .viewcode-link, .footnote-ref, .footnote-reference, .footnote-definition-label, .footnote-backref,
    .admonition-title, p.rubric, p[class$=header], pre > code, pre[class], .highlight pre, .linenos,
    button:not([aria-controls], [aria-expanded], [data-toggle=collapse], [data-bs-toggle=collapse],
        :is(h2, h3, h4, h5, h6, dt) *, :has(+ :is(div, p, section):is([hidden], [style], .panel, .collapse)))
"""
FURNITURE = """
    nav, aside, footer, address, label, [role=navigation], [role=banner], [role=contentinfo],
    [role=complementary], [role=search], [role=menu], [role=menubar], [role=dialog], [role=tablist],
    a[class*=skip], a[rel~=tag], a[rel~=prev], a[rel~=next]
"""

# Matched at either end of a class or id: `site-footer` and `footer-links`, but not `wy-nav-content`.
_WORDS = """
    ads? advert advertisement banner breadcrumbs? pankuzu topicpath byline comments? respond consent cookies?
    copyright disqus footer foot g?navi? navigation navbar navheader navfooter globalnavi? menu menubar
    newsletter pagetop pager paginat(?:ion|or) paginav related share sharedaddy sharing sidebar sidemenu
    sidenav sphinxsidebar skip sns social tags tagcloud toc toctree toolbar widgets? masthead
    (?:entry|post|article)-meta table-of-contents source-file
"""
_ANY_WORD = "|".join(_WORDS.split())
_FURNITURE_NAME = re.compile(
    rf"(?!(?:.*-)?(?:has|with|without|no|and|is)-|(?:tag|category|type|page-template)-)"
    rf"(?:(?:{_ANY_WORD})(?:-.*)?|.*-(?:{_ANY_WORD})|side|(?:site|global|top|l|md)-head(?:er)?)"
)
_HEADER_NAME = re.compile(r"head(er)?(-.*)?")
_WORD_BREAK = re.compile(r"[-_]+|(?<=[a-z])(?=[A-Z0-9])")
_SUBSTANTIAL_CHARACTERS = 400


def main_content(page: Flattened, title: str) -> list[Block]:
    """The blocks of the main element, without what is named or shaped like furniture."""
    # How much unlinked text precedes each block.
    sizes = [0, *accumulate(0 if block.links else len(block.text) for block in page.blocks)]
    main = _main(page, sizes)
    whole = sizes[main.stop] - sizes[main.start]
    header = _own_header(page, title)
    kept = [at in main or at in header for at in range(len(page.blocks))]
    for node, span in page.spans:
        size = sizes[span.stop] - sizes[span.start]
        # Themes also name the wrapper of everything after the furniture in it: `sidebar-layout`.
        wrapper = size * 2 > whole and (
            size >= whole
            or size > _SUBSTANTIAL_CHARACTERS
            or (len(span) > 1 and page.blocks[span[0]].level == 1)
        )
        if span and span != header and not wrapper and _named_as_furniture(node, page.blocks[span[0]]):
            kept[span.start : span.stop] = [False] * len(span)
    return list(_without_link_lists(compress(page.blocks, kept)))


def _main(page: Flattened, sizes: list[int]) -> range:
    """The span of <main>; failing that, of a lone <article> or a usual id, if it has most of the text."""
    mains = [span for node, span in page.spans if span and "main" in (node.tag, node.attrs.get("role"))]
    if mains:
        return max(mains, key=len)
    articles = [span for node, span in page.spans if node.tag == "article"]
    named = [span for node, span in page.spans if node.id in ("content", "main", "main-content")]
    likely = (articles if len(articles) == 1 else []) + named
    everything = range(len(page.blocks))
    return next(
        (span for span in likely if (sizes[span.stop] - sizes[span.start]) * 2 > sizes[-1]), everything
    )


def _own_header(page: Flattened, title: str) -> range:
    """A header with the page's title and a section under it, such as a man page's NAME, is not the site's.

    It is the site's after all if the page has an <h1> of its own.
    """
    headlines = sum(block.level == 1 for block in page.blocks)
    for node, span in page.spans if headlines == 1 else ():
        if len(span) > 2 and "header" in (node.tag, node.id):
            first, *rest = page.blocks[span.start : span.stop]
            has_section = any(head.level and not (body.level or body.links) for head, body in pairwise(rest))
            if has_section and first.level == 1 and title and title in first.text:
                return span
    return range(0)


def _named_as_furniture(node: LexborNode, first: Block) -> bool:
    names = (node.attrs.get("class") or "").split()
    if node.id and not _id_names_subject(node, first):
        names.append(node.id)
    kinds = {_kind(name) for name in names}
    if "furniture" in kinds:
        return True
    # A header is the site's, unless it heads an article, a section or a table.
    is_header = node.tag == "header" or "header" in kinds
    return is_header and not any(it.tag in ("article", "main", "section", "thead") for it in ancestors(node))


def _id_names_subject(node: LexborNode, first: Block) -> bool:
    """An id made from a heading or a defined term, such as `cookies`, says nothing of the element's role."""
    if node.tag not in ("div", "header"):
        return node.tag == "dt" or first.level > 0
    # Sphinx's sections have the class `section`, and DocBook's `sect2` or `refsect1`.
    return first.level > 0 and ("sect" in (node.attrs.get("class") or "") or node.id == slug(first.text))


@lru_cache(maxsize=4096)
def _kind(name: str) -> str:
    words = _WORD_BREAK.sub("-", name[:100]).lower()
    return (
        "furniture" if _FURNITURE_NAME.fullmatch(words) else "header" if _HEADER_NAME.fullmatch(words) else ""
    )


def _without_link_lists(blocks: Iterable[Block]) -> Iterator[Block]:
    """Links with no words between them are a menu, whatever the markup calls them."""
    for linked, group in groupby(blocks, lambda block: block.links > 0 and not block.level):
        run = list(group)
        if not linked or sum(block.links for block in run) < 2:
            yield from run
