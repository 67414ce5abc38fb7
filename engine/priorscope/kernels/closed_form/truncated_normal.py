"""Moments of a truncated standard normal that keep their digits in any tail and at any width.

Mills' ratio by `erfcx` serves the bulk, Laplace's continued fraction the far tail, and one Gauss-Legendre
rule an interval so narrow that the difference of two tails would cancel.
"""

import numpy as np
from scipy.special import erfcx

from priorscope.arrays import Array
from priorscope.kernels.legendre import NODES, WEIGHTS

_FRACTION_FROM = 16.0  # where the plain variance, which loses t⁴ε, still has ten digits
_FRACTION_DEPTH = 10  # which reaches rounding from there on


def truncated_normal(start: Array, width: Array) -> tuple[Array, Array, Array]:
    """Log mass, mean and variance of exp(−t²/2) on [start, start + width], where start is the end nearer 0.

    Mass and mean are relative to the highest point, t = max(start, 0).
    """
    mass, mean, variance = _beyond(start)
    if np.isinf(width).all():
        return np.log(mass), mean, variance
    width = np.broadcast_to(width, start.shape)
    top = np.maximum(start, 0)
    to_end = width + np.minimum(start, 0)
    drop = to_end * (top + to_end / 2)
    narrow = width * (width + top) < 4
    cut = ~narrow & (drop < 50)
    if cut.any():
        # Take away the tail past the far end, as a mixture component of negative weight.
        tail_mass, tail_mean, tail_variance = _beyond(start[cut] + width[cut])
        share = np.exp(-drop[cut]) * tail_mass / mass[cut]
        odds = share / (1 - share)
        apart = to_end[cut] + tail_mean - mean[cut]
        mass[cut] *= 1 - share
        mean[cut] -= odds * apart
        variance[cut] += odds * (variance[cut] - tail_variance - apart**2 / (1 - share))
    if narrow.any():
        t = np.minimum(start[narrow], 0) + width[narrow] * NODES[:, None]
        weights = WEIGHTS[:, None] * np.exp(-t * (top[narrow] + t / 2))
        total = weights.sum(axis=0)
        mass[narrow] = total * width[narrow]
        mean[narrow] = centre = (weights * t).sum(axis=0) / total
        variance[narrow] = (weights * (t - centre) ** 2).sum(axis=0) / total
    return np.log(mass), mean, variance


def _beyond(start: Array) -> tuple[Array, Array, Array]:
    """Mass, mean and variance on [start, ∞), relative to the highest point."""
    mills = np.sqrt(np.pi / 2) * erfcx(np.abs(start) / np.sqrt(2))
    height = np.exp(-np.square(np.clip(start, -30, 0)) / 2)
    mass = np.where(start < 0, np.sqrt(2 * np.pi) - height * mills, mills)
    hazard = np.where(start < -30, 0, height / mass)
    mean = hazard - np.maximum(start, 0)
    variance = 1 - hazard * (hazard - np.maximum(start, -30))
    far = start > _FRACTION_FROM
    if far.any():
        # Both differences above cancel here. Laplace's continued fraction has none.
        t = start[far]
        rest = np.zeros_like(t)
        for depth in range(_FRACTION_DEPTH, 1, -1):
            rest = depth / (t + rest)
        mean[far] = overshoot = 1 / (t + rest)
        variance[far] = overshoot * (rest - overshoot)
    return mass, mean, variance
