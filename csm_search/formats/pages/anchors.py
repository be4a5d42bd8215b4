"""The ids that generators give to Markdown headings. Each heading is its text and its explicit id, if any."""

import re
import unicodedata
from collections import Counter


def slug(heading: str) -> str:
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


def unique(name: str, seen: Counter[str], joint: str = "-") -> str:
    """The name, numbered from its second use."""
    found = name
    while found in seen:
        seen[name] += 1
        found = f"{name}{joint}{seen[name]}"
    seen[found] = 0
    return found


def github_anchors(headings: list[tuple[str, str]]) -> list[str]:
    """As GitHub, Hugo, Jekyll and Docusaurus make them."""
    seen: Counter[str] = Counter()
    return [explicit or (slug(text) and unique(slug(text), seen)) for text, explicit in headings]


def python_markdown_anchors(headings: list[tuple[str, str]]) -> list[str]:
    """As MkDocs makes them: of ASCII alone, so that Japanese headings are `_1`, `_2` and so on."""
    seen = Counter(dict.fromkeys(["", *(explicit for _, explicit in headings)], 0))

    def made(text: str) -> str:
        plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
        return unique(re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", plain).strip().lower()), seen, "_")

    return [explicit or made(text) for text, explicit in headings]
