"""The highest point of the posterior of a 2-D prior, for many observations at once.

The best of many candidates is a nearest neighbour, once −log p_Z is made one more coordinate. A search climbs
on from there, or from the posterior mean if that is higher, by compass, which kinks and walls do not stop.
"""

from collections.abc import Callable
from functools import lru_cache, reduce
from itertools import product

import numpy as np

from priorscope.arrays import Array, floats
from priorscope.compare.plane import least_squares
from priorscope.priors.base import Prior
from priorscope.priors.painted import Painted
from priorscope.priors.product import Product
from priorscope.progress import checkpoint
from priorscope.space.problem import outline_of

_SIDE = 161
_TIE_BREAK = 1e-6
_PRECISION = 5e-4  # in noise widths
_FIRST_STEP = 0.1
_MOST_STEPS = 80
_LEAST_GAIN = 1e-12
_DIAGONALS = np.array([[1.0, 1], [1, -1]])
_FEW = 64  # observations, which do not repay a spline
_NODES_A_CELL = 3
_MARGIN = 9  # cells, past which a painting has under 1e-17 of its height

LogDensity = Callable[[Array], Array]


def has_mode(prior: Prior) -> bool:
    """Not if the prior mixes kinds of mass, or has a pole."""
    masses = prior.atoms()[1]
    return masses.sum() > 1 - 1e-12 or not (len(masses) or prior.line_masses((-1, 1)) or prior.has_pole())


def posterior_modes(prior: Prior, gain: Array, u: Array, means: Array) -> Array:
    """Points are rows. Of equally high ones, that nearest zero is taken."""
    from scipy.spatial import KDTree

    points, depths, spacing = _candidates(prior)
    lifted = np.column_stack([points @ gain.T, np.sqrt(2 * (depths - depths.min()))])
    tree = KDTree(lifted, leafsize=48, balanced_tree=False)
    best = floats(points[tree.query(np.column_stack([u, np.zeros(len(u))]))[1]])
    if not spacing:
        return best
    turn = next((part.turn for _, part in prior.parts() if isinstance(part, Product)), np.eye(2))
    # Beyond the candidates, a heavy tail explains u by one coordinate alone.
    peak = points[depths.argmin()]
    alone = [peak + least_squares(gain @ axis, u - gain @ peak) @ axis.T for axis in np.hsplit(turn, 2)]
    is_costly = len(u) > _FEW and any(isinstance(part, Painted) for _, part in prior.parts())
    log_density = _tabulated(prior) if is_costly else prior.log_density
    starts, compass = np.array([best, means, *alone]), _compass(turn, gain, 8 * spacing)
    return _by_compass(log_density, gain, u, starts, compass)


def _by_compass(log_density: LogDensity, gain: Array, u: Array, starts: Array, compass: Array) -> Array:
    def cost(z: Array, seen: Array) -> Array:
        return floats(np.square(seen - z @ gain.T).sum(axis=-1) / 2 - log_density(z))

    costs = cost(starts, u)
    best, lowest = starts[costs.argmin(axis=0), np.arange(len(u))], costs.min(axis=0)
    steps = np.full(len(u), _FIRST_STEP)
    for _ in range(_MOST_STEPS):
        if not (climbing := np.flatnonzero(steps > _PRECISION)).size:
            break
        checkpoint()
        tries = best[climbing] + steps[climbing, None] * compass[:, None]
        costs = cost(tries, u[climbing])
        winner = costs.argmin(axis=0), np.arange(len(climbing))
        gains = costs[winner] < lowest[climbing] - _LEAST_GAIN
        best[climbing[gains]], lowest[climbing[gains]] = tries[winner][gains], costs[winner][gains]
        steps[climbing] *= np.where(gains, 1.2, 0.3)
    return floats(best)


def _compass(turn: Array, gain: Array, longest: float) -> Array:
    """Steps of about one noise width, as rows.

    Four run along the prior's own axes, as the kinks and walls of a pair do. The others are diagonals once
    the likelihood is made round, so they can follow its valley, however narrow.
    """
    metric = np.vstack([gain @ turn, np.eye(2) / longest])
    _, sizes, axes = np.linalg.svd(metric)
    steps = np.vstack([np.diag(1 / np.linalg.norm(metric, axis=0)), _DIAGONALS @ (axes.T / sizes) @ axes])
    return floats(np.vstack([steps, -steps]) @ turn.T)


@lru_cache(maxsize=1)
def _tabulated(prior: Prior) -> LogDensity:
    """A painting costs a sum over its cells at each point, so its log is read from a spline."""
    parts = [
        (np.log(weight), _spline(part) if isinstance(part, Painted) else part.log_density)
        for weight, part in prior.parts()
    ]
    return lambda z: floats(reduce(np.logaddexp, (level + part(z) for level, part in parts)))


def _spline(painting: Painted) -> LogDensity:
    from scipy.ndimage import map_coordinates, spline_filter

    step, corner = painting.spacing / _NODES_A_CELL, painting.origin - _MARGIN * painting.spacing
    counts = _NODES_A_CELL * (np.array(painting.weights.shape[::-1]) + 2 * _MARGIN)
    axes = (start + step * np.arange(count) for start, count in zip(corner, counts, strict=True))
    table = spline_filter(np.log(painting.density_on_grid(*axes) + 1e-300).T)
    return lambda z: floats(
        map_coordinates(table, np.moveaxis((z - corner) / step, -1, 0), cval=-np.inf, prefilter=False)
    )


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
