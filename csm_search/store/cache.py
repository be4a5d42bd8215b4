"""What is worked out once for a commit and a scope, and shared by all of their readers in a process."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

Memo = dict[Any, Any]
Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")


class _HasMemo(Protocol):
    memo: Memo


View = TypeVar("View", bound=_HasMemo)


def remembered(
    size: int = 1,
) -> Callable[[Callable[Concatenate[View, Arguments], Value]], Callable[Concatenate[View, Arguments], Value]]:
    """Keep up to `size` results of a function of a snapshot or a transaction. Nobody may change them."""

    def decorate(function: Any) -> Any:
        @wraps(function)
        def recall(snapshot: View, *arguments: Hashable) -> Any:
            try:
                return snapshot.memo[function][arguments]
            except KeyError:
                pass
            value = function(snapshot, *arguments)
            # When full it starts afresh, which needs no lock and no bookkeeping for each use.
            if len(known := snapshot.memo.setdefault(function, {})) >= size:
                known.clear()
            known[arguments] = value
            return value

        return recall

    return decorate
