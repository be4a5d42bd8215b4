"""The settings at the top of a Markdown page."""

import json
import re
import tomllib
from collections.abc import Mapping

import yaml

from csm_search.formats.html import NOINDEX
from csm_search.formats.refusals import LeftOutError, UnreadableError

MAX_FRONT_MATTER_CHARACTERS = 100_000

_FENCED = re.compile(r"\s*+(---|\+\+\+)[ \t]*(\n.*?)??\n(?:\1|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
# Pelican and MkDocs also take `Key: value` lines with no fence.
_BARE = re.compile(r"(?:[A-Za-z_-]+:.*\n)++(?=[ \t]*\n)")
_OPENED = re.compile(r"\s*+(---|\+\+\+)[ \t]*\n[a-z_-]+[ \t]*[:=]")
_JSON = re.compile(r'\s*+\{\s*"')
_SETTING = re.compile(r"^[\w-]+[ \t]*:", re.MULTILINE)
_TIGHT_SETTING = re.compile(
    r"^(draft|published|noindex|private)[ \t]*[:：][ \t\u3000]*", re.MULTILINE | re.IGNORECASE
)
_YES = ("true", "yes", "on", "y", "1")
_NO = ("false", "no", "off", "n", "0")


def split_front_matter(text: str) -> tuple[dict[str, object], str]:
    """The settings, with lower-case keys, and the rest. Broken settings are refused: they may say `draft`."""
    if bare := _BARE.match(text):
        lines = (line.partition(":") for line in bare[0].split("\n"))
        found: dict[str, object] = {key.lower(): value.strip() for key, _, value in lines}
        if found.keys() & {"title", "status", "draft"}:
            return found, text[bare.end() :]
    fenced = _FENCED.match(text)
    if not fenced and _OPENED.match(text):
        raise UnreadableError("the front matter has no closing line", 1)
    source = fenced[2] or "" if fenced else ""
    settings: object
    try:
        if _JSON.match(text):
            settings, end = json.JSONDecoder().raw_decode(text, text.index("{"))
        elif not fenced or (fenced[1] == "---" and source.strip() and not _SETTING.search(source)):
            return {}, text
        elif len(source) > MAX_FRONT_MATTER_CHARACTERS:
            raise UnreadableError(
                f"the front matter is longer than {MAX_FRONT_MATTER_CHARACTERS:,} characters", 1
            )
        elif fenced[1] == "+++":
            settings, end = tomllib.loads(source), fenced.end()
        else:
            # This loader builds only strings, lists and dicts, so no tag or odd date can fail.
            settings, end = yaml.load(_TIGHT_SETTING.sub(r"\1: ", source), yaml.BaseLoader), fenced.end()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise UnreadableError(f"the front matter is not valid YAML: {error.problem}", line) from error
    except (yaml.YAMLError, tomllib.TOMLDecodeError, json.JSONDecodeError, RecursionError) as error:
        raise UnreadableError(f"the front matter cannot be read: {error}", 1) from error
    pairs = settings.items() if isinstance(settings, dict) else ()
    return {key.lower(): value for key, value in pairs}, text[end:]


def refuse_unpublished(settings: Mapping[str, object]) -> None:
    """Follow the conventions of Hugo, Jekyll, Pelican, Docusaurus and MkDocs."""

    def word(value: object) -> str:
        # Never `str` of a container: YAML aliases can make a small one print as gigabytes.
        return str(value).strip().lower() if isinstance(value, str | int) else ""

    if (
        word(settings.get("draft")) in _YES
        or word(settings.get("private")) in _YES
        or word(settings.get("published")) in _NO
        or word(settings.get("status")) in ("draft", "private", "hidden")
    ):
        raise LeftOutError("draft")
    search, robots = settings.get("search"), settings.get("robots")
    if (
        word(settings.get("noindex")) in _YES
        or word(settings.get("unlisted")) in _YES
        or any(NOINDEX.search(word(rule)) for rule in (robots if isinstance(robots, list) else [robots]))
        or (word(search.get("exclude")) in _YES if isinstance(search, dict) else word(search) in _NO)
    ):
        raise LeftOutError("noindex")
