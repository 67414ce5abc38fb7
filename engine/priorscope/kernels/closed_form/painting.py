"""Round Gaussians on a square lattice. Their width acts as extra noise, which is undone in closed form.

Chosen for every painting. What is left is a sum over the cells' centres, which `node_grid` takes whole, so
the only error is rounding.
"""

from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array
from priorscope.kernels.moments import GridKernel, Moments
from priorscope.kernels.node_grid import NodeGrid, Nodes, Tilted
from priorscope.matrices import sandwich

# An empty cell must lose to every painted one at any θ that a float can tell apart.
_LOG_EMPTY = -1e200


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

        left, sizes, right = np.linalg.svd(width * gain)
        rank, shrink = len(sizes), 1 / (1 + sizes**2)
        self._whiten = np.sqrt(shrink)[:, None] * left.T
        self._cell_gain = self._whiten @ gain
        self._pull = (sizes * shrink)[:, None] * left.T
        self._slope = width * right[:rank].T @ self._pull
        self._kept = (right.T * np.append(shrink, np.ones(2 - rank))) @ right
        self._cell_cov = width**2 * self._kept[:, :, None]
        self._least_penalty = -np.log(shrink).sum() / 2
        logs = np.log(weights, out=np.full(weights.shape, _LOG_EMPTY), where=weights > 0)
        nodes = [Nodes(at, at, np.zeros_like(at)) for at in (across, up)]
        self._grid = NodeGrid(logs, nodes[0], nodes[1], self._cell_gain.T @ self._cell_gain)

    def __call__(self, u: Array) -> Moments:
        u = u - self._gain @ self._centre
        return self._blurred(u, self._grid.at(self._cell_gain.T @ self._whiten @ u))

    def over(self, low: Array, high: Array, count: int) -> tuple[Array, Moments]:
        to_theta = self._cell_gain.T @ self._whiten
        corners = (
            np.array(np.meshgrid(*zip(low, high, strict=True))).reshape(2, -1) - self._gain @ self._centre
        )
        thetas = to_theta @ corners
        across, up = np.linspace(thetas.min(axis=1), thetas.max(axis=1), count, axis=1)
        to_u = np.linalg.inv(to_theta)
        u = (to_u[:, :1, None] * across + (to_u[:, 1:] * up)[:, :, None]).reshape(2, -1)
        moments = self._blurred(u, self._grid.on_grid(across, up))
        u += self._gain @ self._centre
        return u, moments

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
