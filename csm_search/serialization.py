"""The one way from a result to JSON."""

import datetime
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any


def to_json(result: object) -> Any:
    """Plain dicts, lists and scalars with the result's own field names, ready for `json.dumps`."""
    if result is None or isinstance(result, str | int | float):
        return result
    if isinstance(result, datetime.date):
        return result.isoformat()
    if is_dataclass(result):
        return {field.name: to_json(getattr(result, field.name)) for field in fields(result)}
    if isinstance(result, Mapping):
        return {key: to_json(value) for key, value in result.items()}
    if isinstance(result, tuple | list):
        return [to_json(item) for item in result]
    raise TypeError(f"{type(result).__name__} is not a result")
