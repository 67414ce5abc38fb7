"""Posteriors of weights on a rectangular grid of nodes, for any gain.

With θ = Bᵀu, a node's likelihood is exp(−½‖Bx‖²)·exp(θ₁x₁)·exp(θ₂x₂). The first factor folds into the
weights and the rest separates, so each moment is a pair of matrix products. Tilting each row to the
centre of a block of θ₁ keeps every exponential in range, so tails are as exact as the bulk.

Past some θ₁ each row has only its end left. Such tilts share one block, or each would need its own.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array, Interval, floats
from priorscope.kernels.moments import Moments, chunks

# Within a block exp(θ·x) stays inside exp(±_SWING), so smaller weights than this never matter.
_SWING = 200.0  # three times it is still within a float's range
_LOG_IRRELEVANT = -2 * _SWING - 45
_LEAD = 60.0  # of a row's end over each other node, in nats, that leaves only the end
_FEW_BLOCKS = 8
LOG_EMPTY = -1e200
"""The weight of an empty node. It must lose to every other at any θ that a float can tell apart."""
_CHUNK = 192  # observations, whose tables stay in cache
_MOST_KEPT = 500_000  # tilted weights, for the many small calls of Newton's method
_FEWEST_KEPT = 6  # blocks of them, however large the grid
# The powers of z₁ and z₂ in each row of sums. One row is spare, so that the last four become the covariance.
POWERS = {0: (0, 0), 1: (1, 0), 2: (0, 1), 3: (2, 0), 4: (1, 1), 6: (0, 2)}
SPARE = 5


class Nodes:
    """The nodes of one axis, and the mean and variance of the coordinate of z that each stands for."""

    def __init__(self, at: Array, mean: Array, variance: Array) -> None:
        self.at, self.mean, self.variance = at, mean, variance
        self.block_width = 2 * _SWING / max(float(np.abs(at).max()), 1e-100)
        self.powers = np.array([np.ones_like(mean), mean, mean**2 + variance])[:, None]

    def factors(self, theta: Array) -> Array:
        """exp(θ·x) times 1, z and z², shaped (3, len(theta), nodes)."""
        return floats(np.exp(theta[:, None] * self.at) * self.powers)


class Tilted(NamedTuple):
    """K(θ) = log Σ w·exp(θ·x − ½‖Bx‖²), and the moments of z under those weights."""

    log_total: Array
    mean: Array
    cov: Array

    @classmethod
    def of(cls, log_scale: Array, sums: Array) -> "Tilted":
        """From the rows of `POWERS`, which are overwritten."""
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


class LocalSum(NamedTuple):
    """A sum over some of the nodes."""

    origin: Array
    tilted: Tilted
    """With the nodes and z measured from `origin`."""
    log_lost: Array
    """The log of the most that the sum may have missed, as a share of what it found."""


class NodeGrid:
    """`log_weights[i, j]` sits at (across.at[j], up.at[i]). Both axes should be centred near 0."""

    def __init__(self, log_weights: Array, across: Nodes, up: Nodes, precision: Array) -> None:
        self._across, self._up = across, up
        x, y = across.at, up.at[:, None]
        self._logs = (
            log_weights - (precision[0, 0] * x**2 + precision[1, 1] * y**2) / 2 - precision[0, 1] * x * y
        )
        self._tilted: dict[float, tuple[Array, Array]] = {}

    def at(self, theta: Array) -> Tilted:
        across, up = self._across, self._up
        sums, log_scale = np.empty((7, theta.shape[1])), np.empty(theta.shape[1])
        held = self._held(theta[0])
        order = np.argsort(held)
        for centre, block in _blocks(held[order], across):
            members = order[block]
            scales, weights = self._tilted_rows(centre)
            for part in chunks(len(members), _CHUNK):
                chunk = members[part]
                along = across.factors(held[chunk] - centre)
                logs = scales + theta[1, chunk, None] * up.at + self._at_ends(theta[0, chunk] - held[chunk])
                log_scale[chunk] = top = logs.max(axis=1)
                above = _exp(logs - top[:, None]) * up.powers
                rows = (along.reshape(-1, len(across.at)) @ weights.T).reshape(above.shape)
                sums[:, chunk] = power_sums(rows, above)
        return Tilted.of(log_scale, sums)

    def on_grid(self, theta_across: Array, theta_up: Array) -> Tilted:
        """At every pair from two even grids, `theta_across` running fastest. All then share the sums."""
        across, up = self._across, self._up
        row_sums = np.empty((3, len(up.at), len(theta_across)))
        row_logs = np.empty(row_sums.shape[1:])
        held = self._held(theta_across)
        for centre, block in _blocks(held, across):
            scales, weights = self._tilted_rows(centre)
            found = weights @ across.factors(held[block] - centre).mT
            row_logs[:, block] = scales[:, None] + np.log(found[0])
            np.divide(found, found[0], out=row_sums[:, :, block])
        row_logs += self._at_ends(theta_across - held).T
        sums = np.empty((7, len(theta_up), len(theta_across)))
        sums[SPARE] = 0
        log_scale, rows = np.empty(sums.shape[1:]), np.empty_like(row_sums)
        for centre, block in _blocks(theta_up, up):
            logs = np.add(row_logs, (centre * up.at)[:, None], out=rows[0])
            log_scale[block] = top = logs.max(axis=0)
            logs -= top
            np.multiply(_exp(logs), row_sums[1:], out=rows[1:])
            above = up.factors(theta_up[block] - centre)
            for row, (i, j) in POWERS.items():
                np.matmul(above[j], rows[i], out=sums[row, block])
        return Tilted.of(log_scale.ravel(), sums.reshape(7, -1))

    def _held(self, theta_across: Array) -> Array:
        """Within the tilts that still change a row's shape."""
        if np.abs(theta_across).max(initial=0) < _FEW_BLOCKS * self._across.block_width:
            return theta_across
        return np.clip(theta_across, *self._ends[1])

    def _at_ends(self, beyond: Array) -> Array:
        """What the rest of each tilt adds to the log of each row."""
        if not beyond.any():
            return np.zeros((1, 1))
        return floats(beyond[:, None] * self._ends[0][(beyond > 0).astype(np.intp)])

    @cached_property
    def _ends(self) -> tuple[Array, Interval]:
        """The first and the last place in each row that is not empty, and the tilts that leave only those."""
        at, is_full = self._across.at, self._logs > LOG_EMPTY / 2
        ends = np.array([is_full.argmax(axis=1), len(at) - 1 - is_full[:, ::-1].argmax(axis=1)])
        tilts = []
        for sign, end in zip((-1, 1), ends[..., None], strict=True):
            behind, distance = self._logs - np.take_along_axis(self._logs, end, 1), np.abs(at - at[end])
            others = is_full & (distance > 0)
            tilts.append(sign * ((behind[others] + _LEAD) / distance[others]).max(initial=0))
        return at[ends], (tilts[0], tilts[1])

    def _tilted_rows(self, theta_across: float) -> tuple[Array, Array]:
        """The log of each row's largest weight, and the weights relative to that."""
        if (found := self._tilted.get(theta_across)) is None:
            logs = self._logs + theta_across * self._across.at
            scales = logs.max(axis=1)
            logs -= scales[:, None]
            found = scales, _exp(logs)
            if len(self._tilted) < max(_MOST_KEPT / logs.size, _FEWEST_KEPT):
                self._tilted[theta_across] = found
        return found


def power_sums(first: Array, second: Array) -> Array:
    """What `Tilted.of` takes, from terms times the powers of z₁, and of z₂, shaped (3, N, nodes)."""
    sums = np.zeros((7, first.shape[1]))
    for row, (i, j) in POWERS.items():
        np.vecdot(first[i], second[j], out=sums[row])
    return sums


def _exp(logs: Array) -> Array:
    return np.exp(np.maximum(logs, _LOG_IRRELEVANT, out=logs), out=logs)


def _blocks(theta: Array, nodes: Nodes) -> Iterator[tuple[float, slice]]:
    """The centre and the extent of each block of rising θ. The centres are the same from call to call."""
    centres = nodes.block_width * np.rint(theta / nodes.block_width)
    # Very far out, the last place of θ is wider than a block.
    centres = np.where(np.abs(theta - centres) <= nodes.block_width, centres, theta)
    for start, end in pairwise(
        [0, *(np.flatnonzero(np.diff(centres)) + 1), len(theta)] if len(theta) else []
    ):
        yield centres[start], slice(start, end)
