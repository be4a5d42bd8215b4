"""Read a request's query string, refusing what is malformed or too big before the index is touched."""

from contextlib import suppress
from typing import TypeVar
from urllib.parse import parse_qs

from starlette.exceptions import HTTPException

from csm_search import Filter, parse_filter

MAX_CHARACTERS = 1_000
MAX_LIMIT = 100
_MAX_CONDITIONS = 20
# Two texts of the greatest length, each character four percent-encoded bytes, and room for the rest.
_MAX_QUERY_STRING_BYTES = 25 * MAX_CHARACTERS
_SWITCHES = {"true": True, "1": True, "false": False, "0": False}

Choice = TypeVar("Choice", bound=str)


class Parameters:
    def __init__(self, query_string: bytes) -> None:
        if len(query_string) > _MAX_QUERY_STRING_BYTES:
            raise HTTPException(414, f"the query string is longer than {_MAX_QUERY_STRING_BYTES:,} bytes")
        try:
            self._values = parse_qs(query_string.decode(), keep_blank_values=True, errors="strict")
        except UnicodeDecodeError:
            raise HTTPException(400, "the query string is not percent-encoded UTF-8") from None

    def __contains__(self, name: str) -> bool:
        return any(self._values.get(name, ()))

    def _one(self, name: str) -> str | None:
        values = self._values.get(name, ())
        if len(values) > 1:
            raise HTTPException(400, f"{name} is given more than once")
        return values[0] if values else None

    def text(self, name: str) -> str:
        if (value := self._one(name)) is None:
            raise HTTPException(400, f"{name} is missing")
        if len(value) > MAX_CHARACTERS:
            raise HTTPException(400, f"{name} is longer than {MAX_CHARACTERS:,} characters")
        return value

    def number(self, name: str, default: int, most: int = MAX_LIMIT) -> int:
        if not (value := self._one(name)):
            return default
        if not (value.isdecimal() and len(value) < 10 and int(value) <= most):
            raise HTTPException(400, f"{name} must be a whole number from 0 to {most}")
        return int(value)

    def share(self, name: str) -> float | None:
        if not (value := self._one(name)):
            return None
        with suppress(ValueError):
            if 0 <= float(value) <= 1:
                return float(value)
        raise HTTPException(400, f"{name} must be a number from 0 to 1")

    def switch(self, name: str, default: bool) -> bool:
        if not (value := self._one(name)):
            return default
        if value.lower() not in _SWITCHES:
            raise HTTPException(400, f"{name} must be true or false")
        return _SWITCHES[value.lower()]

    def choice(self, name: str, *choices: Choice) -> Choice | None:
        if not (value := self._one(name)):
            return None
        for choice in choices:
            if choice == value:
                return choice
        raise HTTPException(400, f"{name} must be {' or '.join(choices)}")

    def has_filter(self) -> bool:
        return "where" in self or "since" in self or "until" in self

    def filter(self) -> Filter:
        """Empty values are passed over: a form sends them for the fields that were left blank."""
        where = [condition for condition in self._values.get("where", ()) if condition]
        if len(where) > _MAX_CONDITIONS:
            raise HTTPException(400, f"where is given more than {_MAX_CONDITIONS} times")
        return parse_filter(where, self._one("since") or None, self._one("until") or None)
