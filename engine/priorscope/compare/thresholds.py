"""The errors of soft and hard thresholding as functions of the threshold, and where they are least."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from priorscope.arrays import Array
from priorscope.compare.integrals import Expectation

USUAL = 12 * np.linspace(0, 1, 113) ** 0.6
"""These need cells of their own: a tail that adds nothing to a total can decide the best threshold."""
_LARGEST = 1e6  # in noise widths
_ZOOM = np.linspace(0, 1, 33)
_ZOOMS = 2  # 32-fold each, before a last secant step

OfThreshold = Callable[[Array], Array]


class Thresholds:
    """About the point `zero`, in units of the noise. A regret is a rule's error less the MMSE."""

    def __init__(self, expect: Expectation, zero: float) -> None:
        self._zero, self._u, mean = zero, expect.samples.u, expect.samples.mean
        residual = self._u - mean
        self._killed = expect.integrand((mean - zero) ** 2)
        self._kept = expect.integrand(residual**2)
        self._pull = expect.integrand(residual)
        self._mass = expect.integrand(np.ones_like(mean))
        self._keeping_gain = expect.integrand(mean - zero - residual)

    def hard_regret(self, t: Array) -> Array:
        low, high = self._zero - t, self._zero + t
        return self._killed.around(self._zero, t) + self._kept.below(low) + self._kept.above(high)

    def soft_regret(self, t: Array) -> Array:
        return self.hard_regret(t) + t * (t * self._survivors(t) - 2 * self._inward_pull(t))

    @cached_property
    def best_hard(self) -> float:
        gain, zero = self._keeping_gain, self._zero
        return self._least(self.hard_regret, lambda t: gain.at(zero + t) - gain.at(zero - t))

    @cached_property
    def best_soft(self) -> float:
        return self._least(self.soft_regret, lambda t: t * self._survivors(t) - self._inward_pull(t))

    def _survivors(self, t: Array) -> Array:
        return self._mass.below(self._zero - t) + self._mass.above(self._zero + t)

    def _inward_pull(self, t: Array) -> Array:
        return self._pull.above(self._zero + t) - self._pull.below(self._zero - t)

    def _least(self, regret: OfThreshold, trend: OfThreshold) -> float:
        """`trend` has the sign of the regret's slope. It still tells where the regret is flat."""
        distances = np.abs(self._u[::2] - self._zero)
        t = np.union1d(distances[distances < _LARGEST], USUAL)
        dips = _upward_zeros(trend, t)
        # Failing a dip, the error falls for ever. The smallest threshold that is as good as any stands in.
        candidates = np.concatenate([[0], dips[self._survivors(dips) > 1e-28], t])
        values = regret(candidates)
        return float(candidates[np.argmax(values <= values.min() + 1e-12 * abs(values.min()) + 1e-15)])


def _upward_zeros(curve: OfThreshold, t: Array) -> Array:
    grid = t[None]
    for _ in range(_ZOOMS + 1):
        values = curve(grid)
        row, column = np.nonzero((values[:, :-1] < 0) & (values[:, 1:] >= 0))
        low, width = grid[row, column], np.diff(grid)[row, column]
        grid = low[:, None] + width[:, None] * _ZOOM
    zeros: Array = low - width * values[row, column] / np.diff(values)[row, column]
    return zeros
