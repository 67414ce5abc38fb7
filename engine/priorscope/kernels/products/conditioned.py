"""Two independent coordinates that the measurement couples, of which one is a mixture of Gaussians or atoms.

Write that coordinate, in one component, as mean + std·n. Its part of the measurement, other·std·n, is
then extra noise along `other`, its column of the gain. That leaves a 1-D problem for the first coordinate,
given which n is Gaussian, with variance `shrink` and a mean, `pull`, that is linear in it.
Nothing is truncated, so this is as exact as the 1-D kernel, at any noise and any distance.
"""

import numpy as np

from priorscope.arrays import Array
from priorscope.kernels.closed_form.gaussians import GaussianSet
from priorscope.kernels.moments import Kernel, Moments, blend, in_chunks
from priorscope.kernels.products.factor import Factor

_CHUNK_ELEMENTS = 30_000  # stays in cache


def conditioned(first: Factor, second: GaussianSet, gain: Array) -> Kernel:
    """The kernel of first × second."""
    stds = np.abs(second.factors.ravel())
    groups = [
        _OfOneWidth(first, second.log_weights[stds == std], second.means[stds == std], std, gain)
        for std in np.unique(stds)
    ]

    def kernel(u: Array) -> Moments:
        return blend(u, gain, *map(np.concatenate, zip(*(group(u) for group in groups), strict=True)))

    return in_chunks(kernel, _CHUNK_ELEMENTS // len(stds))


class _OfOneWidth:
    """Components of one width share a 1-D kernel. Their posteriors are stacked on a first axis."""

    def __init__(self, first: Factor, log_weights: Array, means: Array, std: float, gain: Array) -> None:
        self._own, self._other = own, other = gain.T
        self._means, self._std = means, std
        self._shrink = 1 / (1 + std**2 * (other @ other))
        # Written so that parallel columns, as under one measurement, cancel exactly.
        weighed = self._shrink * (own + std**2 * (np.outer(own, other) - np.outer(other, own)) @ other)
        reduced_gain = np.sqrt(own @ weighed)
        self._reduce = weighed / reduced_gain
        self._kernel = first.kernel(reduced_gain)
        self._least_penalties = -log_weights[:, None] - np.log(self._shrink) / 2

    def __call__(self, u: Array) -> tuple[Array, Array, Array]:
        rest = u - self._other[:, None] * self._means[:, None]
        found = self._kernel((self._reduce @ rest).reshape(1, -1))
        penalty, mean, variance = (each.reshape(len(rest), -1) for each in found)
        pull = self._std * self._shrink * (self._other @ (rest - self._own[:, None] * mean[:, None]))
        direction = np.array([1, -(self._std**2) * self._shrink * (self._other @ self._own)])
        covs = np.outer(direction, direction)[:, :, None] * variance[:, None, None]
        covs[:, 1, 1] += self._std**2 * self._shrink
        means = np.stack([mean, self._means + self._std * pull], axis=1)
        return penalty + self._least_penalties + pull**2 / 2, means, covs
