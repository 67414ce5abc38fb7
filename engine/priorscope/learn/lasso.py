"""The lasso's exact solution, for a design of any shape."""

import numpy as np

from priorscope.arrays import Array, floats


def lasso(gain: Array, u: Array, weight: float) -> Array:
    """argmin ½‖u − Gz‖² + weight·‖z‖₁.

    Its residual is the point nearest to u with |Gᵀr| ≤ weight. That is least distance programming, which
    one non-negative least squares solves (Lawson and Hanson), and z is its multipliers.
    """
    from scipy.optimize import nnls

    size = float(np.linalg.norm(u)) or 1.0
    sides = np.hstack([gain, -gain])
    bounds = (u @ sides - weight) / size
    system = np.vstack([-sides, bounds])
    lengths = np.linalg.norm(system, axis=0)
    found = nnls(system / lengths, np.eye(len(system))[-1], maxiter=50 * len(bounds))[0] / lengths
    positive, negative = found.reshape(2, -1)
    return floats(size * (positive - negative) / (1 - bounds @ found))
