"""Slow results: computed only at rest, and shown in live frames for as long as they stay true."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, TypeVar

from priorscope_app.sampling.request import Effort, Request

Result = TypeVar("Result")

_MOST_KEPT = 32
_kept: OrderedDict[Hashable, Any] = OrderedDict()
_lock = Lock()


def extra(
    request: Request, key: Hashable, compute: Callable[[], Result], slow: bool = False
) -> Result | None:
    """`key` must hold all that the result depends on."""
    with _lock:
        result: Result | None = _kept.get(key)
    if result is None:
        if request.effort < (Effort.COMPLETE if slow else Effort.FULL):
            request.postponed.append(key)
            return None
        result = compute()
    with _lock:
        _kept[key] = result
        _kept.move_to_end(key)
        if len(_kept) > _MOST_KEPT:
            _kept.popitem(last=False)
    return result
