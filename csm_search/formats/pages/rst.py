"""reStructuredText pages, rendered to HTML by docutils."""

import re
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from docutils.core import publish_parts

from csm_search.formats.pages.blocks import parse
from csm_search.formats.pages.html import fragment_blocks, metadata
from csm_search.formats.pages.sections import Page, titled
from csm_search.formats.pages.sphinx import caption, holds_prose, role_text
from csm_search.formats.refusals import UnreadableError

FREE_SECONDS = 2.0
SECONDS_A_MILLION_CHARACTERS = 20

_DIRECTIVE = re.compile(
    r"^( *)\.\. +([\w:+-]+?)::(?: +(.*))?$((?:\n\1 +:[\w-]+:(?: .*)?$)*)(?=(?:\n(\1 +)\S)?)", re.MULTILINE
)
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
        with _time_limit(FREE_SECONDS + SECONDS_A_MILLION_CHARACTERS * len(text) / 1e6):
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


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """docutils takes quadratic time in too many ways to count. Only the main thread can be interrupted."""

    def stop(*_: object) -> None:
        raise TimeoutError(
            f"it takes over {seconds:.0f} s of processor time. Split the file, or mend its markup"
        )

    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGVTALRM, stop)
    timer = signal.setitimer(signal.ITIMER_VIRTUAL, seconds, 1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, *timer)
        signal.signal(signal.SIGVTALRM, handler)


def _directive(found: re.Match[str]) -> str:
    """A paragraph, under which the indented content reads as a quotation; or else a comment."""
    indent, name, argument = found[1], found[2], found[3] or ""
    if name == "meta":
        return found[0]
    if not holds_prose(name):
        return f"{indent}.. {name}"
    # A sentence that starts on the directive's line runs on below it.
    words = caption(name, argument)
    return f"\n{indent}..\n\n{found[5]}{words}" if found[5] else f"\n{indent}{words}\n"


def _role(found: re.Match[str]) -> str:
    """A literal as wide as the role, which keeps a table's columns aligned."""
    shown = role_text(found[1], found[2]).strip()
    return f"``{shown.ljust(len(found[0]) - 4, _PADDING)}``"
