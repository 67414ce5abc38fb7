"""The 1-D problem in units of the noise: u = x + n."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array, Interval, merged_columns
from priorscope.kernels.accuracy import variance_rounding
from priorscope.kernels.moments import Kernel
from priorscope.numeric.horizon import Horizon
from priorscope.priors.profile import Profile
from priorscope.progress import checkpoint
from priorscope.rounding import LAST_PLACES

_LADDER_GROWTH = 1.7  # under 2, the most that `convexity` lets a distance grow between samples


@dataclass(frozen=True, eq=False)
class Samples:
    """Points on the graph of ψ."""

    table: Array

    @property
    def u(self) -> Array:
        return self.table[0, :]

    @property
    def mean(self) -> Array:
        return self.table[1, :]

    @property
    def variance(self) -> Array:
        """Also the slope of the mean."""
        return self.table[2, :]

    @property
    def penalty(self) -> Array:
        return self.table[3, :]

    @property
    def log_evidence(self) -> Array:
        """Less the noise's normaliser, like the penalty."""
        return -self.penalty - (self.u - self.mean) ** 2 / 2

    @property
    def rounding(self) -> Array:
        """Of the variance. Where parts are blended, the rounding of their means passes for a spread."""
        slip = LAST_PLACES * np.abs(self.mean)
        return variance_rounding(self.penalty) + slip * (1 + slip)

    def merged(self, other: "Samples") -> "Samples":
        """Both, in order of u, without repeats."""
        return Samples(merged_columns(self.table, other.table))


class Readings(NamedTuple):
    """The first two derivatives of log p_Y."""

    u: Array
    score: Array
    score_error: Array
    excess: Array
    """Exactly zero where rounding hides its sign. It never underflows."""
    depth: Array
    """−log |excess|, or of the bound that hides it. This goes on where the excess would underflow."""


class Projection(NamedTuple):
    """What the search for failures needs of a `Profile`, for a prior in more dimensions seen along one."""

    landmarks: Array
    span: float
    support: Interval
    heavy_tails: tuple[bool, bool]
    is_log_concave: bool
    horizons: tuple[Horizon, ...] = ()


@dataclass(frozen=True, eq=False)
class Denoiser:
    """x is `gain` times a draw from the prior that `profile` and `kernel` describe."""

    profile: Profile | Projection
    gain: float
    kernel: Kernel
    farthest: float = np.inf
    """How far from the prior the kernel's variance can be searched."""

    def at(self, u: Array) -> Samples:
        if not len(u):
            return Samples(np.empty((4, 0)))
        checkpoint()
        penalty, mean, cov = self.kernel(u[None])
        return Samples(np.array([u, self.gain * mean[0], self.gain**2 * cov[0, 0], penalty]))

    def seeds(self, reach: tuple[float, float]) -> Array:
        """Observations at the prior's landmarks, and ever sparser to the given distances either side."""
        marks = self.gain * self.profile.landmarks
        marks = marks[np.unique(np.round(2 * marks), return_index=True)[1]]
        middles = (marks[:-1] + marks[1:])[np.diff(marks) > 1] / 2
        left, right = (_LADDER_GROWTH ** np.arange(-1, np.log(far) / np.log(_LADDER_GROWTH)) for far in reach)
        return np.unique(np.concatenate([marks[0] - left, marks, middles, marks[-1] + right]))
