"""How far rounding can move what a kernel gives."""

import numpy as np

from priorscope.arrays import Array, floats
from priorscope.kernels.moments import Moments

EPSILON = float(np.finfo(float).eps)
QUADRATURE = 1e-9


def covariance_rounding(u: Array, gain: Array, moments: Moments) -> Array:
    """A bound on the error of a small excess: that of quadrature, and what cancels."""
    return QUADRATURE + cancellation(u, gain, moments)


def cancellation(u: Array, gain: Array, moments: Moments) -> Array:
    """In units of the noise's variance, however small the posterior's is.

    Log weights are as large as the penalty and the misfit, and lose their last digits, as u does.
    """
    logs = np.abs(moments.penalty) + np.square(u - gain @ moments.mean).sum(axis=0)
    return floats(EPSILON * (200 * logs + 4 * np.abs(u).sum(axis=0)))
