"""Signed terms of p_Y and its first two derivatives, and their sum in logs. `by_parts` says why."""

from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array, Indices, floats
from priorscope.kernels.accuracy import variance_rounding
from priorscope.kernels.moments import Kernel
from priorscope.rounding import LONG_SUM

_LOG_TINY = -600.0  # clear of the denormal numbers


class Terms(NamedTuple):
    """Rows of terms, with a column for each observation. With w = exp(level − residual²/2), a term adds

    to p_Y          w·mass
    to (D − s)p_Y   w·(mass·(slope − s) + jump)
    to (D − s)²p_Y  w·(mass·(slope − s)² − 2s·jump + bend)

    The residual is u − place. Both are kept, as either can be far smaller than u.
    """

    level: Array
    place: Array
    residual: Array
    mass: Array | float = 0.0
    slope: Array | float = 0.0
    jump: Array | float = 0.0
    bend: Array | float = 0.0
    slope_error: Array | float = 0.0
    bend_error: Array | float = 0.0

    @property
    def table(self) -> Array:
        """The fields in full, on a first axis."""
        table = np.empty((len(self), *np.broadcast(*self).shape))
        for index, field in enumerate(self):
            table[index] = field
        return table


def from_kernel(kernel: Kernel, gain: float, u: Array) -> Terms:
    penalty, mean, cov = kernel(u[None])
    place, error = gain * mean, variance_rounding(penalty)
    bend, slope_error = gain**2 * cov[0] - 1, error + LONG_SUM * np.abs(u)
    return Terms(-penalty[None], place, u - place, 1.0, place - u, 0.0, bend, slope_error, error)


def summed(table: Array) -> Array:
    """The rows of `Readings` but the first, from those of `Terms`."""
    level, place, residual, mass, slope, jump, bend, slope_error, bend_error = table
    columns = np.arange(level.shape[1])

    def against(lead: Indices) -> Array:
        """log w less that of the given rows. Only differences keep the digits that tell far terms apart."""
        own = residual[lead, columns]
        apart = np.where(np.abs(residual) > np.abs(place), place[lead, columns] - place, residual - own)
        return floats(level - np.maximum(level[lead, columns], -1e300) - apart * (residual + own) / 2)

    def weighed(sizes: Array, lead: Indices) -> tuple[Array, Array, Indices]:
        """w·size over that of the leading term, a bound on that, and the leading term's row."""
        with np.errstate(divide="ignore"):
            log_sizes = np.log(sizes)
        for _ in range(4):
            logs, guess = against(lead) + log_sizes, lead
            if np.array_equal(lead := np.argmax(logs, axis=0), guess):
                break
        logs -= np.maximum(logs[lead, columns], -1e300)
        rounding = 1e-15 * np.minimum(np.abs(level) + np.abs(level[lead, columns]), 1e300)
        rounding[lead, columns] = 0
        return np.exp(logs), np.exp(np.minimum(logs + rounding, 50)), lead

    likeliest = np.argmax(np.where(mass > 0, level - residual**2 / 2, -np.inf), axis=0)
    shares, _, lead = weighed(np.abs(mass), likeliest)
    log_shares = against(lead) - np.log((np.sign(mass) * shares).sum(axis=0) * mass[lead, columns])
    s = slope[lead, columns]
    gap = slope - s
    gap_error = np.abs(mass) * (gap != 0) * LONG_SUM * (np.abs(gap) + np.abs(s)) + slope_error

    def total(values: Array, errors: Array) -> tuple[Array, Array, Array]:
        """The log of a scale, and in that scale the sum over p_Y and its error."""
        sizes = np.abs(values) + errors
        weights, most, top = weighed(sizes, np.argmax(np.where(sizes > 0, log_shares, -np.inf), axis=0))
        signed = weights * (values / np.where(sizes > 0, sizes, 1))
        scale = np.maximum(log_shares[top, columns], -1e300) + np.log(np.maximum(sizes[top, columns], 1e-300))
        return scale, signed.sum(axis=0), (most - np.abs(signed)).sum(axis=0)

    log_drift, drift, drift_error = total(mass * gap + jump, gap_error + LONG_SUM * np.abs(jump))
    log_bend, bent, bent_error = total(
        mass * gap**2 - 2 * s * jump + bend,
        2 * np.abs(mass * gap) * gap_error + LONG_SUM * (np.abs(bend) + np.abs(s * jump)) + bend_error,
    )
    scale = np.maximum(log_bend, 2 * log_drift)
    first, second = np.exp(log_bend - scale), np.exp(2 * log_drift - scale)
    excess = first * bent - second * drift**2
    error = first * bent_error + second * (2 * np.abs(drift) + drift_error) * drift_error
    clear = np.abs(excess) > error
    drift_size = np.exp(np.minimum(log_drift, 100))
    score = s + drift_size * drift
    return np.array(
        [
            score,
            LONG_SUM * np.abs(score) + drift_size * drift_error,
            np.where(clear, excess * np.exp(np.clip(scale, _LOG_TINY, -_LOG_TINY)), 0),
            -scale - np.log(np.maximum(np.where(clear, np.abs(excess), error), 1e-300)),
        ]
    )
