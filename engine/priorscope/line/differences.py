"""The slope and curvature of a log density that is known only by its values."""

from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array
from priorscope.priors.base import Density

# Steps double from 2⁻³⁴ to 2⁻³ of the distance over which the density may change.
_STEPS = 2.0 ** np.arange(-34, -2)[:, None]
# A second difference counts once it is this many times its own rounding.
_CLEAR = 200.0


class Derivatives(NamedTuple):
    slope: Array
    curvature: Array
    slope_error: Array
    curvature_error: Array
    """Infinite where the values show no curvature."""


def log_derivatives(density: Density, z: Array) -> Derivatives:
    """Central differences, at the smallest step at which the second one stands clear of rounding.

    Half that step must give the same, or else the step has only reached a kink.
    """
    marks = density.landmarks()
    steps = _STEPS * (np.ptp(marks) + np.abs(z - np.median(marks)))
    with np.errstate(invalid="ignore", over="ignore"):
        middle = density.log_pdf(z)
        below, above = (density.log_pdf((z + side * steps).ravel()).reshape(steps.shape) for side in (-1, 1))
        slopes, curvatures = (above - below) / (2 * steps), (above - 2 * middle + below) / steps**2
        errors = 4 * (density.log_density_error(z) + 2e-16 * np.abs(slopes) * (np.abs(z) + steps)) / steps**2
        clear = np.abs(curvatures[1:]) > _CLEAR * errors[1:]
        step, each = 1 + clear.argmax(axis=0), np.arange(len(z))
        slope, curvature, error = slopes[step, each], curvatures[step, each], errors[step, each]
        slope_error = error * steps[step, each] + 2 * np.abs(slope - slopes[step - 1, each])
        change = np.abs(curvature - curvatures[step - 1, each])
        holds = clear.any(axis=0) & (change < np.abs(curvature) / 10)
    found = np.array([slope, curvature, slope_error, error + change])
    return Derivatives(*np.where(holds, found, np.array([[0], [0], [np.inf], [np.inf]])))
