"""Variates of any 1-D density, by inverting its distribution function piece by piece.

Closed forms are inverted exactly. A mesh is cut finer, each part gets its mass by quadrature, and only
within a part is the log density taken as straight.
"""

import numpy as np
from scipy.special import softmax

from priorscope.arrays import Array, floats
from priorscope.kernels.closed_form.pieces import Pieces
from priorscope.kernels.legendre import WEIGHTS
from priorscope.kernels.quadrature.mesh import Cells
from priorscope.kernels.quadrature.meshed import OVERWHELMING, Meshed

_PARTS = 16_384  # some 80 to each cell of a usual mesh, which leaves the distribution function within 1e-5


def from_pieces(pieces: Pieces, span: float, count: int, rng: np.random.Generator) -> Array:
    log_masses = pieces.posteriors(np.zeros(1), OVERWHELMING * span)[3][:, 0]
    chosen, shares = rng.choice(len(log_masses), count, p=softmax(log_masses)), rng.random(count)
    low, high, centre, _, slope, curvature = (field[chosen] for field in pieces)
    z = _exponential_quantile(low, high, slope, shares)
    if (curved := curvature > 0).any():
        from scipy.stats import truncnorm

        peak, std = centre[curved] + slope[curved] / curvature[curved], curvature[curved] ** -0.5
        z[curved] = truncnorm.ppf(shares[curved], *(np.array([low, high])[:, curved] - peak) / std, peak, std)
    return np.clip(z, low, high)


def from_mesh(mesh: Meshed, orders: list[float], count: int, rng: np.random.Generator) -> Array:
    """`orders` are those of the left and the right tail. A slow power keeps mass beyond any mesh."""
    edges = np.linspace(mesh.cells.low, mesh.cells.high, 3 + _PARTS // len(mesh.cells.low), axis=1)
    wide = np.diff(edges) > 0
    cells = Cells.of(mesh.log_density, edges[:, :-1][wide], edges[:, 1:][wide]).with_mass()
    ends, powers = edges[[0, -1], [0, -1]], floats(orders if mesh.scale > 0 else orders[::-1])
    top = cells.values.max()
    beyond = np.exp(np.where(powers < np.inf, mesh.log_density(ends), -np.inf) - top) * np.abs(ends) / powers
    masses = np.append(np.exp(cells.values - top) @ WEIGHTS * (cells.high - cells.low), beyond)
    chosen, shares = rng.choice(len(masses), count, p=masses / masses.sum()), rng.random(count)
    cell, side = np.minimum(chosen, len(cells.low) - 1), chosen - len(cells.low)
    t = _exponential_quantile(cells.low[cell], cells.high[cell], cells.slope[cell], shares)
    far = side >= 0
    t[far] = ends[side[far]] * np.exp(np.minimum(-np.log1p(-shares[far]) / powers[side[far]], 500))
    return mesh.loc + mesh.scale * t


def _exponential_quantile(low: Array, high: Array, slope: Array, shares: Array) -> Array:
    """Of exp(slope·z) on [low, high], counted from its higher end."""
    rate = np.maximum(np.abs(slope), 1e-200)
    inward = -np.log1p(shares * np.expm1(-rate * (high - low))) / rate
    return np.where(slope > 0, high - inward, low + inward)
