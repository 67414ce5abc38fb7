"""Two independent coordinates, turned, under any gain: the choice of a method.

The turn is folded into the gain. Where the gain's columns are then orthogonal, the likelihood is a product
too, and each factor is a 1-D problem of its own.
"""

from typing import NamedTuple, TypeGuard

import numpy as np

from priorscope.arrays import Array
from priorscope.errors import InputError
from priorscope.kernels.closed_form.gaussians import GaussianSet
from priorscope.kernels.closed_form.pieces import Pieces
from priorscope.kernels.moments import Kernel, Moments, Source
from priorscope.kernels.products.conditioned import conditioned
from priorscope.kernels.products.factor import Factor
from priorscope.kernels.products.fallback import falling_back
from priorscope.kernels.products.hubbard_stratonovich import HubbardStratonovich
from priorscope.kernels.products.one_piece import within_one_piece
from priorscope.kernels.products.split_noise import by_lattices
from priorscope.kernels.products.uncoupled import Uncoupled, separate_gains
from priorscope.matrices import sandwich

_MOST_CONDITIONED = 12  # each costs a 1-D posterior an observation, and a lattice about a dozen


class Pair(NamedTuple):
    factors: tuple[Factor, Factor]
    turn: Array

    def observed(self, gain: Array) -> Kernel:
        inner = self._unturned(gain @ self.turn)
        return inner if np.array_equal(self.turn, np.eye(2)) else _mapped(inner, self.turn)

    def _unturned(self, gain: Array) -> Kernel:
        gains = np.linalg.norm(gain, axis=0)
        if len(gain) == 1:
            gain = np.where(gains > 1e-14 * gains.max(), gain, 0)
            gains = np.abs(gain[0])
            _require_moments(self.factors, gains)
        if separate_gains(gain) is not None:
            return Uncoupled(self.factors).observed(gain)
        first, second = (each.source for each in self.factors)
        if _is_few_gaussians(second):
            return conditioned(self.factors[0], second, gain)
        if _is_few_gaussians(first):
            return _swapped(conditioned(self.factors[1], first, gain[:, ::-1]))
        kernel = by_lattices(self.factors, gain, HubbardStratonovich(self.factors, gain))
        if len(gain) == 2 and all(each.is_log_concave for each in self.factors):
            if _is_straight(first):
                kernel = falling_back(_swapped(within_one_piece(second, first, gain[:, ::-1])), kernel)
            if _is_straight(second):
                kernel = falling_back(within_one_piece(first, second, gain), kernel)
        return kernel


def _is_straight(source: Source) -> TypeGuard[Pieces]:
    return isinstance(source, Pieces) and not source.curvature.any()


def _is_few_gaussians(source: Source) -> TypeGuard[GaussianSet]:
    return isinstance(source, GaussianSet) and len(source.means) <= _MOST_CONDITIONED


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


def _swapped(inner: Kernel) -> Kernel:
    def kernel(u: Array) -> Moments:
        penalty, mean, cov = inner(u)
        return Moments(penalty, mean[::-1], cov[::-1, ::-1])

    return kernel


def _mapped(inner: Kernel, matrix: Array) -> Kernel:
    def kernel(u: Array) -> Moments:
        penalty, mean, cov = inner(u)
        return Moments(penalty, matrix @ mean, sandwich(matrix, cov))

    return kernel
