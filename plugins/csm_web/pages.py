"""Similar pages, by address. A page is one document, or one for each of its sections."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import unquote

from csm_search import Hit, Index, InputError

MAX_SIMILAR = 20
_ADDRESS = re.compile(
    r"(?:(?:https?:)?//[^/?]*)?(?P<path>[^?]*?)(?:/index)?(?:\.html?)?/?(?:\?(?P<query>.*))?",
    re.DOTALL | re.IGNORECASE,
)
_MOST_SECTIONS = 4
# Many of a section's best hits are other sections of one page.
_HITS_FOR_A_SECTION = 30


def _page_of(url: str) -> str:
    return url.partition("#")[0]


def page_key(url: str) -> str:
    """The same for /a, /a/, /a.html and /a/index.html on any host. csm-related.js must agree with it."""
    found = _ADDRESS.fullmatch(_page_of(url))
    assert found
    return unquote(f"{found['path']}/?{found['query']}" if found["query"] else f"{found['path']}/")


def pages_by_key(index: Index) -> dict[str, list[str]]:
    """By `page_key`, the ids of each page's documents. A key that could mean several pages is left out."""
    ids = defaultdict(list)
    for document_id, url in index.urls().items():
        ids[_page_of(url)].append(document_id)
    keys = {page: page_key(page) for page in ids}
    # A query that is not known is taken for tracking, and dropped. /?p=7 must not then be taken for /.
    meanings = Counter(keys.values()) + Counter(
        {key.partition("?")[0] for key in keys.values() if "?" in key}
    )
    return {key: ids[page] for page, key in keys.items() if meanings[key] == 1}


def similar_pages(index: Index, ids: Sequence[str], own_key: str, limit: int) -> list[Hit]:
    """The best section of each of the other pages that are most like a page's documents."""
    found: defaultdict[str, list[Hit]] = defaultdict(list)
    for document_id in ids[:_MOST_SECTIONS]:
        with suppress(InputError):  # it is out of scope
            for hit in index.similar(document_id, _HITS_FOR_A_SECTION):
                if hit.url and page_key(hit.url) != own_key:
                    found[_page_of(hit.url)].append(hit)
    best = [max(hits, key=lambda hit: hit.score) for hits in found.values()]
    return sorted(best, key=lambda hit: -hit.score)[:limit]
