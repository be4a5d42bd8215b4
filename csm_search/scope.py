"""Which documents a query may see."""

import datetime
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypedDict

from csm_search.documents import Fields, checked_date, checked_fields, checked_strings
from csm_search.errors import InputError


class Filter(TypedDict, total=False):
    """The keywords that every query takes."""

    where: Fields | None
    """A document must have each field's value, or one of its values."""
    since: datetime.date | str | None
    """The first day. A document without a date is then out of scope, as with `until`."""
    until: datetime.date | str | None


@dataclass(frozen=True, slots=True)
class Scope:
    where: tuple[tuple[str, tuple[str, ...]], ...] = ()
    since: datetime.date | None = None
    until: datetime.date | None = None
    ids: frozenset[str] | None = None

    def narrowed(
        self,
        where: object = None,
        since: object = None,
        until: object = None,
        ids: Iterable[str] | None = None,
    ) -> "Scope":
        """The documents in this scope that also meet the given conditions."""
        fields = checked_fields({} if where is None else where, "where").items()
        more = [(name, (given,) if isinstance(given, str) else tuple(given)) for name, given in fields]
        named = self.ids if ids is None else frozenset(checked_strings(ids, "ids"))
        return Scope(
            (*self.where, *more),
            max(filter(None, (self.since, checked_date(since, "since"))), default=None),
            min(filter(None, (self.until, checked_date(until, "until"))), default=None),
            named if self.ids is None or named is None else named & self.ids,
        )


EVERYTHING = Scope()


def parse_filter(where: Iterable[str] = (), since: str | None = None, until: str | None = None) -> Filter:
    """A filter as it is typed: each of `where` is NAME=VALUE, and a day is a date, or 90d for 90 days ago."""
    fields: dict[str, list[str]] = {}
    for condition in where:
        name, equals, value = condition.partition("=")
        if not (name.strip() and equals):
            raise InputError(f"where must be NAME=VALUE, not {condition!r}")
        fields.setdefault(name.strip().casefold(), []).append(value)
    return {"where": fields, "since": _day(since, "since"), "until": _day(until, "until")}


def _day(text: str | None, what: str) -> datetime.date | None:
    if text is not None and re.fullmatch("[0-9]{1,5}d", text):
        return datetime.date.today() - datetime.timedelta(int(text[:-1]))
    return checked_date(text, what)
