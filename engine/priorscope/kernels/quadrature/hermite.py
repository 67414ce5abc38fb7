"""Where a density barely bends over the noise, as in a heavy tail, one Gauss-Hermite rule is enough.

Chosen for an observation far inside one cell of the mesh, over which the log density changes slowly. Ten
nodes are exact for polynomials of degree 19, and the cells' ceilings bound the mass outside.
"""

import numpy as np
from numpy.polynomial import hermite_e

from priorscope.arrays import Array, Mask
from priorscope.kernels.moments import Moments, exponentiate
from priorscope.kernels.quadrature.mesh import DEEP_TAIL, Cells, LogDensity

_NODES, _WEIGHTS = hermite_e.hermegauss(10)
_MOMENT_WEIGHTS = _WEIGHTS * _NODES ** np.arange(3)[:, None]
# These two are in units of the noise.
_CLEARANCE = 15.0
_STEEPEST = 0.3  # ten nodes integrate exp(0.3·n) to rounding
_DEPTH = 50.0  # the mass outside the cell is under exp(−50) of the posterior


def gauss_hermite_applies(cells: Cells, x: Array, noise: float) -> Mask:
    """Whether x lies so deep in a gentle cell that all the mass outside it cannot matter."""
    width = cells.high - cells.low
    rise = cells.slope * width
    log_mass = (cells.ceiling + np.maximum(rise, 0) + np.log(width)).max() + np.log(len(width))
    floor = cells.ceiling + np.minimum(rise, 0) - cells.slack
    clearance = np.maximum(np.sqrt(2 * np.maximum(log_mass - floor - np.log(noise) + _DEPTH, 0)), _CLEARANCE)
    suits = (floor > DEEP_TAIL) & ((np.abs(rise) + 8 * cells.slack) * noise < _STEEPEST * width)
    cell = np.maximum(np.searchsorted(cells.low, x) - 1, 0)
    inside = np.minimum(x - cells.low[cell], cells.high[cell] - x)
    return np.asarray(suits[cell] & (inside > noise * clearance[cell]), dtype=np.bool_)


def gauss_hermite(log_density: LogDensity, x: Array, noise: float) -> Moments:
    """The posterior at x = z + noise·n."""
    weights = log_density(x + noise * _NODES[:, None])
    top = exponentiate(weights)
    total, first, second = _MOMENT_WEIGHTS @ weights
    shift = first / total
    penalty = -top - np.log(noise * total) - shift**2 / 2
    return Moments.scalar(penalty, x + noise * shift, noise**2 * (second / total - shift**2))
