"""Posteriors of weights on a rectangular grid of nodes, for any gain.

With θ = Bᵀu, a node's likelihood is exp(−½‖Bx‖²)·exp(θ₁x₁)·exp(θ₂x₂). The first factor folds into the
weights and the rest separates, so each moment is a pair of matrix products. Tilting the weights to
the centre of a block of θ keeps every exponential in range, so tails are as exact as the bulk.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array, Indices, floats
from priorscope.kernels.moments import Moments
from priorscope.progress import checkpoint

# Within a block each axis's factor stays inside exp(±_SWING), so smaller weights than this never matter.
_SWING = 100.0
_LOG_IRRELEVANT = -4 * _SWING - 45
_CHUNK = 192
# The powers of z₁ and z₂ in each row of sums. Row 5 is spare, so that the last four become the covariance.
_SUMS = {0: (0, 0), 1: (1, 0), 2: (0, 1), 3: (2, 0), 4: (1, 1), 6: (0, 2)}


class Nodes:
    """The nodes of one axis, and the mean and variance of the coordinate of z that each stands for."""

    def __init__(self, at: Array, mean: Array, variance: Array) -> None:
        self.at = at
        self.block_width = 2 * _SWING / max(float(np.abs(at).max()), 1e-100)
        self._powers = np.array([np.ones_like(mean), mean, mean**2 + variance])[:, None]

    def factors(self, theta: Array) -> Array:
        """exp(θ·x) times 1, z and z², shaped (3, len(theta), nodes)."""
        return floats(np.exp(theta[:, None] * self.at) * self._powers)


class Tilted(NamedTuple):
    """K(θ) = log Σ w·exp(θ·x − ½‖Bx‖²), and the moments of z under those weights."""

    log_total: Array
    mean: Array
    cov: Array

    @classmethod
    def of(cls, log_scale: Array, sums: Array) -> "Tilted":
        """From the rows of `_SUMS`, which are overwritten."""
        sums[1:] *= 1 / sums[0]
        mean, cov = sums[1:3], sums[3:].reshape(2, 2, -1)
        cov[0] -= mean[0] * mean
        cov[1, 0] = cov[0, 1]
        cov[1, 1] -= mean[1] ** 2
        np.maximum(sums[3::3], 0, out=sums[3::3])
        return cls(log_scale + np.log(sums[0]), mean, cov)

    def moments(self, u: Array, gain: Array) -> Moments:
        seen = gain @ self.mean
        penalty = np.einsum("rn,rn->n", seen, u) - np.einsum("rn,rn->n", seen, seen) / 2 - self.log_total
        return Moments(penalty, self.mean, self.cov)


class NodeGrid:
    """`log_weights[i, j]` sits at (across.at[j], up.at[i]). Both axes should be centred near 0."""

    def __init__(self, log_weights: Array, across: Nodes, up: Nodes, precision: Array) -> None:
        self._across, self._up = across, up
        x, y = across.at, up.at[:, None]
        self._logs = (
            log_weights - (precision[0, 0] * x**2 + precision[1, 1] * y**2) / 2 - precision[0, 1] * x * y
        )

    def at(self, theta: Array, with_rim: bool = False) -> tuple[Tilted, Array]:
        """At any points. Also returns, if asked, the share of the weight on the rim of the grid."""
        across, up = self._across, self._up
        sums, log_scale = np.zeros((7, theta.shape[1])), np.empty(theta.shape[1])
        widths = np.array([[across.block_width], [up.block_width]])
        for centre, members in _blocks(theta, widths):
            checkpoint()
            logs = self._logs + centre[0] * across.at + (centre[1] * up.at)[:, None]
            log_scale[members] = top = logs.max()
            weights = _exp(logs - top)
            for start in range(0, len(members), _CHUNK):
                chunk = members[start : start + _CHUNK]
                along = across.factors(theta[0, chunk] - centre[0])
                above = up.factors(theta[1, chunk] - centre[1])
                columns = (above.reshape(-1, len(up.at)) @ weights).reshape(along.shape)
                for row, (i, j) in _SUMS.items():
                    sums[row, chunk] = np.vecdot(along[i], columns[j])
                if with_rim:
                    ends = [0, -1]
                    rim = along[0][:, ends] * columns[0][:, ends] + above[0][:, ends] * (
                        along[0] @ weights[ends].T
                    )
                    sums[5, chunk] = rim[:, 0] + rim[:, 1]
        rim_share = sums[5] / sums[0]
        return Tilted.of(log_scale, sums), rim_share

    def on_grid(self, theta_across: Array, theta_up: Array) -> Tilted:
        """At every pair from two even grids, `theta_across` running fastest. All then share the sums."""
        across, up = self._across, self._up
        row_sums = np.empty((3, len(up.at), len(theta_across)))
        row_logs = np.empty(row_sums.shape[1:])
        for centre, block in _runs(theta_across, across):
            logs = self._logs + centre * across.at
            top = logs.max(axis=1, keepdims=True)
            found = _exp(logs - top) @ across.factors(theta_across[block] - centre).mT
            row_logs[:, block] = top + np.log(found[0])
            np.divide(found, found[0], out=row_sums[:, :, block])
        sums = np.ones((7, len(theta_up), len(theta_across)))
        log_scale, rows = np.empty(sums.shape[1:]), np.empty_like(row_sums)
        for centre, block in _runs(theta_up, up):
            logs = np.add(row_logs, (centre * up.at)[:, None], out=rows[0])
            log_scale[block] = top = logs.max(axis=0)
            logs -= top
            np.multiply(_exp(logs), row_sums[1:], out=rows[1:])
            above = up.factors(theta_up[block] - centre)
            for row, (i, j) in _SUMS.items():
                np.matmul(above[j], rows[i], out=sums[row, block])
        return Tilted.of(log_scale.ravel(), sums.reshape(7, -1))


def _exp(logs: Array) -> Array:
    return np.exp(np.maximum(logs, _LOG_IRRELEVANT, out=logs), out=logs)


def _runs(theta: Array, nodes: Nodes) -> Iterator[tuple[float, slice]]:
    """Blocks of evenly spaced θ. With one axis at a time, they can be twice as wide."""
    size = 1 + int(min(2 * nodes.block_width / max(theta[1] - theta[0], 1e-100), len(theta)))
    for start in range(0, len(theta), size):
        block = slice(start, start + size)
        yield (theta[block][0] + theta[block][-1]) / 2, block


def _blocks(theta: Array, widths: Array) -> Iterator[tuple[Array, Indices]]:
    """The centre and the members of each occupied block."""
    cells = np.round(theta / widths)
    order = np.lexsort(cells)
    starts = np.flatnonzero((np.diff(cells[:, order]) != 0).any(axis=0)) + 1
    for members in np.split(order, starts):
        # Far out, rounding in the centre would exceed the block. A member is always inside it.
        centre = cells[:, members[0]] * widths[:, 0]
        yield centre if np.abs(cells[:, members[0]]).max() < 1e12 else theta[:, members[0]], members
