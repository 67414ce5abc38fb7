"""The errors of soft and hard thresholding as functions of the threshold, and where they are least."""

from collections.abc import Callable
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array
from priorscope.compare.integrals import Expectation

USUAL = 12 * np.linspace(0, 1, 113) ** 0.6
"""These need cells of their own: a tail that adds nothing to a total can decide the best threshold."""
_LARGEST = 1e6  # in noise widths
_ZOOM = np.linspace(0, 1, 33)
_ZOOMS = 2  # 32-fold each, before a last secant step

OfThreshold = Callable[[Array], Array]


class _Cut(NamedTuple):
    """At each threshold t: the chance that it is passed, and how far ψ pulls inward there, on average."""

    t: Array
    survivors: Array
    inward_pull: Array
    hard_regret: Array

    @property
    def soft_trend(self) -> Array:
        return self.t * self.survivors - self.inward_pull

    @property
    def soft_regret(self) -> Array:
        return self.hard_regret + self.t * (self.t * self.survivors - 2 * self.inward_pull)


class Thresholds:
    """About the point `zero`, in units of the noise. A regret is a rule's error less the MMSE."""

    def __init__(self, expect: Expectation, zero: float, is_draft: bool) -> None:
        self._zero, self._u, mean = zero, expect.samples.u, expect.samples.mean
        self._zooms = 1 if is_draft else _ZOOMS
        residual = self._u - mean
        self._killed = expect.integrand((mean - zero) ** 2)
        self._kept = expect.integrand(np.array([np.ones_like(mean), residual, residual**2]))
        self._keeping_gain = expect.integrand(mean - zero - residual)

    def hard_regret(self, t: Array) -> Array:
        return self._at(t).hard_regret

    def soft_regret(self, t: Array) -> Array:
        return self._at(t).soft_regret

    @cached_property
    def best_hard(self) -> float:
        def trend(t: Array) -> Array:
            return self._keeping_gain.at(self._zero + t) - self._keeping_gain.at(self._zero - t)

        return self._least(attrgetter("hard_regret"), trend, trend(self._tried.t))

    @cached_property
    def best_soft(self) -> float:
        return self._least(
            attrgetter("soft_regret"), lambda t: self._at(t).soft_trend, self._tried.soft_trend
        )

    def _at(self, t: Array) -> _Cut:
        below, above = self._kept.outside(self._zero - t, self._zero + t)
        regret = self._killed.around(self._zero, t) + below[2] + above[2]
        return _Cut(t, below[0] + above[0], above[1] - below[1], regret)

    @cached_property
    def _tried(self) -> _Cut:
        distances = np.abs(self._u[::2] - self._zero)
        return self._at(np.union1d(distances[distances < _LARGEST], USUAL))

    def _least(self, regret: Callable[[_Cut], Array], trend: OfThreshold, trends: Array) -> float:
        """`trend` has the sign of the regret's slope. It still tells where the regret is flat."""
        tried = self._tried
        dips = self._at(_upward_zeros(trend, tried.t, trends, self._zooms))
        real = dips.survivors > 1e-28
        # Failing a dip, the error falls for ever. The smallest threshold that is as good as any stands in.
        candidates = np.concatenate([[0], dips.t[real], tried.t])
        values = np.concatenate([regret(tried)[:1], regret(dips)[real], regret(tried)])
        return float(candidates[np.argmax(values <= values.min() + 1e-12 * abs(values.min()) + 1e-15)])


def _upward_zeros(curve: OfThreshold, t: Array, values: Array, zooms: int) -> Array:
    grid, values = t[None], values[None]
    for left in reversed(range(zooms + 1)):
        row, column = np.nonzero((values[:, :-1] < 0) & (values[:, 1:] >= 0))
        low, width = grid[row, column], grid[row, column + 1] - grid[row, column]
        if left:
            grid = low[:, None] + width[:, None] * _ZOOM
            values = curve(grid)
    zeros: Array = low - width * values[row, column] / (values[row, column + 1] - values[row, column])
    return zeros
