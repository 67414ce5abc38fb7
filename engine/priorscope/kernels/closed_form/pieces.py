"""1-D densities whose log is piecewise quadratic. Their posteriors are truncated normals.

Chosen for the Laplace, exponential and uniform priors, and for cuts of them and of a Gaussian. A piece
times the likelihood is a Gaussian on an interval, so the only error is rounding.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array
from priorscope.kernels.closed_form.truncated_normal import truncated_normal
from priorscope.kernels.moments import Kernel, Moments, blend, in_chunks

_CHUNK_ELEMENTS = 16_000  # tables of this many numbers stay in cache


class Pieces(NamedTuple):
    """On each [low, high], log p(z) = level + slope·(z − centre) − ½·curvature·(z − centre)²."""

    low: Array
    high: Array
    centre: Array
    level: Array
    slope: Array
    curvature: Array

    @classmethod
    def of(cls, *rows: tuple[float, float, float, float, float, float]) -> "Pieces":
        return cls(*np.array(rows, float).T)

    @classmethod
    def join(cls, weighted: Sequence[tuple[float, "Pieces"]]) -> "Pieces":
        return cls(*np.concatenate([each.times(log_weight) for log_weight, each in weighted], axis=1))

    def times(self, log_factor: float) -> "Pieces":
        return self._replace(level=self.level + log_factor)

    def within(self, intervals: Array) -> "Pieces":
        """What lies inside the given (low, high) rows."""
        low = np.maximum(self.low[:, None], intervals[:, 0])
        high = np.minimum(self.high[:, None], intervals[:, 1])
        piece, interval = np.nonzero(low < high)
        return Pieces(low[piece, interval], high[piece, interval], *(field[piece] for field in self[2:]))

    def posteriors(self, x: Array, noise: float) -> tuple[Array, Array, Array, Array]:
        """Each piece's own posterior at x = z + noise·n, with one row for each piece.

        That is its mode, its mean less the mode, its variance, and the log of its evidence less the
        log likelihood at the mode.
        """
        low, high, centre, level, slope, curvature = (field[:, None] for field in self)
        variance = 1 / (curvature + noise**-2)
        std = np.sqrt(variance)
        peak = centre + variance * (slope + (x - centre) / noise**2)
        mode = np.clip(peak, low, high)
        below, above = low - peak, peak - high
        log_mass, inward, shrink = truncated_normal(np.maximum(below, above) / std, (high - low) / std)
        step = mode - centre
        log_mass += level + step * (slope - curvature * step / 2) + np.log(std)
        return mode, np.where(below >= above, std, -std) * inward, variance * shrink, log_mass

    def observed(self, gain: Array) -> Kernel:
        noise = 1 / gain.item()

        def kernel(u: Array) -> Moments:
            x = u * noise
            modes, shifts, variances, log_masses = self.posteriors(x, noise)
            penalties, means = shifts * (x - modes - shifts / 2) / noise**2 - log_masses, modes + shifts
            if len(means) == 1:
                return Moments.scalar(penalties[0], means[0], variances[0])
            return blend(u, gain, penalties, means[:, None], variances[:, None, None])

        return in_chunks(kernel, _CHUNK_ELEMENTS // len(self.low))
