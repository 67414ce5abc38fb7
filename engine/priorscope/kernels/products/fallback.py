"""How a fast method hands over to a slower one."""

from collections.abc import Callable

import numpy as np

from priorscope.arrays import Array
from priorscope.kernels.moments import Kernel, Moments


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
