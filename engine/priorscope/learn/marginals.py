"""The posterior of each unknown in u = Gz + n, for white noise and a 1-D prior on each.

A prior of Gaussians and atoms multiplies out to one mixture, whose posterior is summed exactly here.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, softmax

from priorscope.arrays import Array, floats
from priorscope.kernels.closed_form.gaussians import GaussianSet

MOST_GAUSSIANS = 4096
TAILS = np.array([0.025, 0.975])
_BISECTIONS = 36  # leave 1e-11 of the bracket


class Marginals(NamedTuple):
    mean: Array
    std: Array
    interval: Array
    """Two rows: the ends of the central 95%."""
    zero_chance: Array


def multiplies_out(prior: GaussianSet, count: int) -> bool:
    return bool(count * np.log2(len(prior.means)) <= np.log2(MOST_GAUSSIANS) + 1e-9)


def exact_marginals(prior: GaussianSet, gain: Array, u: Array) -> Marginals:
    kinds, count = len(prior.means), gain.shape[1]
    choices = np.arange(kinds**count)[:, None] // kinds ** np.arange(count) % kinds
    centres, widths = prior.means[choices, 0], np.abs(prior.factors[choices, 0, 0])
    # With z = centre + width·v, each choice is ridge on v, which QR solves without squaring the gain.
    stacked = np.zeros((len(choices), len(u) + count, count + 1))
    stacked[:, : len(u), :-1], stacked[:, : len(u), -1] = gain * widths[:, None], u - centres @ gain.T
    stacked[:, len(u) :, :-1] = np.eye(count)
    triangle = floats(floats(np.linalg.qr(stacked, mode="r")))
    roots = widths[:, :, None] * np.linalg.inv(triangle[:, :count, :count])
    means = centres + (roots @ triangle[:, :count, -1:])[..., 0]
    stds = np.linalg.norm(roots, axis=2)
    diagonal = np.abs(np.diagonal(triangle, axis1=1, axis2=2))
    log_evidence = -np.log(diagonal[:, :-1]).sum(axis=1) - diagonal[:, -1] ** 2 / 2
    weights = softmax(prior.log_weights[choices].sum(axis=1) + log_evidence)

    mean, matters = weights @ means, weights > 1e-12
    return Marginals(
        mean,
        np.sqrt(weights @ (stds**2 + (means - mean) ** 2)),
        _quantiles(weights[matters], means[matters], stds[matters]),
        weights @ ((widths == 0) & (centres == 0)),
    )


def _quantiles(weights: Array, means: Array, stds: Array) -> Array:
    """By bisection. A quantile that falls on an atom is that atom."""
    low, high = (np.tile(each, (2, 1)) for each in ((means - 4 * stds).min(0), (means + 4 * stds).max(0)))
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        is_short = weights @ ndtr((middle[:, None] - means) / np.maximum(stds, 1e-200)) < TAILS[:, None]
        low, high = np.where(is_short, middle, low), np.where(is_short, high, middle)
    on_atom = (stds == 0) & (low[:, None] <= means) & (means <= high[:, None])
    return np.where(on_atom.any(axis=1), np.where(on_atom, means, -np.inf).max(axis=1), high)
