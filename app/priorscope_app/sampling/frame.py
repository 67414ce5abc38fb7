"""What every mode's frame starts from, and what one frame leaves for the next."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, TypeVar, TypeVarTuple

from priorscope_app.sampling.request import Effort, Ranges, Request

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")


class Cache:
    """For one series of frames, on one thread.

    A result is filed under the function that computed it and all its arguments, so it cannot go stale.
    """

    def __init__(self) -> None:
        self._results: defaultdict[object, dict[object, Any]] = defaultdict(dict)

    def holds(self, compute: Callable[[*Arguments], object], *arguments: *Arguments) -> bool:
        return arguments in self._results[compute]

    def get(self, compute: Callable[[*Arguments], Result], *arguments: *Arguments, keep: int = 4) -> Result:
        """Each function keeps the `keep` results that were last asked for."""
        kept = self._results[compute]
        result: Result = kept.pop(arguments) if arguments in kept else compute(*arguments)
        kept[arguments] = result
        if len(kept) > keep:
            del kept[next(iter(kept))]
        return result


class Frame:
    """A scene, sampled for its view. Each part is computed when a panel first asks for it."""

    def __init__(self, request: Request, cache: Cache) -> None:
        self.request, self.scene, self.cache = request, request.scene, cache
        self.ranges = Ranges(self.scene.view.ranges, request.previous, request.holding, request.logarithmic)
        self.trouble = ""
        """Why there is no estimate to show."""
        self.is_complete = True

    def deferred(
        self,
        compute: Callable[[*Arguments], Result],
        *arguments: *Arguments,
        effort: Effort = Effort.FULL,
        keep: int = 4,
    ) -> Result | None:
        """A slow result: computed only at this effort, but shown in any frame for as long as it is true."""
        if self.request.effort < effort and not self.cache.holds(compute, *arguments):
            self.is_complete = False
            return None
        return self.cache.get(compute, *arguments, keep=keep)
