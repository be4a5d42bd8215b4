"""How to read files."""

from dataclasses import dataclass
from importlib.util import find_spec


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """Empty means the default."""

    format: str = ""
    """Read every file as this format, whatever its name."""
    id_field: str = ""
    title_field: str = ""
    text_field: tuple[str, ...] = ()
    url_field: str = ""
    field: tuple[str, ...] = ()
    """Keyword fields to keep: of records, and of pages beyond the usual ones."""
    date_field: str = ""
    """A name, or `name:pattern` with a `strptime` pattern."""
    selector: str = ""
    """CSS for the main content of HTML pages. What it matches is taken as content, not as furniture."""
    exclude_selector: str = ""


_SUFFIXES = {
    "text": ("txt", "text"),
    "markdown": ("md", "markdown", "mdown", "mkd", "mdx"),
    "rst": ("rst", "rest"),
    "html": ("html", "htm", "xhtml", "shtml"),
    "pdf": ("pdf",),
    "jsonl": ("jsonl", "ndjson"),
    "json": ("json",),
    "csv": ("csv",),
    "tsv": ("tsv", "tab"),
    "trec": ("trec", "sgml", "sgm"),
    "wordpress": ("xml", "wxr"),
}
_BY_SUFFIX = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes}

FORMATS = tuple(_SUFFIXES)
MAX_PAGE_BYTES = {
    "text": 20_000_000,
    "markdown": 5_000_000,
    "rst": 2_000_000,
    "html": 20_000_000,
    "pdf": 200_000_000,
}
"""The formats that are read whole, with their limits after decompression. The others stream records."""


def format_of(name: str) -> str:
    """The format that a file name shows, or an empty string."""
    _, dot, suffix = name.lower().removesuffix(".gz").rpartition(".")
    return _BY_SUFFIX.get(suffix, "") if dot else ""


def can_read_pdf() -> bool:
    """Whether the `pdf` extra is installed."""
    return find_spec("pdfminer") is not None
