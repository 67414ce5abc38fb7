"""The Laplace prior, whose MAP estimate is the lasso."""

import numpy as np

from priorscope.arrays import Array, floats
from priorscope.kernels.closed_form.pieces import Pieces
from priorscope.priors.base import Density
from priorscope.priors.parameters import location, width
from priorscope.priors.tails import LIGHT


class Laplace(Density):
    """p(z) = exp(−|z − loc|/scale) / (2·scale).

    `loc` is 0 unless given, and `scale` is positive. Far out, ψ shrinks y by σ²/scale, as the lasso does.

    >>> print(ps.Estimator(ps.Laplace(scale=2), noise_std=1).psi(20).round(6))
    19.5
    """

    kind = "laplace"
    title = "Laplace"
    tails = LIGHT, LIGHT
    is_log_concave = True

    loc: float = location()
    scale: float = width()

    def log_pdf(self, z: Array) -> Array:
        return floats(-np.abs(z - self.loc) / self.scale - np.log(2 * self.scale))

    def landmarks(self) -> Array:
        return floats(self.loc + self.scale * np.array([-5, -3, -1.5, -0.5, 0, 0.5, 1.5, 3, 5]))

    def piecewise(self) -> Pieces:
        level = -np.log(2 * self.scale)
        return Pieces.of(
            (-np.inf, self.loc, self.loc, level, 1 / self.scale, 0),
            (self.loc, np.inf, self.loc, level, -1 / self.scale, 0),
        )
