"""The generalized Gaussian: Laplace at shape 1, Gaussian at 2, and towards uniform beyond."""

import numpy as np
from scipy.special import gammainccinv, gammaln

from priorscope.arrays import Array
from priorscope.kernels.closed_form.pieces import Pieces
from priorscope.kernels.quadrature.mesh import REACH, ladder
from priorscope.kernels.quadrature.meshed import Meshed
from priorscope.priors.laplace import Laplace
from priorscope.priors.parameters import Domain, Parameter, declare
from priorscope.priors.scaled import ScaledDensity
from priorscope.priors.tails import LIGHT, SUBEXPONENTIAL, Tail


class GeneralizedGaussian(ScaledDensity):
    """p(z) ∝ exp(−|t|^shape), with t = (z − loc)/scale. It is log-concave from `shape` = 1 up.

    `shape` lies from 0.1 to 100, `loc` is 0 unless given, and `scale` is positive.

    >>> [ps.Estimator(ps.GeneralizedGaussian(shape=p, scale=1), 1).is_convex() for p in (0.5, 1.5)]
    [False, True]
    """

    kind = "generalized_gaussian"
    title = "Generalized Gaussian"

    shape: float = declare(Parameter("Shape", Domain.POSITIVE, (0.3, 8), limits=(0.1, 100)))

    @property
    def is_log_concave(self) -> bool:
        return self.shape >= 1

    @property
    def tail(self) -> Tail:
        return SUBEXPONENTIAL if self.shape < 1 else LIGHT

    @property
    def standard_extent(self) -> float:
        outside = 0.005 if self.shape >= 1 else 0.005**self.shape
        return float(gammainccinv(1 / self.shape, outside) ** (1 / self.shape))

    def standard_log_density(self, t: Array) -> Array:
        return -(np.abs(t) ** self.shape) - float(np.log(2) + gammaln(1 + 1 / self.shape))

    def piecewise(self) -> Pieces | Meshed:
        if self.shape == 1:
            return Laplace(loc=self.loc, scale=self.scale).piecewise()
        return self.meshed()._replace(log_ratio=self._log_ratio)

    def _log_ratio(self, t: Array, step: Array) -> Array:
        near = np.abs(step) < np.abs(t) / 2
        growth = np.expm1(self.shape * np.log1p(np.where(near, step / t, 0)))
        depth = np.abs(t) ** self.shape
        return np.where(near, -depth * growth, depth - np.abs(t + step) ** self.shape)

    def standard_edges(self) -> Array:
        # The cusp at 0 misplaces a mass of about t^(1 + shape) in the innermost cell.
        return ladder(min(1e-14 ** (1 / (1 + self.shape)), 0.01), min(REACH, 1e100 ** min(1 / self.shape, 1)))
