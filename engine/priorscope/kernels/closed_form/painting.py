"""Round Gaussians on a square lattice. Their width acts as extra noise, which is undone in closed form.

Chosen for every painting. What is left is a sum over the cells' centres, which `node_grid` takes whole, so
the only error is rounding.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array, floats, lattice
from priorscope.kernels.large_grid import LARGE_SIDE, LargeGrid
from priorscope.kernels.moments import GridKernel, Moments
from priorscope.kernels.node_grid import LOG_EMPTY, NodeGrid, Nodes, Tilted
from priorscope.matrices import inverse, pivoted_svd, sandwich

_WORTH_NOTICING = 256  # points


class Painting(NamedTuple):
    weights: Array  # sums to one
    origin: Array
    spacing: float
    width: float  # of each Gaussian

    def observed(self, gain: Array) -> "ObservedPainting":
        return ObservedPainting(self, gain)


class ObservedPainting(GridKernel):
    def __init__(self, painting: Painting, gain: Array) -> None:
        weights, origin, spacing, width = painting
        rows, columns = np.flatnonzero(weights.any(axis=1)), np.flatnonzero(weights.any(axis=0))
        weights = weights[np.ix_(rows, columns)]
        middle = np.array([columns[0] + columns[-1], rows[0] + rows[-1]]) / 2
        across, up = spacing * (columns - middle[0]), spacing * (rows - middle[1])
        self._centre = (origin + spacing * middle)[:, None]
        self._gain = gain

        left, sizes, right = pivoted_svd(width * gain)
        rank, shrink = len(sizes), 1 / (1 + sizes**2)
        self._whiten = np.sqrt(shrink)[:, None] * left.T
        self._cell_gain = self._whiten @ gain
        self._to_theta = np.linalg.solve(np.eye(rank) + width**2 * gain @ gain.T, gain).T
        self._pull = (sizes * shrink)[:, None] * left.T
        self._slope = width * right[:rank].T @ self._pull
        self._kept = (right.T * np.append(shrink, np.ones(2 - rank))) @ right
        self._cell_cov = width**2 * self._kept[:, :, None]
        self._least_penalty = -np.log(shrink).sum() / 2
        logs = np.log(weights, out=np.full(weights.shape, LOG_EMPTY), where=weights > 0)
        nodes = [Nodes(at, at, np.zeros_like(at)) for at in (across, up)]
        kind = LargeGrid if max(logs.shape) > LARGE_SIDE else NodeGrid
        self._grid = kind(logs, nodes[0], nodes[1], self._cell_gain.T @ self._cell_gain)

    @cached_property
    def to_u(self) -> Array:
        return inverse(floats(self._to_theta))

    def __call__(self, u: Array) -> Moments:
        u = u - self._gain @ self._centre
        theta = self._to_theta @ u
        return self._blurred(u, _on_any_grid(self._grid, theta) or self._grid.at(theta))

    def on_lattice(self, across: Array, up: Array) -> Moments:
        middle = self._to_theta @ self._gain @ self._centre
        across, up = across - middle[0], up - middle[1]
        return self._blurred(self.to_u @ lattice(across, up), self._grid.on_grid(across, up))

    def _blurred(self, u: Array, tilted: Tilted) -> Moments:
        penalty, mean, cov = tilted.moments(self._whiten @ u, self._cell_gain)
        distance = u - self._gain @ mean
        pull = self._pull @ distance
        penalty += self._least_penalty + np.einsum("rn,rn->n", pull, pull) / 2
        mean += self._slope @ distance
        mean += self._centre
        cov = sandwich(self._kept, cov)
        cov += self._cell_cov
        return Moments(penalty, mean, cov)


def _on_any_grid(grid: NodeGrid, theta: Array) -> Tilted | None:
    """If θ runs over all pairs of two lists, as after `np.meshgrid` in either order, all share the sums."""
    count = theta.shape[1]
    if count < _WORTH_NOTICING:
        return None
    slow = int(theta[0, 0] != theta[0, 1])
    period = int(np.argmax(theta[slow] != theta[slow, 0]))
    if period < 2 or count % period:
        return None
    inner, outer = theta[1 - slow].reshape(-1, period), theta[slow].reshape(-1, period)
    if (inner != inner[0]).any() or (outer != outer[:, :1]).any():
        return None
    axes = (inner[0], outer[:, 0]) if slow else (outer[:, 0], inner[0])
    if slow and all((np.diff(each) > 0).all() for each in axes):
        return grid.on_grid(*axes)
    (across, columns), (up, rows) = (np.unique(each, return_inverse=True) for each in axes)
    places = rows[:, None] * len(across) + columns
    return Tilted(
        *(each.take((places if slow else places.T).ravel(), axis=-1) for each in grid.on_grid(across, up))
    )
