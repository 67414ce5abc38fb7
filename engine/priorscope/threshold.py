"""The noise level at which failure stops. More noise never destroys log-concavity, so there is one."""

from collections.abc import Callable

import numpy as np

_SCAN_STEP = 4.0  # for speed alone: bisection follows


def critical_level(fails: Callable[[float], bool], lowest: float, highest: float, precision: float) -> float:
    """The largest level that fails: ∞ if `highest` does, and 0 if none does down to `lowest`.

    The scan runs downward because a very small noise also shrinks the excess under the tolerance.
    """
    if fails(highest):
        return np.inf
    high = highest
    while not fails(low := high / _SCAN_STEP):
        if low < lowest:
            return 0.0
        high = low
    while high / low > 1 + precision:
        middle = float(np.sqrt(low * high))
        low, high = (middle, high) if fails(middle) else (low, middle)
    return high
