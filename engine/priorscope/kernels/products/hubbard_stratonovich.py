"""Two independent coordinates that the measurement couples, by one integral over their 1-D posteriors.

Write Λ = D − vvᵀ with D diagonal. Since exp(½(v·z)²) = E exp(ξ v·z) for a standard normal ξ, the
coordinates are independent given ξ. For any factors, atoms and poles included, the integrand is a
mixture of unit Gaussians in ξ, so cells of a fixed width always resolve it.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array, Indices, floats, runs
from priorscope.errors import InputError
from priorscope.kernels.legendre import NODES, TO_ENDS, WEIGHTS
from priorscope.kernels.moments import Moments, Source, blend, in_chunks

_RESOLVED_WIDTH = 4.0
_DEPTH = 32.0
_SPLIT = np.linspace(0, 1, 5)
_LADDER = 4.0 ** np.arange(1, 21)
_MOST_LANDMARKS = 200
_MOST_ROUNDS = 40
_MOST_CELLS = 100_000


class Factor(NamedTuple):
    source: Source
    landmarks: Array
    tail_order: float
    """Moments below this order exist."""
    is_log_concave: bool
    moments: Callable[[], tuple[float, float]]
    """Mean and variance, on demand."""


class _Values(NamedTuple):
    log: Array
    slope: Array
    penalty: Array
    mean: Array
    variance: Array


class HubbardStratonovich:
    def __init__(self, factors: tuple[Factor, Factor], gain: Array) -> None:
        self._gain = gain
        precision = gain.T @ gain
        scales = np.sqrt(np.diag(precision))
        correlation = float(np.clip(precision[0, 1] / scales.prod(), -1, 1))
        self._gains = scales * np.sqrt(1 + abs(correlation))
        self._v = scales * np.sqrt(abs(correlation)) * np.array([1, -np.sign(correlation)])
        self._kernels = [
            each.source.observed(np.array([[g]])) for each, g in zip(factors, self._gains, strict=True)
        ]
        # The integrand's narrow features lie where a factor's own observation passes one of its landmarks.
        self._marks = []
        for factor, own, v in zip(factors, self._gains, self._v, strict=True):
            marks = factor.landmarks * own**2 / v
            spacing = max(_RESOLVED_WIDTH, np.ptp(marks) / _MOST_LANDMARKS)
            self._marks.append(marks[np.unique(np.round(marks / spacing), return_index=True)[1]])
        self._is_singular = 1 - abs(correlation) < 1e-6
        self._widest_gap = max(
            np.ptp(marks) * (not each.is_log_concave)
            for each, marks in zip(factors, self._marks, strict=True)
        )

    def __call__(self, u: Array) -> Moments:
        edges = self._first_edges(self._gain.T @ u)
        owner = np.arange(len(edges))
        ends = self._at(u, edges, u)
        # Measured from the likeliest mean, no misfit is the difference of two huge numbers.
        anchor = self._gain @ ends.mean[:, owner, ends.log.argmax(axis=1)]
        ends = ends._replace(log=-self._misfit(u, ends.mean, anchor) - ends.penalty)
        best, taken = np.empty(len(edges)), np.zeros(len(edges), np.intp)
        found = []
        for rounds_left in range(_MOST_ROUNDS, -1, -1):
            # Far out, rounding can lower every new value. An observation must not lose its last cell to that.
            best[taken == 0] = -np.inf
            np.maximum.at(best, owner, ends.log.max(axis=1))
            row, column = np.nonzero(self._bounds(edges, ends) >= best[owner, None] - _DEPTH)
            owner, low, width = owner[row], edges[row, column], np.diff(edges)[row, column]
            if (taken + np.bincount(owner, minlength=len(taken))).max() * len(taken) > _MOST_CELLS:
                return self._in_smaller_batches(u)
            pair = (row[:, None], column[:, None] + np.arange(2))
            resolved = (width <= np.maximum(_RESOLVED_WIDTH, 1e-12 * np.abs(low))) | (rounds_left == 0)
            rounding = 4e-15 * (np.abs(edges[pair]).max(axis=1) + np.abs(u[:, owner]).max(axis=0))
            tried = np.flatnonzero(
                resolved | (width * (np.abs(ends.slope[pair]).max(axis=1) - rounding) < 14)
            )
            if tried.size:
                xi = low[tried, None] + width[tried, None] * NODES
                nodes = self._at(u[:, owner[tried]], xi, anchor[:, owner[tried]])
                misses = np.abs(nodes.log @ TO_ENDS.T - ends.log[pair][tried]).max(axis=1)
                faint = np.exp(np.minimum(best[owner[tried]] - nodes.log.max(axis=1), 20) / 2)
                good = resolved[tried] | (misses < 1e-7 * faint + _noise(nodes.log[:, 0], rounding[tried]))
                penalty = nodes.penalty - np.log(width[tried, None] * WEIGHTS / np.sqrt(2 * np.pi))
                found.append(
                    (owner[tried[good]], penalty[good], nodes.mean[:, good], nodes.variance[:, good])
                )
                resolved[tried[good]] = True
                np.add.at(taken, owner[tried[good]], 1)
            if resolved.all():
                break
            owner, edges = owner[~resolved], low[~resolved, None] + width[~resolved, None] * _SPLIT
            ends = self._at(u[:, owner], edges, anchor[:, owner])
        return self._sum(u, found)

    def _in_smaller_batches(self, u: Array) -> Moments:
        if u.shape[1] == 1:
            raise InputError("the scales of A, the noise and this pair of priors lie too far apart")
        return in_chunks(self, u.shape[1] // 8)(u)

    def _first_edges(self, theta: Array) -> Array:
        marks = np.hstack(
            [each - (t / v)[:, None] for each, t, v in zip(self._marks, theta, self._v, strict=True)]
        )
        # Where the likelihood alone would put ξ. A weak coupling leaves the landmarks far from it.
        guess = self._v @ np.linalg.pinv(self._gain.T @ self._gain, rcond=1e-6) @ theta
        marks = np.column_stack([marks, guess, np.zeros_like(guess)])
        ladder = _LADDER if self._is_singular else _LADDER[:8]
        reach = 1 + np.ptp(marks, axis=1, keepdims=True) / _LADDER[3]
        outer = [marks.min(axis=1)[:, None] - reach * ladder, marks.max(axis=1)[:, None] + reach * ladder]
        return np.sort(np.hstack([marks, *outer]), axis=1)

    def _at(self, u: Array, xi: Array, anchor: Array) -> _Values:
        """`xi` has one row for each observation."""
        tilts = (self._gain.T @ u)[:, :, None]
        own = (tilts + self._v[:, None, None] * xi) / self._gains[:, None, None]
        first, second = (kernel(each.reshape(1, -1)) for kernel, each in zip(self._kernels, own, strict=True))
        mean = np.concatenate([first.mean, second.mean])
        slope = (self._v @ mean).reshape(xi.shape) - xi
        penalty = (first.penalty + second.penalty).reshape(xi.shape) + slope**2 / 2
        mean = mean.reshape(own.shape)
        variance = np.concatenate([first.cov[0], second.cov[0]]).reshape(own.shape)
        return _Values(-self._misfit(u, mean, anchor) - penalty, slope, penalty, mean, variance)

    def _misfit(self, u: Array, mean: Array, anchor: Array) -> Array:
        """½‖u − gain·mean‖² − ½‖u − anchor‖²."""
        seen = np.tensordot(self._gain, mean, 1) - anchor[:, :, None]
        return floats((seen * (seen / 2 - (u - anchor)[:, :, None])).sum(axis=0))

    def _bounds(self, edges: Array, ends: _Values) -> Array:
        """The log of the most that each cell adds to the second moment."""
        width = np.diff(edges)
        left, right, rise, fall = ends.log[:, :-1], ends.log[:, 1:], ends.slope[:, :-1], -ends.slope[:, 1:]
        # The log's curvature is at least −1, which limits how far it can rise over the chord.
        highest = np.maximum(left, right)
        peak = highest + np.maximum(width / 2 - np.abs(right - left) / np.maximum(width, 1e-100), 0) ** 2 / 2
        # A lone peak also lies under both tangents. In a gap of a prior, one end can belong to another peak.
        tangents = np.minimum(left + np.maximum(rise, 0) * width, right + np.maximum(fall, 0) * width)
        peak = np.where(width > 2 * self._widest_gap, np.clip(tangents, highest, peak), peak)
        return np.where(width > 0, peak + 3 * np.log1p(width), -np.inf)

    def _sum(self, u: Array, found: list[tuple[Indices, Array, Array, Array]]) -> Moments:
        owners, penalties, means, variances = zip(*found, strict=True)
        owner = np.concatenate(owners)
        order = np.argsort(owner, kind="stable")
        column, slot = runs(np.bincount(owner, minlength=u.shape[1]))
        shape = (slot.max() + 1, len(NODES))
        penalty = np.full((*shape, u.shape[1]), 1e250)
        penalty[slot, :, column] = np.concatenate(penalties)[order]
        mean, cov = np.zeros((*shape, 2, u.shape[1])), np.zeros((*shape, 2, 2, u.shape[1]))
        for axis in range(2):
            mean[slot, :, axis, column] = np.concatenate([each[axis] for each in means])[order]
            cov[slot, :, axis, axis, column] = np.concatenate([each[axis] for each in variances])[order]
        return blend(u, self._gain, *(each.reshape(-1, *each.shape[2:]) for each in (penalty, mean, cov)))


def _noise(log: Array, rounding: Array) -> Array:
    """Of a log that holds squares of distances, each off by `rounding`."""
    return floats(1e-13 * np.abs(log) + 10 * rounding * (rounding + np.sqrt(np.abs(log))))
