"""What a frame is asked to show."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum, auto

import numpy as np

from priorscope.arrays import Array, Interval, floats
from priorscope_app.scene.scene import Scene


class Effort(IntEnum):
    LIVE = auto()  # as fast as can be
    FULL = auto()  # full resolution, and the quick deferred results
    COMPLETE = auto()  # the slow deferred results too


@dataclass(frozen=True)
class Request:
    scene: Scene
    size: tuple[float, float] = (480, 380)
    """Of one plot, in pixels."""
    em: float = 14
    """The height of text, in pixels."""
    effort: Effort = Effort.COMPLETE
    previous: Mapping[str, Interval] = field(default_factory=dict)
    """The ranges on screen. They are kept while they still fit."""
    holding: bool = False
    """A drag is under way, so the ranges on screen are kept in any case."""
    ink: float = 1.0
    with_probe: bool = True
    logarithmic: frozenset[str] = frozenset()
    """The axes that a figure will redraw as logarithmic, so that curves need points near their low ends."""
    labels: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    """Where each label stands on screen. It stays near there while it has room."""
    is_first: bool = False
    """Nothing is on screen yet, so what needs a slow import can wait."""

    @property
    def at_rest(self) -> bool:
        return self.effort > Effort.LIVE


class Ranges(dict[str, Interval]):
    """The range of each axis: the user's, else the one on screen, else a fitted one."""

    def __init__(
        self,
        fixed: Mapping[str, Interval],
        previous: Mapping[str, Interval],
        holding: bool,
        logarithmic: frozenset[str] = frozenset(),
    ) -> None:
        super().__init__(fixed)
        self._previous, self._holding, self.logarithmic = previous, holding, logarithmic

    def settle(self, axis: str, ideal: Callable[[], Interval]) -> Interval:
        if axis not in self:
            previous = self._previous.get(axis)
            if previous and self._holding:
                self[axis] = previous
            else:
                best = ideal()
                self[axis] = previous if previous and _still_fits(previous, best) else best
        return self[axis]

    def share(self, axis: str, values: Array) -> Array:
        """How far along the axis they will be drawn, from 0 to 1."""
        low, high = self[axis]
        if axis in self.logarithmic and low > 0:
            return floats(np.log(np.maximum(values / low, 1e-300)) / np.log(high / low))
        return (values - low) / (high - low)


def spread(span: Interval, count: int) -> Array:
    """Evenly over a range. One that covers decades gets as many again for a logarithmic axis."""
    even = np.linspace(*span, count)
    return np.union1d(even, np.geomspace(*span, count)) if span[1] > 10 * span[0] > 0 else even


def _still_fits(shown: Interval, ideal: Interval) -> bool:
    size = ideal[1] - ideal[0]
    covers = shown[0] <= ideal[0] + size / 30 and ideal[1] - size / 30 <= shown[1]
    return covers and shown[1] - shown[0] < 1.7 * size


def rounded_out(low: float, high: float, margin: float = 0.0) -> Interval:
    """A slightly wider range with round ends."""
    size = max(high - low, 1e-9 * max(abs(low), abs(high))) or 1.0
    size = max(size, 1e-100)
    step = 10.0 ** np.floor(np.log10(size / 4)) / 2
    low, high = low - margin * size, max(high, low + size) + margin * size
    return float(np.floor(low / step + 1e-9) * step), float(np.ceil(high / step - 1e-9) * step)
