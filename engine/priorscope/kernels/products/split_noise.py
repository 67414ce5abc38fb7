"""A coupled product as a sum over a lattice, by adding the noise in two parts. Many observations share it.

W is Z plus a part of the noise that is independent between the coordinates. So W's density is a product,
and the factors' 1-D kernels give it, with the moments of Z given W, along each axis. The posterior at u is
their average under the likelihood of the remaining noise.

That noise has at least half the variance in every direction. For any prior the integrand over W is then a
mixture of Gaussians, none narrower than 1/√2 of the first part's width. The trapezoid rule with a step of h
such widths is off by 2·exp(−2π²/h²) of each, wherever it lies. All other error comes from the nodes that
a sum leaves out, and each sum bounds that.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from priorscope.arrays import Array
from priorscope.kernels.moments import Kernel, Moments
from priorscope.kernels.node_grid import Nodes
from priorscope.kernels.products.diagonal_sum import DiagonalSum
from priorscope.kernels.products.factor import Factor
from priorscope.kernels.products.fallback import falling_back, once_worth_it, remembering
from priorscope.kernels.products.windowed_sum import WindowedSum

_STEP = 0.88 / np.sqrt(2)  # h = 0.88, for an error of 2e-11
_LOG_LOST_SHARE = np.log(1e-11)
# In the likelihood's widths. The second window is for a dip of the prior, up to exp(−100) deep.
_REACH, _REACH_ACROSS_GAPS = 10.0, 16.0
# The rest only trade time, and were measured against the integral, at 50 to 100 µs an observation.
_NODES_AN_OBSERVATION = 150  # take as long to lay as one integral
_WIDEST_WINDOW = 400
_WIDER_COUNTS = (30_000, 2500)  # of nodes, for observations far from the prior
_MOST_CONVOLVED = 8000**2


def by_lattices(factors: tuple[Factor, Factor], gain: Array, exact: Kernel) -> Kernel:
    """The cheapest lattice first, then larger ones, then `exact`."""
    correlation, gains = _split(gain)
    bulk = np.array([np.ptp(each.landmarks) for each in factors]) * gains / _STEP
    if len(gain) == 1:
        # Along the direction that is not seen, the posterior reaches far into the prior's tails.
        counts, exact = 5 * bulk + 150, remembering(exact)
        if counts.prod() > _MOST_CONVOLVED:
            return exact
        return falling_back(Lattice(factors, gain, counts, DiagonalSum), exact)

    nodes_a_width = np.sqrt(2 / max(1 - correlation, 1e-16) - 1) / _STEP
    near = 2.3 * bulk + 50 + 2 * _REACH * nodes_a_width
    sizes = [(np.full(2, count), _REACH) for count in _WIDER_COUNTS if count > 2 * near.max()]
    if not all(each.is_log_concave for each in factors):
        sizes.append((near + 2 * _REACH_ACROSS_GAPS * nodes_a_width, _REACH_ACROSS_GAPS))
    kernel, is_log_concave = exact, [each.is_log_concave for each in factors]
    for counts, reach in [*sizes, (near, _REACH)]:
        if 2 * reach * nodes_a_width <= _WIDEST_WINDOW and counts.max() <= max(_WIDER_COUNTS):
            method = partial(WindowedSum, reach=reach, is_log_concave=is_log_concave)
            build = partial(Lattice, factors, gain, counts, method)
            kernel = once_worth_it(build, counts.max() // _NODES_AN_OBSERVATION, kernel)
    return kernel


class Lattice:
    """A kernel whose penalty is NaN where its sum may have missed too much."""

    def __init__(
        self,
        factors: tuple[Factor, Factor],
        gain: Array,
        counts: Array,
        method: Callable[[tuple[Array, ...], tuple[Nodes, ...], Array], DiagonalSum | WindowedSum],
    ) -> None:
        self._gain, gains = gain, _split(gain)[1]
        self._centre = np.array([[each.landmarks[[0, -1]].mean()] for each in factors])
        logs, nodes = zip(*map(_axis, factors, gains, counts.astype(int), self._centre[:, 0]), strict=True)
        taken = (gain / gains) @ (gain / gains).T
        rest = np.eye(len(gain)) - taken  # the covariance of the remaining noise
        self._to_theta, self._extra_precision = np.linalg.solve(rest, gain).T, np.linalg.solve(rest, taken)
        self._least_penalty = np.linalg.slogdet(rest)[1] / 2
        self._sum = method(logs, nodes, self._to_theta @ gain)
        # Further out, the penalty would be the difference of two huge numbers.
        self._farthest = 3 * max(counts)

    def __call__(self, u: Array) -> Moments:
        moments, log_lost = self.truncated(u)
        moments.penalty[~(log_lost <= _LOG_LOST_SHARE)] = np.nan
        return moments

    def truncated(self, u: Array) -> tuple[Moments, Array]:
        """What the sum finds, and the log of the most evidence that it missed, as a share of that."""
        centred = u - self._gain @ self._centre
        beyond = np.abs(centred).max(axis=0) > self._farthest
        centred[:, beyond] = 0
        origin, tilted, log_lost = self._sum.at(self._to_theta @ centred)
        centred -= self._gain @ origin
        penalty, mean, cov = tilted.moments(centred, self._gain)
        penalty += self._least_penalty + (centred * (self._extra_precision @ centred)).sum(axis=0) / 2
        return Moments(penalty, mean + (self._centre + origin), cov), np.where(beyond, np.inf, log_lost)


def _split(gain: Array) -> tuple[float, Array]:
    """How strongly the gain couples the factors, and the gains that leave half the noise at least."""
    scales = np.linalg.norm(gain, axis=0)
    correlation = abs(gain[:, 0] @ gain[:, 1]) / scales.prod()
    return correlation, np.sqrt(2 * (1 + correlation)) * scales


def _axis(factor: Factor, gain: float, count: int, centre: float) -> tuple[Array, Nodes]:
    """The log weights and the nodes of one coordinate of W."""
    at = _STEP / gain * (np.arange(count) - (count - 1) / 2)
    penalty, mean, cov = factor.source.observed(np.array([[gain]]))(gain * (centre + at)[None])
    offset = mean[0] - centre
    logs = np.log(_STEP / np.sqrt(2 * np.pi)) - penalty - (gain * (at - offset)) ** 2 / 2
    return logs, Nodes(at, offset, cov[0, 0])
