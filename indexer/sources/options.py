"""How reading options combine. What keeps text out adds up; of the others, the latest or innermost wins."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from typing import Any

from csm_search.formats.options import ReadOptions
from indexer.sources.paths import below, within

ADD_UP = ("exclude", "exclude_selector")
_KEEP_TEXT_OUT = (*ADD_UP, "include", "selector")


def merged(held: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """The options after more are given. Among those that add up, an empty value withdraws the held ones."""
    options = dict(held)
    for name, value in given.items():
        if name in ADD_UP:
            new = [value] if isinstance(value, str) else value
            value = [*(old for old in held.get(name, ()) if "" not in new and old not in new), *new]
        options[name] = list(filter(None, value)) if isinstance(value, list) else value
    return options


def keep_text_out(options: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the options without which more text would be indexed."""
    return {name: options[name] for name in _KEEP_TEXT_OUT if options.get(name)}


def for_path(given: Mapping[str, Any], path: str, *, several: bool) -> Mapping[str, Any]:
    """Globs are relative to the path. Honour too an exclude that was typed from the working folder."""
    if not (globs := given.get("exclude")) or not os.path.isdir(path):
        return given
    more = []
    for glob in globs:
        typed = os.path.abspath(glob)
        if within(typed, path) and typed != path and below(typed, path) != glob.strip("/"):
            more.append("/" + below(typed, path))
    # The shell turns `add site/* --exclude private/` into a command that names site/private.
    if several and any(
        matcher(globs)(f"{name}/") for name in (os.path.basename(path), os.path.relpath(path))
    ):
        more.append("*")
    return {**given, "exclude": [*globs, *more]}


def named_folders(options: Mapping[str, Any]) -> list[str]:
    """What each exclude spells out before its first wildcard, and the folder that holds it."""
    starts = [re.sub(r"(?s)[^/]*[*?\[\\].*", "", glob).strip("/") for glob in options.get("exclude", ())]
    return [folder for start in starts for folder in (start, os.path.dirname(start))]


def matcher(globs: Sequence[str]) -> Callable[[str], bool]:
    """Match paths as .gitignore does. A malformed glob raises `ValueError`."""
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(globs).match_file


def read_options(options: Mapping[str, Any]) -> ReadOptions:
    """Those of some merged options that the readers take."""
    values = {field.name: options[field.name] for field in fields(ReadOptions) if field.name in options}
    values["exclude_selector"] = ", ".join(options.get("exclude_selector", ()))
    lists: dict[str, Any] = {name: tuple(value) for name, value in values.items() if isinstance(value, list)}
    return ReadOptions(**values | lists)
