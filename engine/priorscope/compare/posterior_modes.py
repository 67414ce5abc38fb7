"""The highest point of the posterior of a 2-D prior, for many observations at once."""

from functools import lru_cache
from itertools import product

import numpy as np

from priorscope.arrays import Array, floats
from priorscope.priors.base import Prior
from priorscope.priors.product import Product
from priorscope.progress import checkpoint
from priorscope.space.problem import outline_of

_SIDE = 161
_TIE_BREAK = 1e-6
_PRECISION = 5e-4  # in noise widths
_MOST_STEPS = 80
_COMPASS = np.array([[1.0, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, -1], [1, -1], [-1, 1]]).T


def has_mode(prior: Prior) -> bool:
    """Not if the prior mixes kinds of mass, or has a pole."""
    masses = prior.atoms()[1]
    return masses.sum() > 1 - 1e-12 or not (len(masses) or prior.line_masses((-1, 1)) or prior.has_pole())


def posterior_modes(prior: Prior, gain: Array, u: Array, means: Array) -> Array:
    """Points are rows. Of equally high ones, that nearest zero is taken.

    The best of many candidates is a nearest neighbour, once −log p_Z is made one more coordinate.
    A compass search climbs on from there, or from the posterior mean if that is higher.
    """
    from scipy.spatial import KDTree

    points, depths, spacing = _candidates(prior)
    lifted = np.column_stack([points @ gain.T, np.sqrt(2 * (depths - depths.min()))])
    best = points[KDTree(lifted, leafsize=48).query(np.column_stack([u, np.zeros(len(u))]))[1]]
    if not spacing:
        return floats(best)

    def cost(z: Array, seen: Array) -> Array:
        return floats(np.square(seen - z @ gain.T).sum(axis=-1) / 2 - prior.log_density(z))

    costs = cost(np.array([best, means]), u)
    best, lowest = np.where((costs[1] < costs[0])[:, None], means, best), costs.min(axis=0)
    # The kinks and walls of a pair run along its own axes.
    compass = ((prior.turn if isinstance(prior, Product) else np.eye(2)) @ _COMPASS).T
    steps, finest = np.full(len(u), spacing / 2), _PRECISION * min(1 / np.linalg.norm(gain, 2), 8 * spacing)
    for _ in range(_MOST_STEPS):
        if not (climbing := np.flatnonzero(steps > finest)).size:
            break
        checkpoint()
        tries = best[climbing] + steps[climbing, None] * compass[:, None]
        costs = cost(tries, u[climbing])
        winner = costs.argmin(axis=0), np.arange(len(climbing))
        gains = costs[winner] < lowest[climbing] - 1e-12
        best[climbing[gains]], lowest[climbing[gains]] = tries[winner][gains], costs[winner][gains]
        steps[climbing] *= np.where(gains, 1, 0.4)
    return best


@lru_cache(maxsize=2)
def _candidates(prior: Prior) -> tuple[Array, Array, float]:
    """Points, −log p_Z there, and the spacing of their grid, which is zero for atoms."""
    points, heights = prior.atoms()
    if len(points):
        return points, -np.log(heights), 0.0
    marks = outline_of(prior).landmarks
    extent = np.ptp(marks, axis=0)
    across, up = np.linspace(marks.min(axis=0) - extent / 4, marks.max(axis=0) + extent / 4, _SIDE, axis=1)
    # A component narrower than the grid is found from its own landmarks.
    points = np.vstack([floats(list(product(up, across)))[:, ::-1], marks])
    heights = np.append(prior.density_on_grid(across, up), np.exp(prior.log_density(marks)))
    points, heights = points[heights > 1e-100 * heights.max()], heights[heights > 1e-100 * heights.max()]
    nearness = _TIE_BREAK * np.square(points / extent.max()).sum(axis=1)
    return points, nearness - np.log(heights), float(1.5 * extent.max() / _SIDE)
