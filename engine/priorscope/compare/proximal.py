"""The global minimiser of ½(x − z)² + penalty(z) on the line, for any penalty.

It serves the MAP rule. The convex minorant on a grid picks the right basin, which is then narrowed.
"""

from collections.abc import Callable, Sequence

import numpy as np

from priorscope.arrays import Array, floats, interior_points

_SHORT = 1e-5
_ZOOMS = 10  # each narrows the bracket about fourfold
_SIDE = np.linspace(0, 1, 5)[1:, None]


class Proximal:
    """`landmarks` must include every kink, jump and isolated point of the penalty."""

    def __init__(
        self, penalty: Callable[[Array], Array], landmarks: Array, extra: Sequence[Array] = ()
    ) -> None:
        from scipy.optimize import isotonic_regression

        self._penalty = penalty
        pieces = np.full(len(landmarks) - 1, max(2, 800 // len(landmarks)))
        outward = (1 + np.ptp(landmarks)) * np.geomspace(1e-3, 1e20, 320)
        between = interior_points(landmarks[:-1], landmarks[1:], pieces)
        beside = np.nextafter(landmarks, np.array([[-np.inf], [np.inf]])).ravel()
        beside = beside[np.isinf(penalty(np.tile(landmarks, 2)))]
        z = np.unique(
            np.concatenate(
                [landmarks[0] - outward, landmarks, beside, between, *extra, landmarks[-1] + outward]
            )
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


class DraftProximal(Proximal):
    """Read off the grid, with no narrowing: the slope of a chord is that of the graph at its middle."""

    def __init__(self, penalty: Callable[[Array], Array], landmarks: Array) -> None:
        # Short chords either side of each landmark keep a kink sharp.
        gaps = np.diff(landmarks, prepend=landmarks[0] - 1, append=landmarks[-1] + 1)
        nearby = _SHORT * np.minimum(np.minimum(gaps[:-1], gaps[1:]), 1)
        super().__init__(penalty, landmarks, (landmarks - nearby, landmarks + nearby))
        z, switches = self._z, self._switches
        ties = switches[1:] == switches[:-1]
        jumps = self._right[:-1] < z[1:]
        jumps[1:] |= ties
        jumps[:-1] |= ties
        self._x = np.repeat(switches, 2)
        self._estimates = np.where(jumps, [z[:-1], z[1:]], (z[:-1] + z[1:]) / 2).T.ravel()
        touches = np.isin(z, landmarks)
        self.breaks: Array = switches[jumps | touches[:-1] | touches[1:]]
        """Every x at which it may jump or bend sharply."""

    def __call__(self, x: Array) -> Array:
        if len(self._poles) or not len(self._x):
            return super().__call__(x)
        return floats(np.interp(x, self._x, self._estimates))
