"""The global minimiser of ½(x − z)² + penalty(z) on the line, for any penalty.

It serves the MAP rule. The convex minorant on a grid picks the right basin, which is then narrowed.
"""

from collections.abc import Callable

import numpy as np

from priorscope.arrays import Array, floats, interior_points

_ZOOMS = 10  # each narrows the bracket about fourfold
_SIDE = np.linspace(0, 1, 5)[1:, None]


class Proximal:
    """`landmarks` must include every kink, jump and isolated point of the penalty."""

    def __init__(self, penalty: Callable[[Array], Array], landmarks: Array) -> None:
        from scipy.optimize import isotonic_regression

        self._penalty = penalty
        pieces = np.full(len(landmarks) - 1, max(2, 800 // len(landmarks)))
        outward = (1 + np.ptp(landmarks)) * np.geomspace(1e-3, 1e20, 320)
        between = interior_points(landmarks[:-1], landmarks[1:], pieces)
        beside = np.nextafter(landmarks, np.array([[-np.inf], [np.inf]])).ravel()
        beside = beside[np.isinf(penalty(np.tile(landmarks, 2)))]
        z = np.unique(
            np.concatenate([landmarks[0] - outward, landmarks, beside, between, landmarks[-1] + outward])
        )
        with np.errstate(over="ignore"):
            values = penalty(z)
        self._poles = z[np.isneginf(values)]
        usable = np.flatnonzero(np.abs(values) < 1e100)
        self._z, self._values = z[usable], values[usable]
        self._left, self._right = z[np.maximum(usable - 1, 0)], z[np.minimum(usable + 1, len(z) - 1)]
        # The minimiser is a corner of the convex minorant of z²/2 + penalty, whose slopes are the
        # isotonic regression of the graph's own.
        steps = np.diff(self._z)
        slopes = (self._z[:-1] + self._z[1:]) / 2 + np.diff(self._values) / np.maximum(steps, 1e-200)
        self._switches = isotonic_regression(slopes, weights=steps).x if len(steps) else slopes

    def __call__(self, x: Array) -> Array:
        if len(self._poles):
            return floats(self._poles[np.abs(x - self._poles[:, None]).argmin(axis=0)])
        corner = np.searchsorted(self._switches, x)
        best, left, right = self._z[corner], self._left[corner], self._right[corner]
        # Far out the corners are sparse, but no better point can lie further from x than this.
        near = np.clip(x, left, right)
        lowest = self._values[np.clip(corner + np.array([[-1], [0], [1]]), 0, len(self._z) - 1)].min(axis=0)
        reach = np.sqrt(2 * np.clip(self._value(x, near) - lowest + 1, 0, 1e200))
        left, right = np.maximum(left, x - reach), np.minimum(right, x + reach)
        best = np.where((left <= best) & (best <= right), best, near)
        columns = np.arange(len(x))
        for _ in range(_ZOOMS):
            tries = np.vstack([best + (left - best) * _SIDE[::-1], best, best + (right - best) * _SIDE])
            winner = self._value(x, tries).argmin(axis=0)
            left, best, right = (tries[np.clip(winner + k, 0, len(tries) - 1), columns] for k in (-1, 0, 1))
        return best

    def _value(self, x: Array, z: Array) -> Array:
        with np.errstate(over="ignore"):
            return floats((x - z) ** 2 / 2 + self._penalty(z))
