"""How a fast method hands over to a slower one."""

from collections.abc import Callable

import numpy as np

from priorscope.arrays import Array, merged_columns
from priorscope.kernels.moments import Kernel, Moments

_MOST_REMEMBERED = 20_000


def unanswered(u: Array) -> Moments:
    return Moments(np.full(u.shape[1], np.nan), np.zeros((2, u.shape[1])), np.zeros((2, 2, u.shape[1])))


def falling_back(fast: Kernel, slow: Kernel) -> Kernel:
    """`slow` answers wherever `fast` gives a penalty of NaN."""

    def kernel(u: Array) -> Moments:
        moments = fast(u)
        if (unknown := np.isnan(moments.penalty)).any():
            moments.overwrite(unknown, slow(u[:, unknown]))
        return moments

    return kernel


def once_worth_it(build: Callable[[], Kernel], cost: float, slow: Kernel) -> Kernel:
    """Falls back from a kernel that is built once `slow` has been asked for `cost` observations.

    Where building costs as much as those do, that is within twice the best choice in hindsight.
    """
    chosen, asked = slow, 0

    def kernel(u: Array) -> Moments:
        nonlocal chosen, asked
        asked += u.shape[1]
        if chosen is slow and asked > cost:
            chosen = falling_back(build(), slow)
        return chosen(u)

    return kernel


def remembering(slow: Kernel) -> Kernel:
    """Under one measurement, where a curve is searched first and then drawn through the same points."""
    known = np.array([np.inf, *np.full(7, np.nan)])[:, None]  # rows of u, the penalty, the mean and the cov

    def recalled(u: Array) -> Moments:
        rows = (table := known).take(table[0].searchsorted(u[0]), axis=1)
        return Moments(np.where(rows[0] == u[0], rows[1], np.nan), rows[2:4], rows[4:].reshape(2, 2, -1))

    def learnt(u: Array) -> Moments:
        nonlocal known
        penalty, mean, cov = moments = slow(u)
        if known.shape[1] + u.shape[1] <= _MOST_REMEMBERED:
            known = merged_columns(known, np.vstack([u, penalty, mean, cov.reshape(4, -1)]))
        return moments

    return falling_back(recalled, learnt)
