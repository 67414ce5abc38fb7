"""What every rule on the line is tuned and scored with.

A rule f has error E C(Y) + E (f(Y) − ψ(Y))², which is one integral over y. The second term is its regret.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array
from priorscope.compare.integrals import DRAFT_TOLERANCE, Expectation
from priorscope.compare.thresholds import USUAL, Thresholds
from priorscope.line.denoiser import Samples
from priorscope.line.problem import LineProblem

_LIGHT_REACH = 60.0  # in spans of the prior plus the noise, over which even a Laplace tail falls by exp(−600)
_HEAVY_REACH = 1e13  # as far as floats resolve the noise
_LOG_NOTHING = -1000.0  # a density that underflows in any units


class Rule(NamedTuple):
    estimate: Callable[[Array], Array]
    """Of x = y/a."""
    penalty: Callable[[Array], Array]
    """Added to the misfit (y − az)²/2σ²."""
    risk: float
    weight: float | None = None
    """λ in ½λ(z − E Z)², λ|z| or λ·[z ≠ 0]."""


class LineCase:
    """Lengths are in units of the noise and measured from `origin`."""

    def __init__(self, problem: LineProblem, origin: float, tolerance: float) -> None:
        self.profile, self.denoiser, self.origin = problem.profile, problem.denoiser, origin
        self.gain = problem.denoiser.gain
        zero, edges = -self.gain * origin, self.denoiser.seeds((self._reach(-1), self._reach(1)))
        edges = np.append(edges, np.clip(zero + np.append(-USUAL, USUAL), edges.min(), edges.max()))
        self.expect = Expectation(self.denoiser, edges, _basic_integrands, tolerance)
        self.is_draft = tolerance >= DRAFT_TOLERANCE
        self.thresholds = Thresholds(self.expect, zero, self.is_draft)

    def _reach(self, side: int) -> float:
        """How far past the prior's bulk an observation can matter."""
        profile, size = self.profile, 1 + self.gain * self.profile.span
        if not profile.heavy_tails[side > 0]:
            return size * _LIGHT_REACH
        if profile.tail_order < np.inf:
            return size * _HEAVY_REACH
        # Lighter than any power, it runs out of floats much sooner, and is slow to integrate beyond.
        reaches = size * np.geomspace(_LIGHT_REACH, _HEAVY_REACH, 30)
        halfway = profile.landmarks[-1 if side > 0 else 0] + side * reaches / (2 * self.gain)
        return float(reaches[profile.log_density(halfway) < _LOG_NOTHING].min(initial=reaches[-1]))

    def risk(self, regret: float) -> float:
        """In the units of z. A regret is a mean of squares, and only rounding makes one negative."""
        return (self.expect.of(self.expect.samples.variance) + max(regret, 0)) / self.gain**2


def _basic_integrands(samples: Samples) -> Array:
    return np.array([np.ones_like(samples.u), samples.variance, (samples.u - samples.mean) ** 2])
