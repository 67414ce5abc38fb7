"""How far rounding can move what a kernel gives."""

import numpy as np

from priorscope.arrays import Array, floats
from priorscope.kernels.moments import Moments

EPSILON = float(np.finfo(float).eps)
_QUADRATURE = 1e-9


def covariance_rounding(u: Array, gain: Array, moments: Moments) -> Array:
    """A bound on the posterior covariance's relative error, and so on the error of a small excess.

    Log weights are as large as the penalty and the misfit, and lose their last digits.
    """
    misfit = np.square(u - gain @ moments.mean).sum(axis=0)
    return floats(_QUADRATURE + 200 * EPSILON * (np.abs(moments.penalty) + misfit))
