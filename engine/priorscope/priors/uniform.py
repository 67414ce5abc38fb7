"""The uniform prior on an interval."""

import dataclasses

import numpy as np

from priorscope.arrays import Array, Interval
from priorscope.errors import InputError
from priorscope.kernels.closed_form.pieces import Pieces
from priorscope.priors.base import Density
from priorscope.priors.parameters import location
from priorscope.priors.piecewise_linear import PiecewiseLinear
from priorscope.priors.tails import LIGHT


class Uniform(Density):
    """p(z) = 1/(high − low), for z from `low` to `high`. Outside that interval φ is infinite.

    >>> print(ps.Estimator(ps.Uniform(low=0, high=1), noise_std=1).phi(2))
    inf
    """

    kind = "uniform"
    title = "Uniform"
    tails = LIGHT, LIGHT
    is_log_concave = True

    low: float = location("Low end", dataclasses.MISSING)
    high: float = location("High end", dataclasses.MISSING)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.low >= self.high:
            raise InputError(f"low ({self.low:g}) must be less than high ({self.high:g})")

    @property
    def support(self) -> Interval:
        return self.low, self.high

    @property
    def polyline(self) -> PiecewiseLinear:
        return PiecewiseLinear(np.array(self.support), np.ones(2))

    def log_pdf(self, z: Array) -> Array:
        return np.where((self.low <= z) & (z <= self.high), -np.log(self.high - self.low), -np.inf)

    def landmarks(self) -> Array:
        return np.linspace(self.low, self.high, 3)

    def piecewise(self) -> Pieces:
        return Pieces.of((self.low, self.high, self.low, -np.log(self.high - self.low), 0, 0))

    def mirrored(self) -> "Uniform":
        return self.replace(low=0 - self.high, high=0 - self.low)
