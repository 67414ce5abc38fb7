"""φ is a sum over the coordinates when its Hessian, C⁻¹ − Λ, is diagonal everywhere."""

import numpy as np

from priorscope.arrays import Array, floats
from priorscope.matrices import inverses

_TOLERANCE = 3e-8


def coupling(cov: Array, precision: Array) -> Array:
    """φ's largest mixed derivative, as a share of the objective's curvature along the two coordinates."""
    curvature = inverses(cov)
    scales = np.sqrt(np.einsum("iin->in", curvature))
    mixed = np.abs(curvature - precision[:, :, None]) / (scales[:, None] * scales)
    mixed[np.arange(len(cov)), np.arange(len(cov))] = 0
    return floats(mixed.max(axis=(0, 1)))


def is_uncoupled(cov: Array, precision: Array, extent: Array) -> bool:
    """Judged at the samples whose variances stand clear of rounding."""
    variances = np.einsum("iin->in", cov)
    clear = (variances > 1e-3 / (np.diag(precision)[:, None] + 100 / extent**2)).all(axis=0)
    return bool((coupling(cov[..., clear], precision) < _TOLERANCE).all())
