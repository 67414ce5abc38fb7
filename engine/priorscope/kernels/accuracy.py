"""How far rounding can move what a kernel gives."""

import numpy as np

from priorscope.arrays import Array, floats
from priorscope.kernels.moments import Moments
from priorscope.rounding import EPSILON, MATRIX_PRODUCT

QUADRATURE = 1e-9  # of the noise's variance: the accuracy to which every quadrature is tested


def variance_rounding(penalty: Array) -> Array:
    """A bound on the error of a 1-D kernel's variance: that of quadrature, and that of its log weights."""
    return QUADRATURE + 4e-14 * np.abs(penalty)


def covariance_rounding(u: Array, gain: Array, moments: Moments) -> Array:
    """A bound on the error of a small excess: that of quadrature, and what cancels."""
    return QUADRATURE + cancellation(u, gain, moments) + MATRIX_PRODUCT * uncancelled(gain, moments.cov)


def uncancelled(gain: Array, cov: Array) -> Array:
    """The size of the terms of the seen variance. It is vast where a broad direction is hardly seen."""
    return floats(np.einsum("ij,ijn->n", np.abs(gain).T @ np.abs(gain), np.abs(cov)))


def cancellation(u: Array, gain: Array, moments: Moments) -> Array:
    """In units of the noise's variance, however small the posterior's is.

    Log weights are as large as the penalty and the misfit, and lose their last digits, as u does.
    """
    logs = np.abs(moments.penalty) + np.square(u - gain @ moments.mean).sum(axis=0)
    return floats(EPSILON * (200 * logs + 4 * np.abs(u).sum(axis=0)))
