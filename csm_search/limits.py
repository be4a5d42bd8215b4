"""Checks of the numbers that queries take."""

from numbers import Integral, Real

from csm_search.errors import InputError


def check_count(name: str, value: object, least: int = 0, most: int | None = None) -> None:
    highest = (1 << 62) if most is None else most
    if not isinstance(value, Integral) or isinstance(value, bool) or not least <= int(value) <= highest:
        wanted = f", {least} or more" if most is None else f" from {least} to {most:,}"
        raise InputError(f"{name} must be a whole number{wanted}, not {value!r}")


def check_share(name: str, value: object) -> None:
    if not isinstance(value, Real) or isinstance(value, bool) or not 0 <= float(value) <= 1:
        raise InputError(f"{name} must be a number from 0 to 1, not {value!r}")
