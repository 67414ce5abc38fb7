"""The straight lines of a drawing or a stroke."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from priorscope.arrays import Array


@dataclass(frozen=True, eq=False)
class PiecewiseLinear:
    """Straight lines through (z, height), and zero outside them. A repeated z is a jump."""

    z: Array = field(default_factory=lambda: np.empty(0))
    height: Array = field(default_factory=lambda: np.empty(0))

    def limits(self, z: Array) -> tuple[Array, Array]:
        """The heights just left and just right of each z."""
        if not len(self.z):
            return np.zeros_like(z), np.zeros_like(z)
        right = np.where(z < self.z[-1], np.interp(z, self.z, self.height, left=0), 0)
        left = np.where(z > self.z[0], np.interp(-z, -self.z[::-1], self.height[::-1], left=0), 0)
        return left, right

    def __add__(self, other: "PiecewiseLinear") -> "PiecewiseLinear":
        z = np.union1d(self.z, other.z)
        height = np.add(self.limits(z), other.limits(z))
        return PiecewiseLinear(np.repeat(z, 2), height.T.ravel()).tidied()

    def spliced(self, stroke: "PiecewiseLinear") -> "PiecewiseLinear":
        """This line, with `stroke` in place of the part under it."""
        ends = stroke.z[[0, -1]]
        left, right = self.limits(ends)
        before, after = self.z < ends[0], self.z > ends[1]
        z = np.concatenate([self.z[before], ends[:1], stroke.z, ends[1:], self.z[after]])
        height = np.concatenate([self.height[before], left[:1], stroke.height, right[1:], self.height[after]])
        return PiecewiseLinear(z, height).tidied()

    def traced(self, start: tuple[float, float], end: tuple[float, float]) -> "PiecewiseLinear":
        """This stroke, carried on from `start` to `end` over whatever it held there."""
        fresh = dict([start, end])
        kept = (self.z < min(fresh)) | (self.z > max(fresh))
        z, height = np.append(self.z[kept], list(fresh)), np.append(self.height[kept], list(fresh.values()))
        return PiecewiseLinear(np.sort(z), height[np.argsort(z)])

    def settled(self, low: float, high: float) -> "PiecewiseLinear":
        """With zero for heights below `low`, and for the humps between them that never reach `high`.

        With one threshold alone, a tail that wavers about it would break up into islands.
        """
        is_low = self.height < low
        hump = np.cumsum(is_low)
        is_kept = np.isin(hump, hump[self.height >= min(high, self.height.max())]) & ~is_low
        return PiecewiseLinear(self.z, np.where(is_kept, self.height, 0))

    def tidied(self) -> "PiecewiseLinear":
        """Without repeated knots, or zeros between zeros."""
        fresh = np.append(True, (np.diff(self.z) != 0) | (np.diff(self.height) != 0))[: len(self.z)]
        z, height = self.z[fresh], self.height[fresh]
        padded = np.pad(height, 1)
        needed = padded[:-2] + height + padded[2:] > 0
        return PiecewiseLinear(z[needed], height[needed])

    def grounded(self) -> "PiecewiseLinear":
        """With its two ends dropped to zero explicitly."""
        if not len(self.z):
            return self
        return PiecewiseLinear(np.pad(self.z, 1, mode="edge"), np.pad(self.height, 1)).tidied()

    def mirrored(self) -> "PiecewiseLinear":
        return PiecewiseLinear(0 - self.z[::-1], self.height[::-1])

    @cached_property
    def area(self) -> float:
        return float(np.trapezoid(self.height, self.z))

    @cached_property
    def segments(self) -> Array:
        """Rows: start, end, and the height at each, of the segments that enclose an area."""
        segments = np.array([self.z[:-1], self.z[1:], self.height[:-1], self.height[1:]])
        return segments[:, (segments[0] < segments[1]) & (segments[2] + segments[3] > 0)]
