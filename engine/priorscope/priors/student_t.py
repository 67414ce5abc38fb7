"""Student's t, and with one degree of freedom the Cauchy prior."""

import numpy as np
from scipy.special import betaln, stdtrit

from priorscope.arrays import Array
from priorscope.kernels.quadrature.mesh import ladder
from priorscope.priors.parameters import Domain, Parameter, declare
from priorscope.priors.scaled import ScaledDensity
from priorscope.priors.tails import Tail, power_law


class StudentT(ScaledDensity):
    """p(z) ∝ (1 + t²/df)^(−(df + 1)/2), with t = (z − loc)/scale. At `df` = 1 it is the Cauchy prior.

    `df` lies from 0.01 to 1e6, `loc` is 0 unless given, and `scale` is positive. No noise makes φ convex.

    >>> print(ps.Estimator(ps.StudentT(df=3, scale=1), noise_std=1).critical_noise())
    inf
    """

    kind = "student_t"
    title = "Student t"

    df: float = declare(Parameter("Degrees of freedom", Domain.POSITIVE, (0.5, 30), limits=(0.01, 1e6)))

    @property
    def tail(self) -> Tail:
        return power_law(self.df)

    @property
    def standard_extent(self) -> float:
        return min(float(stdtrit(self.df, 0.995)), 8)

    def moments(self) -> tuple[float, float]:
        """Just above 2 degrees of freedom, much of the variance lies beyond any mesh."""
        return self.loc, self.scale**2 * self.df / (self.df - 2) if self.df > 2 else np.inf

    def standard_log_density(self, t: Array) -> Array:
        log_normaliser = float(betaln(self.df / 2, 0.5) + np.log(self.df) / 2)
        return -(self.df + 1) / 2 * np.log1p(t * t / self.df) - log_normaliser

    def standard_edges(self) -> Array:
        return ladder(min(np.sqrt(self.df), 2) / 2)
