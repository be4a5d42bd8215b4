"""What is worked out once for a commit and a scope, and shared by all of their readers in a process."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

Memo = dict[Any, Any]
Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

_SCOPES_KEPT = 16


class _HasMemo(Protocol):
    memo: Memo


View = TypeVar("View", bound=_HasMemo)


def _recalled(memo: Memo, name: Hashable, size: int, key: Hashable, compute: Callable[[], Value]) -> Value:
    """When full it starts afresh, which needs no lock and no bookkeeping for each use."""
    known: dict[Hashable, Value] = memo.get(name) or memo.setdefault(name, {})
    try:
        return known[key]
    except KeyError:
        pass
    if len(known) >= size:
        known.clear()
    value = known[key] = compute()
    return value


def shared_memo(memo: Memo, scope: Hashable) -> Memo:
    """A scope's own part of a commit's memo."""
    return _recalled(memo, shared_memo, _SCOPES_KEPT, scope, dict)


def remembered(
    size: int = 1,
) -> Callable[[Callable[Concatenate[View, Arguments], Value]], Callable[Concatenate[View, Arguments], Value]]:
    """Keep up to `size` results of a function of a snapshot, by its arguments. Nobody may change them."""

    def decorate(function: Any) -> Any:
        @wraps(function)
        def recall(snapshot: View, *arguments: Hashable) -> Any:
            return _recalled(snapshot.memo, function, size, arguments, lambda: function(snapshot, *arguments))

        return recall

    return decorate
