"""The roles and directives of Sphinx, which reStructuredText and MyST share."""

import re

# `only`, `ifconfig` and `todo` hold text that a build may leave out.
_NOT_PROSE = re.compile(
    r"code.*|.*include|source-?code|console|highlight|parsed-literal|math|raw|toctree|contents|index|meta|image"
    r"|only|ifconfig|todo|eval-rst|mermaid|graphviz|digraph|uml|plot|doctest|test.+|auto.+|.*module|.*role|.*domain"
)
_TARGET = re.compile(r"(?<=\S)\s*<[^<>]*>$")


def holds_prose(directive: str) -> bool:
    return not _NOT_PROSE.fullmatch(directive)


def role_text(role: str, content: str) -> str:
    """What a role shows: `brew` for both `~tea.brew` and `brew <tea.brew>`."""
    if role in ("math", "eq"):
        return ""
    shown = _TARGET.sub("", content).lstrip("!")
    return shown[1:].rpartition(".")[2] if shown.startswith("~") else shown


def caption(directive: str, argument: str) -> str:
    """The words on a directive's first line, unless they name a file or a layout."""
    return "" if directive in ("figure", "container", "class", "rst-class", "div", "grid") else argument
