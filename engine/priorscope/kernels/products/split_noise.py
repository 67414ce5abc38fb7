"""The lattice of `kernels.lattice`, for two independent coordinates that the measurement couples.

W is Z plus a part of the noise that is independent between the coordinates, so its density is a
product. The rest of the noise couples the nodes of W as it does the cells of a painting.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from priorscope.arrays import Array
from priorscope.kernels.moments import Kernel, Moments
from priorscope.kernels.node_grid import LOG_LOST_SHARE, LocalSum, Nodes
from priorscope.kernels.products.diagonal_sum import DiagonalSum
from priorscope.kernels.products.full_sum import FullSum
from priorscope.kernels.products.hubbard_stratonovich import Factor
from priorscope.kernels.products.windowed_sum import WINDOW_STDS, WindowedSum

_STEP = 0.88 / np.sqrt(2)
_MARGIN = 15.0
_HIGHEST_CORRELATION = 1 - 1e-6
_WIDER_COUNTS = (30_000, 2500)
# The exact integral costs about as much as this many nodes.
_NODES_AN_OBSERVATION = 150
# In nodes, along the whole lattice or along a window on it.
_WIDEST_SUM = 320
_MOST_CONVOLVED = 8000**2


def accelerated(factors: tuple[Factor, Factor], gain: Array, exact: Kernel) -> Kernel:
    """Weak noise needs many nodes, but then only a window of them matters to each observation."""
    precision = gain.T @ gain
    correlation = abs(precision[0, 1]) / np.sqrt(precision[0, 0] * precision[1, 1])
    gains = np.sqrt(2 * (1 + correlation) * np.diag(precision))
    bulk = np.array([np.ptp(each.landmarks) for each in factors]) * gains / _STEP
    counts = 1.3 * bulk + 2 * _MARGIN / np.sqrt(max(1 - correlation, 0.1)) / _STEP
    if len(gain) == 1:
        # Along the direction that is not seen, the posterior reaches far into the prior's tails.
        counts += 4 * bulk
        is_small = counts.prod() <= _MOST_CONVOLVED
        return _Lattice(factors, gain, gains, counts).summed(DiagonalSum, exact) if is_small else exact
    if correlation > _HIGHEST_CORRELATION:
        return exact
    window = 2 * WINDOW_STDS * np.sqrt(2 / (1 - correlation) - 1) / _STEP
    lattice, kernel = partial(_Lattice, factors, gain, gains), exact
    has_windows, is_small = window <= _WIDEST_SUM, counts.max() <= _WIDEST_SUM
    if not is_small:
        counts += bulk + window
    for count in _WIDER_COUNTS:
        if has_windows and count > 2 * counts.max():
            kernel = _once_worth_it(lattice, count, kernel)
    if is_small:
        near = lattice(counts)
        whole = near.summed(FullSum, kernel)
        return near.summed(WindowedSum, whole) if 1.6 * window < counts.min() else whole
    if has_windows and counts.max() <= max(_WIDER_COUNTS):
        return lattice(counts).summed(WindowedSum, kernel)
    return exact


def _once_worth_it(lattice: Callable[[Array], "_Lattice"], count: int, slower: Kernel) -> Kernel:
    """A wider lattice for distant observations, built when enough of them come at once."""
    built: list[Kernel] = []

    def kernel(u: Array) -> Moments:
        if not built and u.shape[1] * _NODES_AN_OBSERVATION > count:
            built.append(lattice(np.full(2, count)).summed(WindowedSum, slower))
        return built[0](u) if built else slower(u)

    return kernel


class _Lattice:
    """Its kernels hand on to a slower one the observations for which they cannot vouch."""

    def __init__(self, factors: tuple[Factor, Factor], gain: Array, gains: Array, counts: Array) -> None:
        self._gain = gain
        self._centre = np.array([[each.landmarks[[0, -1]].mean()] for each in factors])
        self._logs, self._nodes = zip(
            *map(_axis, factors, gains, counts.astype(int), self._centre[:, 0]), strict=True
        )
        taken = gain / gains
        rest = np.eye(len(gain)) - taken @ taken.T
        self._to_theta = np.linalg.solve(rest, gain).T
        self._excess = np.linalg.solve(rest, taken @ taken.T)
        self._least_penalty = np.linalg.slogdet(rest)[1] / 2
        self._reach = 3 * max(counts)

    def summed(self, method: type[FullSum | WindowedSum | DiagonalSum], slower: Kernel) -> Kernel:
        sums = method(self._logs, self._nodes, self._to_theta @ self._gain)
        return partial(self._posterior, sums.at, slower)

    def _posterior(self, local_sum: Callable[[Array], LocalSum], slower: Kernel, u: Array) -> Moments:
        centred = u - self._gain @ self._centre
        beyond = np.abs(centred).max(axis=0) > self._reach
        centred[:, beyond] = 0
        origin, tilted, log_lost = local_sum(self._to_theta @ centred)
        centred -= self._gain @ origin
        penalty, mean, cov = tilted.moments(centred, self._gain)
        penalty += self._least_penalty + (centred * (self._excess @ centred)).sum(axis=0) / 2
        moments = Moments(penalty, mean + (self._centre + origin), cov)
        beyond |= log_lost > LOG_LOST_SHARE
        if beyond.any():
            moments.overwrite(beyond, slower(u[:, beyond]))
        return moments


def _axis(factor: Factor, gain: float, count: int, centre: float) -> tuple[Array, Nodes]:
    """The log weights and the nodes of one coordinate of W."""
    at = _STEP / gain * (np.arange(count) - (count - 1) / 2)
    penalty, mean, cov = factor.source.observed(np.array([[gain]]))(gain * (centre + at)[None])
    offset = mean[0] - centre
    logs = np.log(_STEP / np.sqrt(2 * np.pi)) - penalty - (gain * (at - offset)) ** 2 / 2
    return logs, Nodes(at, offset, cov[0, 0])
