"""The horseshoe: a pole at the centre, and Cauchy tails."""

import numpy as np
from scipy.special import exp1

from priorscope.arrays import Array
from priorscope.priors.scaled import ScaledDensity
from priorscope.priors.tails import power_law

_FRACTION_FROM = 4.0  # the fraction converges slowly below this
_FRACTION_DEPTH = 24  # its error at x is about exp(−4√(depth·x)), which is rounding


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
    """exp(x)·E₁(x). For large x the factors overflow, and a continued fraction takes over."""
    result = np.empty_like(x)
    near = x < _FRACTION_FROM
    result[near] = np.exp(x[near]) * exp1(x[near])
    far = x[~near]
    rest = np.zeros_like(far)
    for depth in range(_FRACTION_DEPTH, 0, -1):
        rest = depth**2 / (far + (2 * depth + 1) - rest)
    result[~near] = 1 / (far + 1 - rest)
    return result
