"""Dates, in the spellings that people and their programs use."""

import re
import unicodedata
from contextlib import suppress
from datetime import UTC, date, datetime

from csm_search.errors import InputError

_ERAS = {"令和": 2018, "平成": 1988, "昭和": 1925}
_ERA_YEAR = re.compile(rf"({'|'.join(_ERAS)})\s*(\d+|元)")
_JAPANESE_UNITS = str.maketrans({"年": "-", "月": "-", "日": " ", "時": "h", "分": "m", "秒": "s"})
_REMARK = re.compile(r"\(.*?\)|.曜日|(?<=[年月])\s+")
_HALF_DAY = re.compile(r"午([前後])\s*([\d:hms]+)")
_UNIX_TIME = re.compile(r"(\d{9,10})(?:\d{3}|\.\d+)?")
_YEAR_LAST = re.compile(r"\d\d?[-/. ]+\d\d?[-/. ]+\d\d")
_MAX_CHARACTERS = 100
_YEARS = range(1000, 10_000)


def readings(written: str) -> set[datetime]:
    """Each moment that the text may mean: none if it is no date, and several for one like 01/02/2024."""
    found = set()
    for moment in _candidates(unicodedata.normalize("NFKC", written[:_MAX_CHARACTERS]).strip()):
        # A missing year is read as 1, and an impossible offset fails only when it is used.
        with suppress(ValueError, OverflowError):
            if moment.year in _YEARS and moment.astimezone(UTC):
                found.add(moment)
    return found


def _candidates(text: str) -> list[datetime]:
    if unix := _UNIX_TIME.fullmatch(text):
        return [datetime.fromtimestamp(int(unix[1]), UTC)]
    with suppress(ValueError):
        return [datetime.fromisoformat(text)]
    from dateutil.parser import parse, parserinfo

    text = _from_japanese(text)
    orders = [parserinfo(), parserinfo(dayfirst=True), parserinfo(yearfirst=True)]
    found = []
    for order in orders if _YEAR_LAST.match(text) else orders[:1]:
        with suppress(ValueError, ArithmeticError):
            found.append(parse(text, order, default=datetime.min, tzinfos=lambda _, offset: offset))
    return found


def _from_japanese(text: str) -> str:
    text = _ERA_YEAR.sub(lambda era: str(_ERAS[era[1]] + int(era[2].replace("元", "1"))), text)
    text = _REMARK.sub("", text).translate(_JAPANESE_UNITS)
    return _HALF_DAY.sub(lambda half: f" {half[2]} {'am' if half[1] == '前' else 'pm'}", text).strip(" -")


def read_date(written: str, pattern: str = "") -> date:
    """The day, by a `strptime` pattern if one is given and fits."""
    # A pattern is there to give the order of day and month, so a time may follow.
    for text in (written.strip(), written.strip().partition(" ")[0]) if pattern else ():
        with suppress(ValueError, re.error):
            return datetime.strptime(text, pattern).date()
    if pattern and _YEAR_LAST.match(written.strip()):
        raise InputError(f"the date {written[:40]!r} does not fit the pattern {pattern!r}")
    days = sorted({moment.date() for moment in readings(written)})
    if not days:
        raise InputError(f"{written[:40]!r} is not a date such as 2024-03-05")
    if len(days) > 1:
        raise InputError(
            f"the date {written[:40]!r} may be {' or '.join(map(str, days))}. "
            "Give the order after the field's name, as in --date-field date:%d/%m/%Y"
        )
    return days[0]
