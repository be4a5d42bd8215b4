"""How to read files."""

from dataclasses import dataclass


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
