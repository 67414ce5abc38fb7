"""Makes a slow 1-D posterior fast, with no loss of accuracy, by adding the noise in two halves.

Let W be Z plus half the noise variance. The posterior at u is the average, over W, of the posterior
given W. For any prior that integrand is a mixture of Gaussians of width ½, which a lattice of step
0.4 sums to 1e-13 relative, also in tails and gaps. So a few slow evaluations serve all u.

This is the trapezoid rule. It is chosen when the bulk fits on a short lattice. An observation whose average
runs off the lattice goes to the slow kernel. Any stronger noise widens those Gaussians, so the same lattice
serves it too.
"""

from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array, Interval, floats
from priorscope.kernels.moments import Kernel, Moments, Source, either, exponentiate, in_chunks

_STEP = 0.4  # the rule's error is 2·exp(−2π²(½/step)²)
_MARGIN = 14.0  # in noise widths, either side of the bulk
_MOST_NODES = 800  # for speed alone: each costs a slow evaluation
_CHUNK_ELEMENTS = 48_000  # tables of this many numbers stay in cache
_LOG_LOST_SHARE = np.log(1e-15)  # what the lattice's ends may hold of a posterior
_OUTWARD = np.array([[-1], [1]])


class SplitNoiseTrapezoid(NamedTuple):
    """`slow`, whose density only falls outside `bulk`. If that is too wide for a lattice, `otherwise`."""

    slow: Source
    bulk: Interval
    otherwise: Source

    def observed(self, gain: Array) -> Kernel:
        low, high = self.bulk[0] * gain.item(), self.bulk[1] * gain.item()
        count = (1.5 * (high - low) + 2 * _MARGIN) / _STEP
        if count > _MOST_NODES:
            return self.otherwise.observed(gain)
        return _Trapezoid(_Lattice.of(self.slow, gain, (low + high) / 2, int(count)), gain)


def reobserved(source: Source, gain: Array, earlier: Kernel | None) -> Kernel:
    """`source.observed(gain)`, on the lattice of an earlier kernel of that source if the noise is not weaker.

    It pays for a bounded prior. A tail would soon run off a lattice that was laid for a weaker noise.
    """
    if isinstance(earlier, _Trapezoid) and gain.item() <= earlier.lattice.gain:
        return _Trapezoid(earlier.lattice, gain)
    return source.observed(gain)


class _Lattice(NamedTuple):
    """The law of W at centre + nodes, and the mean and variance of Z given each."""

    slow: Source
    gain: float
    centre: float
    nodes: Array
    log_weights: Array
    means: Array
    variances: Array

    @classmethod
    def of(cls, slow: Source, gain: Array, centre: float, count: int) -> "_Lattice":
        nodes = floats(_STEP * (np.arange(count) - count // 2))
        penalty, mean, cov = slow.observed(np.sqrt(2) * gain)(np.sqrt(2) * (centre + nodes)[None])
        log_evidence = -penalty - (centre + nodes - gain.item() * mean[0]) ** 2
        log_weights = log_evidence + np.log(_STEP * np.sqrt(2 / np.pi))
        return cls(slow, gain.item(), centre, nodes, log_weights, mean[0], cov[0, 0])


class _Trapezoid:
    def __init__(self, lattice: _Lattice, gain: Array) -> None:
        self.lattice, self._exact, self._gain = lattice, lattice.slow.observed(gain), gain.item()
        ratio, count = self._gain / lattice.gain, len(lattice.nodes)
        self._centre, nodes = ratio * lattice.centre, ratio * lattice.nodes
        # Given W, the likelihood of u is a Gaussian of variance 1 − ratio²/2.
        self._bend = bend = 1 / (2 - ratio**2)
        log_weights = lattice.log_weights + np.log(bend) / 2
        self._terms = np.column_stack([log_weights - bend * nodes**2, 2 * bend * nodes])
        self._origin = lattice.means[count // 2]
        offsets = lattice.means - self._origin
        self._moments = np.array([np.ones(count), offsets, offsets**2 + lattice.variances])
        self._ends, self._log_end_weights = nodes[[0, -1], None], log_weights[[0, -1], None]
        self._reach = 2 * lattice.nodes[-1]
        self._fast = in_chunks(self._average, _CHUNK_ELEMENTS // count)

    def __call__(self, u: Array) -> Moments:
        near = np.abs(u[0] - self._centre) <= self._reach
        moments = either(near, self._fast, _unknown, u)
        if (beyond := np.isnan(moments.penalty)).any():
            moments.overwrite(beyond, self._exact(u[:, beyond]))
        return moments

    def _average(self, u: Array) -> Moments:
        """The penalty is NaN where the average runs off the lattice, or the variance drowns in rounding."""
        offset = u[0] - self._centre
        weights = self._terms @ np.array([np.ones_like(offset), offset])
        top = exponentiate(weights)
        total, first, second = self._moments @ weights
        first /= total
        mean = self._origin + first
        log_total = top + np.log(total) - self._bend * offset**2
        penalty = -log_total - (u[0] - self._gain * mean) ** 2 / 2
        variance = second / total - first**2
        # Past its ends the lattice's weights would only fall, though a faint tail can take over there.
        inside = np.maximum(_OUTWARD * (self._ends - offset), 0)
        log_lost = (self._log_end_weights - self._bend * inside**2).max(axis=0) - log_total
        penalty[(log_lost > _LOG_LOST_SHARE) | (variance < 1e-7 * first**2)] = np.nan
        return Moments.scalar(penalty, mean, variance)


def _unknown(u: Array) -> Moments:
    return Moments.scalar(*np.full((3, u.shape[1]), np.nan))
