"""reStructuredText pages, rendered to HTML by docutils."""

import re
from dataclasses import replace

from docutils.core import publish_parts

from csm_search.formats.html import fragment_blocks, metadata
from csm_search.formats.markup import parse
from csm_search.formats.pages import Page, titled
from csm_search.formats.refusals import UnreadableError
from csm_search.formats.sphinx import caption, holds_prose, role_text

_DIRECTIVE = re.compile(r"^( *)\.\. +([\w:+-]+?)::(?: +(.*))?$((?:\n\1 +:[\w-]+:(?: .*)?$)*)", re.MULTILINE)
_ROLE = re.compile(r"(?<![\w`]):(?:[\w+-]++:)?([\w+-]++):`([^`]++)`")
_PADDING = "\ue000"
_NUMBERED = "numbered-"
_SETTINGS = {
    "_disable_config": True,
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "embed_stylesheet": False,
    "report_level": 5,
    "halt_level": 5,
    "line_length_limit": 10_000_000,
    "doctitle_xform": False,
    "initial_header_level": 1,
    "auto_id_prefix": _NUMBERED,
    "syntax_highlight": "none",
}


def read_rst(text: str, title: str) -> Page:
    # Sphinx's own markup is rewritten, since what is registered with docutils holds for the whole process.
    plain = _DIRECTIVE.sub(_directive, _ROLE.sub(_role, text))
    try:
        markup = publish_parts(plain, writer="html5", settings_overrides=_SETTINGS)["whole"]
    except Exception as error:  # Odd input makes docutils raise built-in errors of many kinds.
        raise UnreadableError(f"the reStructuredText cannot be read: {error}") from error
    tree = parse(str(markup).replace(_PADDING, ""))
    blocks = fragment_blocks(tree)
    for block in blocks:
        # Generators differ in how they number a heading that is repeated or has no Latin letter.
        if block.anchor.startswith(_NUMBERED):
            block.anchor = ""
    return replace(titled(blocks, title), metadata=metadata(tree))


def _directive(found: re.Match[str]) -> str:
    """A paragraph, under which the indented content reads as a quotation; or else a comment."""
    indent, name, argument = found[1], found[2], found[3] or ""
    if name == "meta":
        return found[0]
    return f"\n{indent}{caption(name, argument)}\n" if holds_prose(name) else f"{indent}.. {name}"


def _role(found: re.Match[str]) -> str:
    """A literal as wide as the role, which keeps a table's columns aligned."""
    shown = role_text(found[1], found[2]).strip()
    return f"``{shown.ljust(len(found[0]) - 4, _PADDING)}``"
