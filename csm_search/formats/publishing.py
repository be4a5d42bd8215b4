"""The markers by which site generators, their themes and CMSs keep a page or a record from the public."""

import re
import time
from collections.abc import Mapping
from datetime import datetime, tzinfo
from functools import lru_cache

from csm_search.formats.dates import readings
from csm_search.formats.settings import Settings, key


def _reasons(names_by_reason: dict[str, str]) -> dict[str, str]:
    return {name: reason for reason, names in names_by_reason.items() for name in names.split()}


_WHEN_TRUE = _reasons(
    {
        "draft": "draft isdraft private isprivate ignorepublish",
        "protected": "protected content.protected",
        "not rendered": "headless",
        "noindex": """noindex robotsnoindex unlisted hidden search.exclude searchexclude searchhidden
        excludesearch excludefromsearch booksearchexclude eleventyexcludefromcollections nosearch""",
    }
)
_WHEN_FALSE = _reasons(
    {
        "draft": "published ispublished publish",
        "not rendered": "render build.render permalink",
        "noindex": "search searchable insearchindex pagefind build.list",
    }
)
# Only words that are about publishing: a ticket's `open`, `pending` or `closed` hides nothing.
_STATUS = _reasons(
    {"draft": "draft auto-draft unpublished private hidden trash skip 下書き 非公開", "scheduled": "future"}
)
_WORDS = {
    **dict.fromkeys(("status", "poststatus", "visibility", "ステータス", "公開状態"), _STATUS),
    "build.render": {"never": "not rendered", "link": "not rendered"},
    "build.list": {"never": "noindex"},
}
_PASSWORDS = ("password", "postpassword")
_ROBOTS = ("robots", "googlebot")
_NOINDEX = re.compile(r"\bnoindex\b|(^|,)\s*none\s*(,|$)", re.IGNORECASE)
_STARTS = ("publishdate", "pubdate", "pubdatetime", "published", "publishedat")
_ENDS = ("expirydate", "unpublishdate")
DATES = ("date", "date.created", *_STARTS)
MARKERS = frozenset({*_WHEN_TRUE, *_WHEN_FALSE, *_WORDS, *_PASSWORDS, *_ROBOTS})
# Where a record may keep a marker one level down.
_TABLES = {"params", "extra", *(name.partition(".")[0] for name in MARKERS)}


def withheld(settings: Settings) -> str:
    """Why this is not to be found, whatever the time; or an empty string."""
    for name in sorted(settings.keys() & MARKERS):
        if name in _WHEN_TRUE and settings.flag(name):
            return _WHEN_TRUE[name]
        if name in _WHEN_FALSE and settings.flag(name) is False:
            return _WHEN_FALSE[name]
        if reason := _WORDS.get(name, {}).get(settings.text(name).casefold()):
            return reason
        if name in _PASSWORDS and settings.text(name).casefold() not in ("", "false"):
            return "protected"
        if name in _ROBOTS and any(map(_NOINDEX.search, settings.texts(name))):
            return "noindex"
    return ""


def withheld_record(record: Mapping[str, object]) -> str:
    """The same for a record. Most have no marker, which their names alone show."""
    if not _may_be_marked(tuple(record)):
        return ""
    settings = Settings.of(record)
    # Beside WordPress's own fields, `status` is about publishing whatever its word.
    status = settings.text("poststatus") or ("content.rendered" in settings and settings.text("status"))
    return withheld(settings) or ("draft" if status and status not in ("publish", "published") else "")


@lru_cache(maxsize=64)
def _may_be_marked(names: tuple[str, ...]) -> bool:
    return any(key(name) in MARKERS or key(name) in _TABLES for name in names)


def verdict(settings: Settings, zone: tzinfo | None, publishes_future: bool) -> tuple[str, float | None]:
    """Why a page stays out today, if it does, and the POSIX time at which that changes, if it will.

    Where a date can be read in two ways, the page gets the shorter life.
    """

    def times(*names: str) -> list[float]:
        moments = (moment for name in names for text in settings.texts(name) for moment in readings(text))
        return [moment.replace(tzinfo=moment.tzinfo or zone).timestamp() for moment in moments]

    if reason := withheld(settings):
        return reason, None
    now, end = time.time(), min(times(*_ENDS), default=None)
    if end is not None and now >= end:
        return "expired", None
    # A date of publication outranks the date shown, which may be that of a coming event.
    start = max(times(*_STARTS) or times("date", "date.created") or times("lastmod"), default=now)
    return ("scheduled", start) if now < start and not publishes_future else ("", end)


def moment_of(page: Settings) -> datetime | None:
    """The page's date, unless it has none or one that can be read in two ways."""
    found = next(filter(None, (readings(text) for name in DATES for text in page.texts(name))), set())
    return found.pop() if len(found) == 1 else None
