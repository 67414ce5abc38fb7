"""The uniform prior on an interval."""

import dataclasses

import numpy as np

from priorscope.arrays import Array, Interval
from priorscope.errors import InputError
from priorscope.kernels.pieces import Pieces
from priorscope.priors.base import Density
from priorscope.priors.parameters import location


class Uniform(Density):
    kind = "uniform"
    title = "Uniform"

    low: float = location("Low end", dataclasses.MISSING)
    high: float = location("High end", dataclasses.MISSING)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.low >= self.high:
            raise InputError(f"low ({self.low:g}) must be less than high ({self.high:g})")

    @property
    def is_log_concave(self) -> bool:
        return True

    @property
    def support(self) -> Interval:
        return self.low, self.high

    def log_density(self, z: Array) -> Array:
        return np.where((self.low <= z) & (z <= self.high), -np.log(self.high - self.low), -np.inf)

    def landmarks(self) -> Array:
        return np.linspace(self.low, self.high, 3)

    def divisible(self) -> Pieces:
        return Pieces.of((self.low, self.high, self.low, -np.log(self.high - self.low), 0, 0))

    def mirrored(self) -> "Uniform":
        return self.replace(low=0 - self.high, high=0 - self.low)
