"""What a rule is given at observations of a 2-D problem."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array, floats
from priorscope.priors.base import Prior
from priorscope.space.problem import outline_of


class PlaneCase(NamedTuple):
    """The whitened observation u = gain·z + n, and the MMSE estimate there. Many come as rows."""

    prior: Prior
    gain: Array
    u: Array
    psi: Array


class Spread(NamedTuple):
    """A prior's mean, and the mean variance of its coordinates. Rules match their weights to it."""

    mean: Array
    variance: float

    @staticmethod
    @lru_cache(maxsize=8)
    def of(prior: Prior) -> "Spread":
        """Those of the posterior under a noise 1e4 times as wide, which exist for any tails."""
        marks = outline_of(prior).landmarks
        centre, gain = marks.mean(axis=0), np.eye(2) * 1e-4 / (np.ptp(marks, axis=0).max() or 1.0)
        _, mean, cov = prior.shifted(-centre).source().observed(gain)(np.zeros((2, 1)))
        return Spread(centre + mean[:, 0], max(float(np.trace(cov[..., 0])) / 2, 1e-200))


def least_squares_risk(gain: Array) -> float | None:
    """If the gain sees both coordinates, the error is the noise alone."""
    return float(np.square(np.linalg.inv(gain)).sum()) if len(gain) == 2 else None


def least_squares(gain: Array, u: Array) -> Array:
    """Of least norm, if there are many."""
    return floats(u @ np.linalg.pinv(gain).T)
