"""Named values from front matter, a record or a site's settings file, however the names are spelt."""

import json
import re
import tomllib
import unicodedata
from collections.abc import Mapping
from datetime import date
from functools import lru_cache

from csm_search.formats.refusals import UnreadableError

# Generators keep a page's further settings in these tables. `<<` is YAML's merge key.
_MERGED = frozenset({"params", "extra", "taxonomies", "<<"})
# The values inside these tables are also at `table.name`.
_DOTTED = frozenset({"build", "search", "content", "date", "module"})
_YES = frozenset({"true", "t", "yes", "y", "on", "1", "1.0"})
_NO = frozenset({"false", "f", "no", "n", "off", "0", "0.0"})
_NULL = frozenset({"", "~", "null"})


@lru_cache(maxsize=1024)
def fold(name: str) -> str:
    """A name without its letter case, its full-width forms or the spaces around it."""
    return unicodedata.normalize("NFKC", name).strip(" \t\ufeff").casefold()


@lru_cache(maxsize=1024)
def key(name: str) -> str:
    """`publishDate`, `publish_date` and `Publish Date` are one name."""
    return re.sub(r"[-_ ]", "", fold(name))


class Settings(dict[str, object]):
    """Values by the `key` of their name."""

    @classmethod
    def of(cls, table: object) -> "Settings":
        """Anything but a table gives no settings."""
        found = cls(_by_key(table))
        for name in found.keys() & _DOTTED:
            found |= {f"{name}.{inner}": value for inner, value in _by_key(found[name]).items()}
        for name in sorted(found.keys() & _MERGED):
            found = cls(_by_key(found[name]) | found)
        return found

    def texts(self, name: str) -> list[str]:
        return texts(self[name]) if name in self else []

    def text(self, *names: str) -> str:
        """The text under the first name that has one. Of a list, the last: the default in `!ENV [A, b]`."""
        return next((found[-1] for name in names if (found := self.texts(name))), "")

    def flag(self, name: str) -> bool | None:
        word = self.text(name).casefold()
        return True if word in _YES else False if word in _NO else None

    def table(self, name: str) -> "Settings":
        return Settings.of(self.get(name))

    def tables(self, name: str) -> list["Settings"]:
        """A list of tables, or one alone."""
        return [Settings.of(item) for item in _items(self.get(name)) if isinstance(item, Mapping)]


def texts(value: object) -> list[str]:
    """A value or a list's items as text. No deeper: YAML aliases can make a small list print as gigabytes."""
    found = (str(item).strip() for item in _items(value) if isinstance(item, str | int | float | date))
    return [text for text in found if text not in _NULL]


def parse(source: str, syntax: str, what: str) -> object:
    """Read `toml`, `json` or else YAML. `what` names the text in an error."""
    import yaml

    try:
        if syntax in ("toml", "json"):
            return (tomllib if syntax == "toml" else json).loads(source)
        # This loader builds only strings, lists and dicts, so no tag or odd date can fail.
        return yaml.load(source, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise UnreadableError(f"{what} is not valid YAML: {error.problem}", line) from error
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise UnreadableError(f"{what} cannot be read: {error}", 1) from error


def _by_key(table: object) -> dict[str, object]:
    return {key(name): value for name, value in table.items()} if isinstance(table, Mapping) else {}


def _items(value: object) -> list[object]:
    return list(value) if isinstance(value, list | tuple) else [value]
