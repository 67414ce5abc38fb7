"""Independent coordinates that the measurement leaves independent, so that each is a 1-D problem."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array
from priorscope.errors import InputError
from priorscope.kernels.moments import Kernel, Moments
from priorscope.kernels.products.factor import Factor

_UNCOUPLED = 1e-13  # the cosine between columns that rounding leaves of a right angle


def separate_gains(gain: Array) -> Array | None:
    """Each coordinate's own gain, if the measurement couples no two."""
    precision = gain.T @ gain
    gains: Array = np.sqrt(np.diag(precision))
    coupling = np.abs(precision - np.diag(np.diag(precision)))
    return gains if (coupling <= _UNCOUPLED * np.outer(gains, gains)).all() else None


class Uncoupled(NamedTuple):
    """`refusal` says why these factors have no other method."""

    factors: Sequence[Factor]
    refusal: str = ""

    def observed(self, gain: Array) -> Kernel:
        if (gains := separate_gains(gain)) is None:
            raise InputError(self.refusal)
        pairs = list(zip(self.factors, gains, strict=True))
        kernels = [
            each.source.observed(np.array([[g]])) if g else _unseen(*each.moments()) for each, g in pairs
        ]
        split, identity = gain.T / np.where(gains > 0, gains, 1)[:, None], np.eye(len(gains))[:, :, None]

        def kernel(u: Array) -> Moments:
            found = [each(own[None]) for each, own in zip(kernels, split @ u, strict=True)]
            penalties, means, variances = map(np.array, zip(*found, strict=True))
            return Moments(penalties.sum(axis=0), means[:, 0], identity * variances[:, 0])

        return kernel


def _unseen(mean: float, variance: float) -> Kernel:
    """The posterior is the prior."""
    if not np.isfinite(variance):
        raise InputError("A does not see a factor whose tails are so heavy that it has no variance")
    return lambda u: Moments.scalar(*np.outer([0, mean, variance], np.ones(u.shape[1])))
