"""What the methods for products need to know of a 1-D prior."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array, Interval
from priorscope.kernels.moments import Kernel, Source
from priorscope.kernels.products.fallback import once_worth_it
from priorscope.kernels.products.interpolant import interpolant

_INTERPOLANT_COST = 3000  # it takes 1,500 to 10,000 values of a kernel, in several rounds


class Factor(NamedTuple):
    source: Source
    landmarks: Array
    """Sorted, with every kink and atom. Beyond them the density only falls."""
    support: Interval
    tail_order: float
    """Moments below this order exist."""
    is_log_concave: bool
    has_one_peak: bool
    moments: Callable[[], tuple[float, float]]
    """Mean and variance, on demand."""
    parts: Callable[[], list[tuple[float, "Factor"]]]
    """Its densities, and its atoms all together, with their weights."""

    def kernel(self, gain: float) -> Kernel:
        """Its own, until that has been asked for so much that an interpolant pays."""
        own = self.source.observed(np.array([[gain]]))
        return once_worth_it(lambda: interpolant(own, gain * self.landmarks), _INTERPOLANT_COST, own)
