"""The settings at the top of a page, in each of the ways that generators take them."""

import json
import re
from contextlib import suppress

from csm_search.formats.publishing import DATES, MARKERS, withheld
from csm_search.formats.refusals import UnreadableError
from csm_search.formats.settings import Settings, parse

MAX_FRONT_MATTER_CHARACTERS = 100_000

_COMMENT = re.compile(
    r"\s*+(?:<!--(.*?)-->|\{#(.*?)#\}|\{/\*(.*?)\*/\}|\[\S+\]: (?:#|<>)([^\n]*))", re.DOTALL
)
_FENCED = re.compile(
    r"\s*+(---|\+\+\+)(yaml|toml|json)?[ \t]*(\n.*?)??\n(?:\1-*|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL
)
_OPENED = re.compile(r"\s*+(---|\+\+\+)[ \t]*\n[a-z_-]+[ \t]*[:=]")
_SETTING = re.compile(r"""^[ "']*[\w-]+["']?[ \t]*[:：]""", re.MULTILINE)
# Not YAML, but often typed: `draft:true`, or a full-width colon or space.
_TIGHT_SETTING = re.compile(r"^([\w-]+)[ \t]*(?:：[ \u3000]*|:\u3000+|:(?=\S))", re.MULTILINE)
_JSON = re.compile(r'\s*+\{\s*"')
# Hexo may leave out the opening line, of YAML and of JSON.
_UNOPENED = re.compile(
    r"\s*+([\w-]+:.*\n(?:(?:[\w-]+:.*|[ #].*|- .*|(?=\n+[\w-]+[:-]))\n)*+)-{3,}[ \t]*(?:\n|\Z)"
)
_UNOPENED_JSON = re.compile(r'(?:;;;\n)?((?:[ \t]*["\]}].*\n)++);;;')
# `Key: value` for Pelican and MkDocs, `.. key: value` for Nikola, and `:key: value` in reStructuredText.
_LINE = re.compile(
    r"^(?: {0,3}|\.\. |:)([A-Za-z][\w-]*):(?![:/])(.*(?:\n[ \t]+\S.*)*+)(?:\n|\Z)", re.MULTILINE
)
_LINES = re.compile(rf"(?:[ \t]*\n)*+(?:{_LINE.pattern})++", re.MULTILINE)
_RST_TITLE = re.compile(r"\s*+(?:\.\. _.*\s+)?(?:[^\w\s]+\n)?.+\n[^\w\s]+\n\s*(?=:)")
# Prose can open with "Note: ...". One of these names shows that such lines are settings.
_KNOWN_NAMES = MARKERS | {*DATES, "title", "expirydate"}

_Found = tuple[Settings, int] | None
"""Settings at the start of a text, and where they end."""


def split_front_matter(text: str, kind: str) -> tuple[Settings | None, str]:
    """The settings, if any, and the rest. Broken settings are refused: they may say `draft`."""
    start, commented = 0, Settings()
    while comment := _COMMENT.match(text, start):
        start, inside = comment.end(), "".join(comment.groups("")).lstrip()
        commented |= _in_comment(inside)
    rest = text[start:]
    if found := _fenced(rest) or (kind != "text" and _json(rest)) or _unopened(rest):
        return Settings(commented | found[0]), rest[found[1] :]
    if _OPENED.match(rest):
        if markers := _if_withheld(rest.lstrip().partition("\n\n")[0]):
            return markers, ""
        raise UnreadableError("the front matter has no closing line", 1)
    top = title.end() if kind == "rst" and (title := _RST_TITLE.match(rest)) else 0
    if found := _lines(rest[top:]):
        # Such lines may be meant for readers too, and in plain text may be all there is to read.
        hidden = kind == "rst" or (kind != "text" and found[0].keys() & {"title", "status", "draft"})
        return Settings(commented | found[0]), rest[:top] + rest[top + found[1] :] if hidden else rest
    return commented or None, text


def _in_comment(comment: str) -> Settings:
    """Nikola's settings. Of any other comment, such as a licence, only what would keep the page out."""
    settings = (_fenced(comment) or _lines(comment) or (Settings(), 0))[0]
    if comment.startswith((".. ", "---")):
        return settings
    return Settings({name: settings[name] for name in sorted(settings.keys() & MARKERS)})


def _fenced(text: str) -> _Found:
    if not (fenced := _FENCED.match(text)):
        return None
    source, syntax = fenced[3] or "", fenced[2] or ("toml" if fenced[1] == "+++" else "yaml")
    if syntax == "yaml" and source.strip() and not (_SETTING.search(source) or source.lstrip()[0] == "{"):
        return None
    return _parsed(source, syntax), fenced.end()


def _json(text: str) -> _Found:
    if unopened := _UNOPENED_JSON.match(text):
        return _parsed(f"{{{unopened[1]}}}", "json"), unopened.end()
    if not _JSON.match(text):
        return None
    try:
        table, end = json.JSONDecoder().raw_decode(text, text.index("{"))
    except (ValueError, RecursionError) as error:
        raise UnreadableError(f"the front matter cannot be read: {error}", 1) from error
    return Settings.of(table), end


def _unopened(text: str) -> _Found:
    if (unopened := _UNOPENED.match(text)) and _pairs(unopened[1]).keys() & _KNOWN_NAMES:
        # Pelican's lines, which are not YAML, may be followed by a rule.
        with suppress(UnreadableError):
            return _parsed(unopened[1], "yaml"), unopened.end()
        return _pairs(unopened[1]), unopened.end()
    return None


def _lines(text: str) -> _Found:
    # A value that runs on without indentation must not hide a `Status` further down the paragraph.
    paragraph = text.lstrip().partition("\n\n")[0]
    if (lines := _LINES.match(text)) and (settings := _pairs(paragraph)).keys() & _KNOWN_NAMES:
        return settings, lines.end()
    return None


def _pairs(lines: str) -> Settings:
    # Sphinx's `:nosearch:` has no value.
    pairs = {name: " ".join(value.split()) for name, value in _LINE.findall(lines)}
    return Settings.of(pairs | dict.fromkeys(pairs.keys() & {"nosearch", "no-search"}, "true"))


def _parsed(source: str, syntax: str) -> Settings:
    if len(source) > MAX_FRONT_MATTER_CHARACTERS:
        raise UnreadableError(
            f"the front matter is longer than {MAX_FRONT_MATTER_CHARACTERS:,} characters", 1
        )
    loosened = _TIGHT_SETTING.sub(r"\1: ", source) if syntax == "yaml" else source
    try:
        return Settings.of(parse(loosened, syntax, "the front matter"))
    except UnreadableError:
        if markers := _if_withheld(loosened):
            return markers
        raise


def _if_withheld(broken: str) -> Settings | None:
    """The lines of broken settings, if they keep the page out. If only unreadable, it would stay indexed."""
    lines = _pairs(broken.replace(" = ", ": "))
    return lines if withheld(lines) else None
