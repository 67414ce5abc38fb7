"""Two independent coordinates, turned, under any gain."""

from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array
from priorscope.errors import InputError
from priorscope.kernels.coupling import Coupled, Factor
from priorscope.kernels.moments import Kernel, Moments, in_chunks
from priorscope.kernels.node_grid import NodeGrid, Nodes
from priorscope.matrices import sandwich

_UNCOUPLED = 1e-13
_STEP = 0.88
_MARGIN = 15.0
_MOST_NODES = 300
_RIM_SHARE = 1e-11


class Pair(NamedTuple):
    factors: tuple[Factor, Factor]
    turn: Array

    def observed(self, gain: Array) -> Kernel:
        inner = self._unturned(gain @ self.turn)
        if np.array_equal(self.turn, np.eye(2)):
            return inner

        def kernel(u: Array) -> Moments:
            penalty, mean, cov = inner(u)
            return Moments(penalty, self.turn @ mean, sandwich(self.turn, cov))

        return kernel

    def separate_gains(self, gain: Array) -> Array | None:
        """Each factor's own gain, if the measurement does not couple the two."""
        precision = (gain @ self.turn).T @ (gain @ self.turn)
        gains: Array = np.sqrt(np.diag(precision))
        return gains if abs(precision[0, 1]) <= _UNCOUPLED * gains.prod() else None

    def _unturned(self, gain: Array) -> Kernel:
        gains = np.linalg.norm(gain, axis=0)
        if len(gain) == 1:
            gain = np.where(gains > 1e-14 * gains.max(), gain, 0)
            gains = np.abs(gain[0])
            _require_moments(self.factors, gains)
        if abs(gain[:, 0] @ gain[:, 1]) <= _UNCOUPLED * gains.prod():
            return _independent(self.factors, gain, gains)
        exact = in_chunks(Coupled(self.factors, gain), 192)
        return _Accelerated.of(self.factors, gain, exact) or exact


def _require_moments(factors: tuple[Factor, Factor], gains: Array) -> None:
    """Along the direction that A does not see, only the prior's tails bound the posterior."""
    if gains.all():
        order, what = factors[0].tail_order + factors[1].tail_order + 1, "one direction"
    else:
        unseen = int(np.argmin(gains))
        order, what = factors[unseen].tail_order, f"the {('first', 'second')[unseen]} factor"
    if order <= 2:
        moment = "mean" if order <= 1 else "variance"
        raise InputError(
            f"A does not see {what}, whose tails are so heavy that the posterior {moment} does not exist"
        )


def _independent(factors: tuple[Factor, Factor], gain: Array, gains: Array) -> Kernel:
    # An unseen coordinate keeps its prior, which is its posterior under overwhelming noise.
    gains = np.array(
        [g or 1e-28 / (np.ptp(each.landmarks) or 1) for g, each in zip(gains, factors, strict=True)]
    )
    kernels = [each.source.observed(np.array([[g]])) for each, g in zip(factors, gains, strict=True)]
    split = gain.T / gains[:, None]

    def kernel(u: Array) -> Moments:
        first, second = (each(own[None]) for each, own in zip(kernels, split @ u, strict=True))
        zero = np.zeros_like(first.penalty)
        cov = np.array([[first.cov[0, 0], zero], [zero, second.cov[0, 0]]])
        return Moments(first.penalty + second.penalty, np.concatenate([first.mean, second.mean]), cov)

    return kernel


class _Accelerated:
    """The lattice of `kernels.lattice`, in two dimensions.

    W is Z plus a part of the noise that is independent between the factors, so its density is a
    product. The rest of the noise couples the nodes of W as it does the cells of a painting.
    """

    @classmethod
    def of(cls, factors: tuple[Factor, Factor], gain: Array, exact: Kernel) -> Kernel | None:
        precision = gain.T @ gain
        correlation = abs(precision[0, 1]) / np.sqrt(precision[0, 0] * precision[1, 1])
        gains = np.sqrt(2 * (1 + correlation) * np.diag(precision))
        spans = np.array([np.ptp(each.landmarks) for each in factors])
        margin = _MARGIN / np.sqrt(max(1 - correlation, 0.1))
        counts = (1.3 * spans * gains + 2 * margin) * np.sqrt(2) / _STEP
        return cls(factors, gain, gains, counts.astype(int), exact) if counts.max() <= _MOST_NODES else None

    def __init__(
        self, factors: tuple[Factor, Factor], gain: Array, gains: Array, counts: Array, exact: Kernel
    ) -> None:
        self._gain, self._exact = gain, exact
        self._centre = np.array([[each.landmarks[[0, -1]].mean()] for each in factors])
        logs, nodes = [], []
        for factor, own, count, centre in zip(factors, gains, counts, self._centre[:, 0], strict=True):
            at = _STEP / (np.sqrt(2) * own) * (np.arange(count) - (count - 1) / 2)
            penalty, mean, cov = factor.source.observed(np.array([[own]]))(own * (centre + at)[None])
            offset = mean[0] - centre
            logs.append(np.log(_STEP / (2 * np.sqrt(np.pi))) - penalty - (own * (at - offset)) ** 2 / 2)
            nodes.append(Nodes(at, offset, cov[0, 0]))
        taken = gain / gains
        rest = np.eye(len(gain)) - taken @ taken.T
        self._to_theta = np.linalg.solve(rest, gain).T
        self._excess = np.linalg.solve(rest, taken @ taken.T)
        self._least_penalty = np.linalg.slogdet(rest)[1] / 2
        self._grid = NodeGrid(logs[0] + logs[1][:, None], nodes[0], nodes[1], self._to_theta @ gain)
        self._reach = 3 * max(counts)

    def __call__(self, u: Array) -> Moments:
        centred = u - self._gain @ self._centre
        beyond = np.abs(centred).max(axis=0) > self._reach
        centred[:, beyond] = 0
        tilted, rim = self._grid.at(self._to_theta @ centred, with_rim=True)
        penalty, mean, cov = tilted.moments(centred, self._gain)
        penalty += self._least_penalty + (centred * (self._excess @ centred)).sum(axis=0) / 2
        moments = Moments(penalty, mean + self._centre, cov)
        beyond |= rim > _RIM_SHARE
        if beyond.any():
            moments.overwrite(beyond, self._exact(u[:, beyond]))
        return moments
