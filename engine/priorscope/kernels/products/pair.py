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
from priorscope.kernels.moments import Kernel, Moments, Source, Sum
from priorscope.kernels.products.conditioned import conditioned
from priorscope.kernels.products.factor import Factor
from priorscope.kernels.products.fallback import falling_back, unanswered
from priorscope.kernels.products.hubbard_stratonovich import HubbardStratonovich
from priorscope.kernels.products.lines import Confounded
from priorscope.kernels.products.one_piece import within_one_piece
from priorscope.kernels.products.split_noise import by_lattices
from priorscope.kernels.products.uncoupled import Uncoupled, separate_gains
from priorscope.matrices import sandwich

_MOST_CONDITIONED = 12  # each costs a 1-D posterior an observation, and a lattice about a dozen
_WIDTHS_A_PART = 50  # a mixture is taken apart once the pair spans this many noise widths, times its parts²
_CONFOUNDED = 0.95  # the cosine between the gain's columns, past which windows are wide and slow


class Pair(NamedTuple):
    factors: tuple[Factor, Factor]
    turn: Array

    def observed(self, gain: Array) -> Kernel:
        given, gain = gain, gain @ self.turn
        gains = np.linalg.norm(gain, axis=0)
        if len(gain) == 1:
            gain = np.where(gains > 1e-14 * gains.max(), gain, 0)
            gains = np.abs(gain[0])
            _require_moments(self.factors, gains)
        if closed := self._in_closed_form(gain):
            return _turned(closed, self.turn)
        if terms := self._in_parts(gains):
            return terms.observed(given)
        integral = HubbardStratonovich(self.factors, gain)
        quick, slow = self._within_one_piece(gain), by_lattices(self.factors, gain, integral)
        kernel = _turned(falling_back(quick, slow), self.turn)
        if len(gain) == 2 and are_confounded(gain):
            return Confounded(kernel, quick, integral, self.turn)
        return kernel

    def _in_parts(self, gains: Array) -> Sum | None:
        """Under weak noise a mixture must be searched from end to end, while its parts have quick methods."""
        width = max(np.ptp(each.landmarks) * gain for each, gain in zip(self.factors, gains, strict=True))
        most = np.sqrt(width / _WIDTHS_A_PART)
        for k, factor in enumerate(self.factors):
            if most > 2 and not factor.has_one_peak and 1 < len(parts := factor.parts()) < most:
                pairs = [(self.factors[0], part) if k else (part, self.factors[1]) for _, part in parts]
                return Sum(np.log([weight for weight, _ in parts]), [Pair(each, self.turn) for each in pairs])
        return None

    def _within_one_piece(self, gain: Array) -> Kernel:
        kernel: Kernel = unanswered
        if len(gain) == 2 and all(each.is_log_concave for each in self.factors):
            first, second = (each.source for each in self.factors)
            if _is_straight(first):
                kernel = _swapped(within_one_piece(second, first, gain[:, ::-1]))
            if _is_straight(second):
                kernel = falling_back(within_one_piece(first, second, gain), kernel)
        return kernel

    def _in_closed_form(self, gain: Array) -> Kernel | None:
        """From the factors' own kernels, with nothing left out."""
        if separate_gains(gain) is not None:
            return Uncoupled(self.factors).observed(gain)
        first, second = self.factors
        if _is_few_gaussians(second.source):
            return conditioned(first, second.source, gain)
        if _is_few_gaussians(first.source):
            return _swapped(conditioned(second, first.source, gain[:, ::-1]))
        return None


def are_confounded(gain: Array) -> bool:
    return bool(abs(gain[:, 0] @ gain[:, 1]) > _CONFOUNDED * np.linalg.norm(gain, axis=0).prod())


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


def _turned(inner: Kernel, matrix: Array) -> Kernel:
    def kernel(u: Array) -> Moments:
        penalty, mean, cov = inner(u)
        return Moments(penalty, matrix @ mean, sandwich(matrix, cov))

    return inner if np.array_equal(matrix, np.eye(2)) else kernel
