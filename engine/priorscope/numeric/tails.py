"""One side of a density known only by its values: where it ends, how far those hold, and how it decays."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array, Mask, floats
from priorscope.errors import InputError
from priorscope.kernels.quadrature.mesh import REACH, LogDensity
from priorscope.numeric.horizon import Horizon

_DEEPEST = -1e80  # a log below this is not trusted, since kernels multiply such logs
# Ripples have no course to keep. Past them the log falls by this much in half their distance.
_ABANDONED_FALL = 700.0
_DISTANCES = np.geomspace(1e-3, REACH, 300)


class Values(NamedTuple):
    log: LogDensity
    error: Callable[[Array, Array], Array]
    """A bound on the error of the log at z, given lengths over which it should be smooth there."""
    cause: str
    """Why the values give out, if they do."""
    error_is_proven: bool = False
    """Otherwise it is measured, and values that are rounded to a staircase can look sound again."""

    def hold(self, z: Array, room: Array) -> Mask:
        logs = self.log(z)
        return (self.error(z, room) < 1e-8 + 1e-13 * np.abs(logs)) & ~((logs < _DEEPEST) & (logs > -np.inf))


class MeasuredTail:
    """Positions t count outward, so z = side·t. The bulk has a `centre` and a `width`, and ends at `start`.

    The support stops at `end`. Values hold as far as `trusted`, which is `end` if they never give out.
    A tail that ripples for ever is abandoned at `limit`.
    """

    def __init__(
        self, values: Values, side: int, centre: float, width: float, start: float, end: float, limit: float
    ) -> None:
        self.side, self._values, self._centre, self._width, self._start = side, values, centre, width, start
        self.end = end
        if (stop := self._stop()) < min(end - 1e-6 * width, limit):
            # Values that cancel to zero turn to noise first, and those that underflow fade first.
            self.end, near = stop, stop - 1e-3 * width
            faded = (
                self._log(floats(near if np.isinf(end) else stop - 1e-7 * width))
                < self._log(floats(start)) - 500
            )
            if self._last_trusted() < near or faded:
                self.end = end
        self.trusted = min(self._last_trusted(), limit)
        self._is_abandoned = limit <= self.trusted < self.end

    @property
    def is_continued(self) -> bool:
        return self.trusted < self.end

    def room(self, t: Array) -> Array:
        return floats(np.minimum(self._width + np.abs(t - self._centre), self.end - t))

    def continued(self, t: Array) -> Array:
        """The log density past `trusted`: a parabola that keeps its course, and never bends upward."""
        level, slope, bend = self._course
        with np.errstate(all="ignore"):
            step = np.minimum(self._coordinate(t) - self._coordinate(floats(self.trusted)), 1e100)
            return floats(level + step * (slope + step * bend))

    @cached_property
    def horizons(self) -> list[Horizon]:
        """None where the tail is straight before it gives out, for then its continuation is exact."""
        if self._is_abandoned:
            # Among ripples, a posterior can stall at the last crest that was followed.
            end = self.trusted - (self.trusted - self._centre) / 10
            return [Horizon(floats([self.side]), end, end, self.end, 0, self._values.cause)]
        if not self.is_continued or self._is_straight:
            return []
        t = self._ladder()
        t = np.append(t[t < self.trusted], self.trusted)
        logs = self._log(t)
        fringe = t[max(int(np.argmax(logs <= (logs[0] + logs[-1]) / 2)) - 1, 0)]
        return [Horizon(floats([self.side]), fringe, self.trusted, self.end, 6, self._values.cause)]

    @cached_property
    def is_heavy(self) -> bool:
        """Whether the rate of decay falls, and by Aitken's extrapolation does not level off above zero."""
        if np.isfinite(self.end):
            return False
        distances, falls, error = self._far_falls
        rates = falls / np.diff(distances)
        drops = -np.diff(rates)
        if not (drops > 2 * error[:-1] / np.diff(distances)[:-1]).all():
            return False
        return bool(4 * drops[-1] ** 2 > rates[-1] * (drops[-2] - drops[-1]))

    @cached_property
    def order(self) -> float:
        """Moments below this order exist: all of them, unless the tail settles on a power."""
        if np.isfinite(self.end):
            return np.inf
        first, before, last = (self._far_falls[1][-3:] / np.log(2) - 1).tolist()
        if last <= 0 and not self._is_abandoned:
            return 0.0
        if not self.is_heavy or last - before > max(1e-3 * last, 0.75 * (before - first)):
            return np.inf
        # A power about another centre is approached as one over the distance.
        return round(float(2 * last - before), 3 if self.is_continued else 6)

    @cached_property
    def _far_falls(self) -> tuple[Array, Array, Array]:
        """Doubling distances up to the last that is trusted, the log's fall over each, and its error."""
        distances = min(self.trusted - self._centre, REACH * self._width) * 2.0 ** np.arange(-4, 1)
        t = self._centre + distances
        logs, error = self._log(t), self._error(t)
        with np.errstate(invalid="ignore"):
            return distances, -np.diff(logs), error[:-1] + error[1:]

    def _log(self, t: Array) -> Array:
        return self._values.log(self.side * t)

    def _error(self, t: Array) -> Array:
        return self._values.error(self.side * t, self.room(t))

    def _ladder(self) -> Array:
        t: Array = self._start + self._width * np.append(0, _DISTANCES)
        nearest = max(1e-9 * abs(self.end), 1e-50 * self._width)
        if np.isinf(self.end) or self.end - self._start < nearest:
            return t if np.isinf(self.end) else t[:0]
        return np.union1d(
            t[t < self.end - nearest], self.end - np.geomspace(self.end - self._start, nearest, 150)
        )

    def _stop(self) -> float:
        """The last point at which the density is positive."""
        t = self._ladder()
        positive = np.flatnonzero(self._log(t) > -np.inf)
        if not positive.size or positive[-1] == len(t) - 1:
            return self.end
        inside, outside = _boundary(
            lambda t: self._log(t) > -np.inf, t[positive[-1]], t[positive[-1] + 1], 14
        )
        return (
            0.0 if min(abs(inside), abs(outside)) < 1e-15 * self._width else min(inside, outside, key=_digits)
        )

    def _last_trusted(self) -> float:
        def holds(t: Array) -> Mask:
            return self._values.hold(self.side * t, self.room(t)) & (self._log(t) > -np.inf)

        t = self._ladder()
        # A zero or a gap with sound values after it is part of the shape.
        sound = np.flatnonzero(holds(t))
        lost = ~self._values.hold(self.side * t, self.room(t))
        beyond = sound[-1] + 1 if sound.size else 0
        if self._values.error_is_proven:
            lost[:beyond] &= self._error(t[:beyond]) > 0.1
        lost[beyond:] = True
        lasting = lost & np.append(lost[1:], True) & np.append(lost[2:], [True, True])[: len(t)]
        if not lasting.any():
            return self.end
        first = int(np.argmax(lasting))
        if np.isinf(self.end) and not self._log(t)[first] > -np.inf and self._error(t)[first - 1] > 1e-3:
            # A log so deep that its last digit is large cancels on and off, long before it does for good.
            return float(t[max(int(np.argmax(self._error(t) > 1e-3)) - 1, 0)])
        if not first:
            return self._start
        # Noise sets in a little before it shows.
        last = _boundary(holds, t[first - 1], t[first], 3)[0]
        return max(last - 0.02 * float(self.room(floats(last))), self._start)

    def _coordinate(self, t: Array) -> Array:
        """One in which a tail of this kind is about straight."""
        if np.isfinite(self.end):
            return -np.log(self.end - t)
        return np.log(t - self._centre) if self.is_heavy else t

    def _last_three(self, share: float) -> tuple[Array, Array, Array]:
        """Points up to `trusted`, as steps in the coordinate; the log there; and its error."""
        if np.isfinite(self.end):
            back = min(self.end - self.trusted, self.trusted - self._centre)
        else:
            back = self.trusted - self._centre
        t = self.trusted - back * share * np.array([2.0, 1, 0])
        coordinates = self._coordinate(t)
        return coordinates - coordinates[-1], self._log(t), self._error(t)

    @cached_property
    def _is_straight(self) -> bool:
        steps, logs, error = self._last_three(0.25)
        miss = logs[1] - np.interp(steps[1], steps[::2], logs[::2])
        # A power at a wall is only approached, but there is next to no room left to depart from it.
        return bool(abs(miss) <= error.sum() + (1e-5 if np.isfinite(self.end) else 0))

    @cached_property
    def _course(self) -> tuple[float, float, float]:
        """Level, slope and bend at `trusted`."""
        steps, logs, _ = self._last_three(0.25)
        if self._is_abandoned:
            return logs[2], _ABANDONED_FALL / steps[0], 0.0
        chord = (logs[0] - logs[2]) / steps[0]
        if np.isinf(self.end) and not chord < 0:
            raise InputError("the density has no finite integral")
        if self._is_straight:
            return logs[2], chord, 0.0
        steps, logs, _ = self._last_three(0.01)
        far, near = (logs[:2] - logs[2]) / steps[:2]
        bend = min((far - near) / (steps[0] - steps[1]), 0)
        return logs[2], np.fmin(near - bend * steps[1], chord - abs(chord) * 1e-9), np.nan_to_num(bend)


def _digits(number: float) -> int:
    return len(repr(number))


def _boundary(
    holds: Callable[[Array], Mask], inside: float, outside: float, rounds: int
) -> tuple[float, float]:
    """Narrow a bracket, sixteenfold a round, about the first point at which something stops holding."""
    for _ in range(rounds):
        t = np.linspace(inside, outside, 17)
        first = int(np.argmin(np.append(holds(t[1:-1]), False)))
        inside, outside = float(t[first]), float(t[first + 1])
    return inside, outside
