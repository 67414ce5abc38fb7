"""How far rounding can move the excess that a kernel gives."""

import numpy as np

from priorscope.arrays import Array


def excess_rounding(penalty: Array) -> Array:
    """Log weights as large as the penalty lose their last digits, and quadrature adds a floor."""
    return 1e-9 + 4e-14 * np.abs(penalty)
