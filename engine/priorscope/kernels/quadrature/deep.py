"""So deep in a tail that subtracting two values of the log density leaves only rounding.

Differences then come from a local polynomial. Deeper still, Laplace's method takes over: its relative error
falls as one over the penalty, and it is kept only where ten standard deviations either side of the mode lie
inside the mesh.
"""

import numpy as np

from priorscope.arrays import Array
from priorscope.kernels.moments import Moments
from priorscope.kernels.quadrature.mesh import Cells, LogDensity, LogRatio

_STENCIL = np.arange(-3.0, 4)
_TO_POWERS = np.linalg.inv(np.vander(_STENCIL))
_STEPS_A_CELL = 256  # so that seven points span under 3% of a cell that is smooth as a whole
# Above this level, plain differences keep ten digits.
_DEEP = -1e6
# Past this penalty, rounding misplaces the nodes of a quadrature, and the posterior is Gaussian anyway.
LAPLACE_PENALTY = 1e11


def smooth_log_ratio(log_density: LogDensity, cells: Cells, z: Array, steps: Array) -> Array:
    """log p(z + step) − log p(z) for a column of z, from a polynomial through values much further apart."""
    level = log_density(z)
    ratios = log_density(z + steps) - level
    if not (deep := level[:, 0] < _DEEP).any():
        return ratios
    z, steps, level = z[deep], steps[deep], level[deep]
    cell = np.maximum(np.searchsorted(cells.low, z, side="right") - 1, 0)
    spacing = (cells.high - cells.low)[cell] / _STEPS_A_CELL
    centre = np.clip(z, cells.low[cell] + 4 * spacing, cells.high[cell] - 4 * spacing)
    powers = _TO_POWERS @ (log_density(centre + spacing * _STENCIL) - level).T
    start = (z - centre) / spacing
    end = start + steps / spacing
    # Horner's rule, twice over, gives the slope of the chord without a subtraction.
    value, chord = np.zeros(z.shape), np.zeros(steps.shape)
    for coefficient in powers[:-1, :, None]:
        value = value * start + coefficient
        chord = chord * end + value
    fits = (np.abs(end) < 5) & (np.abs(powers[0, :, None]) < 1e-13 * np.abs(level))
    ratios[deep] = np.where(fits, chord * steps / spacing, ratios[deep])
    return ratios


def by_laplace(
    log_density: LogDensity, log_ratio: LogRatio, cells: Cells, x: Array, noise: float, rough: Moments
) -> Moments:
    """Laplace's method at x = z + noise·n. The `rough` posterior stays where it leans on a wall or a kink."""
    mode = rough.mean[0]
    width = (cells.high - cells.low)[np.maximum(np.searchsorted(cells.low, mode) - 1, 0)]
    steps = width[:, None] * np.array([-1e-9, 1e-9, -1e-5, 1e-5])
    with np.errstate(all="ignore"):
        for _ in range(3):
            left, right, far_left, far_right = log_ratio(mode[:, None], steps).T
            precision = noise**-2 - (far_left + far_right) / steps[:, 3] ** 2
            move = ((right - left) / (2 * steps[:, 1]) + (x - mode) / noise**2) / precision
            mode = mode + move
        penalty = np.log(precision / (2 * np.pi)) / 2 - log_density(mode)
        around = mode + 10 / np.sqrt(precision) * np.array([[-1], [1]])
    cell = np.searchsorted(cells.low, around) - 1
    settled = ((cell >= 0) & (around < cells.high[cell])).all(axis=0) & (np.abs(move) < 1e-10 * width)
    found = Moments.scalar(penalty, mode, 1 / precision)
    return Moments(*(np.where(settled, new, old) for new, old in zip(found, rough, strict=True)))
