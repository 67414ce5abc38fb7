"""The horseshoe: a pole at the centre, and Cauchy tails."""

import numpy as np
from scipy.special import exp1

from priorscope.arrays import Array
from priorscope.kernels.moments import chunks
from priorscope.priors.scaled import ScaledDensity
from priorscope.priors.tails import power_law

# exp(x)·E₁(x) = ∫ exp(−t)/(x + t) dt. With t = exp(s − exp(−s)), the trapezoid rule in s is exact to
# rounding from x = 1 up, which is where SciPy's `exp1` turns slow.
_STEP = 0.25
_S = np.arange(-3.75, 3.8, _STEP)
_NODES = np.exp(_S - np.exp(-_S))
_WEIGHTS = _STEP * (1 + np.exp(-_S)) * _NODES * np.exp(-_NODES)
_CHUNK = 1024  # whose table stays in cache


class Horseshoe(ScaledDensity):
    """loc + scale·T, where T is N(0, λ²) with λ half-Cauchy: p(t) = exp(t²/2)·E₁(t²/2) / √(2π³).

    `loc` is 0 unless given, and `scale` is positive. After Carvalho, Polson and Scott (2010).
    Far out, ψ shrinks y by only 2σ²/y.

    >>> print(ps.Estimator(ps.Horseshoe(scale=1), noise_std=1).psi(100).round(2))
    99.98
    """

    kind = "horseshoe"
    title = "Horseshoe"
    tail = power_law(1)

    def standard_log_density(self, t: Array) -> Array:
        return np.log(_scaled_exp1(t * t / 2) / float(np.sqrt(2 * np.pi**3)))


def _scaled_exp1(x: Array) -> Array:
    """exp(x)·E₁(x), whose factors overflow for large x."""
    result = np.empty_like(x)
    near = x < 1
    result[near] = np.exp(x[near]) * exp1(x[near])
    far = x[~near]
    for chunk in chunks(len(far), _CHUNK):
        far[chunk] = _WEIGHTS @ (1 / (far[chunk] + _NODES[:, None]))
    result[~near] = far
    return result
