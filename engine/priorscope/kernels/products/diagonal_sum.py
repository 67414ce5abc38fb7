"""The sum over a lattice of product weights under one measurement, which sees only its diagonals.

The sums along the diagonals are convolutions, made once for all observations. Done directly, on positive
weights, they keep every digit, where an FFT would lose the tails.

A diagonal goes on past the lattice. There one axis's weights are below its last, since the prior only falls
beyond its landmarks, and the other's add up to a partial sum. What bounds the first and last diagonal
also bounds each that misses the lattice altogether. Two heavy tails fail the bound at any affordable size.
"""

from collections.abc import Sequence

import numpy as np

from priorscope.arrays import Array, floats
from priorscope.kernels.moments import chunks, exponentiate
from priorscope.kernels.node_grid import POWERS, SPARE, LocalSum, Nodes, Tilted

# The product of two such weights is still not denormal.
_LOG_FLOOR = -300.0
_CHUNK_ELEMENTS = 40_000  # stays in cache


class DiagonalSum:
    """The precision is row·rowᵀ, and both axes step row·x by the same amount."""

    def __init__(self, log_weights: Sequence[Array], nodes: Sequence[Nodes], precision: Array) -> None:
        row = precision[0] / np.sqrt(precision[0, 0])
        first, second = map(_terms, log_weights, nodes, row)
        sums = np.zeros((7, first.shape[1] + second.shape[1] - 1))
        for index, (i, j) in POWERS.items():
            sums[index] = np.convolve(first[i], second[j])
        sums[SPARE] = _truncation_bound(first[0], second[0]) + _truncation_bound(second[0], first[0])
        self._row = row
        self._logs = np.log(sums[0]) + sum(each.max() for each in log_weights)
        self._sums = sums / sums[0]
        # The likelihood, at a step of 0.44 widths, adds up to less than 6.
        self._log_outer = (self._logs + np.log(6 * self._sums[SPARE]))[[0, -1]]
        reach = np.abs(row) @ [each.at[-1] for each in nodes]
        self._seen = np.linspace(-reach, reach, len(self._logs))

    def at(self, theta: Array) -> LocalSum:
        """The origin is the z along `row` that fits the measurement."""
        seen = self._row @ theta / (self._row @ self._row)
        sums, log_scale = np.empty((7, len(seen))), np.empty(len(seen))
        for chunk in chunks(len(seen), _CHUNK_ELEMENTS // len(self._seen)):
            weights = self._logs - np.square(self._seen - seen[chunk, None]) / 2
            log_scale[chunk] = exponentiate(weights.T)
            sums[:, chunk] = self._sums @ weights.T
        inside = np.maximum(self._seen[-1] - np.outer([-1, 1], seen), 0)
        outer = np.logaddexp(*(self._log_outer[:, None] - inside**2 / 2)) - log_scale
        log_lost = np.logaddexp(np.log(sums[SPARE]), outer) - np.log(sums[0])
        origin = np.outer(self._row / (self._row @ self._row), seen)
        tilted = Tilted.of(log_scale, sums)
        return LocalSum(origin, tilted._replace(mean=tilted.mean - origin), log_lost)


def _terms(log_weights: Array, nodes: Nodes, slope: float) -> Array:
    """The weights times 1, z and z², in order of row·x."""
    terms: Array = np.exp(np.maximum(log_weights - log_weights.max(), _LOG_FLOOR)) * nodes.powers[:, 0]
    return terms if slope > 0 else terms[:, ::-1]


def _truncation_bound(own: Array, other: Array) -> Array:
    """The most that one axis's floor, and its falling tails beyond the grid, add to each diagonal."""
    # This covers a tail as heavy as |x|^−1.5. Beside a heavier one, the bound errs by a small factor.
    tails = len(other) * other[[0, -1]]
    below, above = tails[0] + np.cumsum(other), tails[1] + np.cumsum(other[::-1])[::-1]
    gap = len(own) - 1
    beyond = own[-1] * np.pad(below, (gap, 0), "edge") + own[0] * np.pad(above, (0, gap), "edge")
    return floats(beyond + np.exp(_LOG_FLOOR) * other.sum())
