"""The Gauss-Legendre rule on [0, 1] that every quadrature here uses."""

import numpy as np
from numpy.polynomial import legendre

ORDER = 12  # exact for polynomials of degree 23

_roots, _weights = legendre.leggauss(ORDER)
NODES = (_roots + 1) / 2
WEIGHTS = _weights / 2
# Extrapolates values at the nodes to the two ends.
TO_ENDS = legendre.legvander(np.array([-1.0, 1.0]), ORDER - 1) @ np.linalg.inv(
    legendre.legvander(_roots, ORDER - 1)
)
