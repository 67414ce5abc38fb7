"""The sum over a lattice of product weights, in a window about each observation's mode.

It serves a gain of full rank. The cost depends on how strongly that couples the axes, and not on the noise.

Each axis's log weights lie under their least concave majorant, and so under its tangent at the window's
centre. That bounds the posterior by a Gaussian, whose tail bounds what the window leaves out. The centre need
not be the mode: a poor one only loosens the bound. Past the lattice, log-concave weights stay under the
tangent. Others may not, as when a faint, heavy tail takes over, but they stay under the weight at the rim.
"""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from priorscope.arrays import Array, Indices, floats
from priorscope.kernels.moments import chunks
from priorscope.kernels.node_grid import LocalSum, Nodes, Tilted, power_sums

_SWEEPS = 8  # of coordinate ascent towards the mode
# The product of three such weights is still not denormal.
_LOG_FLOOR = -230.0
_CHUNK_ELEMENTS = 12_000  # stays in cache


class _Axis:
    def __init__(self, log_weights: Array, nodes: Nodes, precision: float, radius: float) -> None:
        from scipy.optimize import isotonic_regression

        self.at, self._step = nodes.at, np.ptp(nodes.at) / (len(nodes.at) - 1)
        self.means = nodes.mean
        self._half = min(int(radius / self._step), (len(nodes.at) - 1) // 2)
        self.offsets = self._step * np.arange(-self._half, self._half + 1)
        self.log_rim = log_weights[[0, -1]].max()
        self._windows = [
            sliding_window_view(each, len(self.offsets)) for each in (log_weights, nodes.mean, nodes.variance)
        ]
        # The majorant's slope between each two nodes, and its height from the nearest corner to the left.
        pooled = isotonic_regression(np.diff(log_weights) / self._step, increasing=False)
        self._slopes = pooled.x
        corner = np.repeat(pooled.blocks[:-1], np.diff(pooled.blocks))
        self._majorant = log_weights[corner] + self._slopes * (self.at[:-1] - self.at[corner])
        self._between = self.at[:-1] + self._step / 2
        self._tilts = precision * self._between - self._slopes

    def mode(self, tilt: Array) -> Array:
        """Where majorant − ½·precision·x² + tilt·x is highest."""
        return np.interp(tilt, self._tilts, self._between)

    def centres(self, x: Array) -> Indices:
        nearest = np.clip(np.rint((x - self.at[0]) / self._step), self._half, len(self.at) - 1 - self._half)
        return np.asarray(nearest, np.intp)

    def tangent(self, centres: Indices, tilt: Array) -> tuple[Array, Array]:
        """The majorant's height, and the least slope that a tangent to it keeps once it is tilted."""
        right, left = self._slopes[centres] + tilt, self._slopes[centres - 1] + tilt
        return self._majorant[centres], np.clip(0, right, left)

    def terms(self, centres: Indices, tilt: Array) -> tuple[Array, Array]:
        """The log of each window's largest weight, and the weights relative to it times 1, z and z².

        z is measured from its mean at the centre. Past a wall, the node itself lies far from there.
        """
        logs, mean, variance = (each[centres - self._half] for each in self._windows)
        logs += tilt[:, None] * self.offsets
        top = logs.max(axis=1)
        terms = np.empty((3, *logs.shape))
        np.exp(np.maximum(logs - top[:, None], _LOG_FLOOR), out=terms[0])
        mean -= self.means[centres, None]
        np.multiply(terms[0], mean, out=terms[1])
        np.multiply(terms[0], mean**2 + variance, out=terms[2])
        return top, terms


class WindowedSum:
    """A window reaches `reach` standard deviations of the likelihood to each side."""

    def __init__(
        self,
        log_weights: Sequence[Array],
        nodes: Sequence[Nodes],
        precision: Array,
        reach: float,
        is_log_concave: Sequence[bool],
    ) -> None:
        self._precision, self._cov = precision, np.linalg.inv(precision)
        self._stds = np.sqrt(np.diag(self._cov))
        self._axes = list(map(_Axis, log_weights, nodes, np.diag(precision), reach * self._stds))
        # Each way to lie past the lattice that a tangent does not cover: on one axis, the other, or both.
        self._past = [each for each in ([0], [1], [0, 1]) if not any(is_log_concave[k] for k in each)]
        offsets = np.array(np.meshgrid(*(each.offsets for each in self._axes), indexing="ij"))
        logs = -np.einsum("iab,ij,jab->ab", offsets, precision, offsets) / 2
        self._likelihood = np.exp(np.maximum(logs, _LOG_FLOOR))

    def at(self, theta: Array) -> LocalSum:
        across, up = self._axes
        mode = self._cov @ theta
        for _ in range(_SWEEPS):
            mode[0] = across.mode(theta[0] - self._precision[0, 1] * mode[1])
            mode[1] = up.mode(theta[1] - self._precision[0, 1] * mode[0])
        centres = np.array([across.centres(mode[0]), up.centres(mode[1])])
        origin = np.array([across.at[centres[0]], up.at[centres[1]]])
        tilts = theta - self._precision @ origin

        # Where there is no bound, the sum would be wasted.
        log_bound = self._truncation_bound(centres, origin, tilts)
        bounded = np.flatnonzero(log_bound < np.inf)
        sums, log_scale = np.ones((7, theta.shape[1])), np.zeros(theta.shape[1])
        for part in chunks(len(bounded), _CHUNK_ELEMENTS // len(across.offsets)):
            chunk = bounded[part]
            tops, (along, above) = zip(
                *map(_Axis.terms, self._axes, centres[:, chunk], tilts[:, chunk]), strict=True
            )
            log_scale[chunk] = tops[0] + tops[1]
            rows = along.reshape(-1, len(across.offsets)) @ self._likelihood
            sums[:, chunk] = power_sums(rows.reshape(above.shape), above)
        tilted = Tilted.of(log_scale, sums)
        tilted.mean[:] += np.array([across.means[centres[0]], up.means[centres[1]]]) - origin
        log_floors = log_scale + _LOG_FLOOR + np.log(self._likelihood.size)
        log_lost = np.maximum(log_bound, log_floors)
        return LocalSum(origin, tilted, log_lost - tilted.log_total)

    def _truncation_bound(self, centres: Indices, origin: Array, tilts: Array) -> Array:
        """The log of the most weight that can lie outside each window."""
        heights, slopes = map(np.array, zip(*map(_Axis.tangent, self._axes, centres, tilts), strict=True))
        # The Gaussian's peak lies `drift` widths from the centre, which raises it by exp(drift²/2).
        drift = np.sqrt((slopes * (self._cov @ slopes)).sum(axis=0))
        reach = min([each.offsets[-1] for each in self._axes] / self._stds)
        bound = heights.sum(axis=0) + np.where(drift < reach / 2, reach * (drift - reach / 2), np.inf)
        for past in self._past:
            level, slope = heights.copy(), slopes.copy()
            level[past], slope[past] = [[self._axes[k].log_rim] for k in past], tilts[past]
            peak = self._cov @ slope
            inside = [(self._axes[k].at[-1] - np.abs(origin[k] + peak[k])) / self._stds[k] for k in past]
            log_tail = -(np.max(inside, axis=0).clip(0) ** 2) / 2
            bound = np.logaddexp(bound, (level + slope * peak / 2).sum(axis=0) + log_tail)
        return floats(bound + np.log(self._likelihood.sum()))
