"""Where a page is on the web."""

import re
from urllib.parse import urljoin

_INDEX_PAGE = re.compile(r"(?<![^/])(_?index|readme)\.(html?|md|markdown)$", re.IGNORECASE)
_SUFFIX = re.compile(r"\.[^./]+$")


def page_url(served: str, declared: str, kind: str) -> str:
    """Combine the address that a file's path gives, if any, with the one that the page declares."""
    if served and (not declared or "://" in declared):
        # A site built for one host is often served from another: the owner's word outranks the page's.
        address = served.removesuffix(".gz")
        if _INDEX_PAGE.search(address):
            return _INDEX_PAGE.sub("", address)
        return _SUFFIX.sub("/", address) if kind == "markdown" else address
    try:
        return urljoin(served, declared)
    except ValueError:
        return ""
