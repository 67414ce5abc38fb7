"""A regression in which each coefficient has the same 1-D prior, of any kind."""

from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array
from priorscope.errors import InputError
from priorscope.kernels.closed_form.gaussians import GaussianSet
from priorscope.learn.expectation_propagation import approximate_marginals
from priorscope.learn.marginals import Marginals, exact_marginals, multiplies_out
from priorscope.priors.base import Prior
from priorscope.priors.profile import Profile

MOST_FEATURES = 500
"""Each round of the approximation inverts a matrix of this side, and solves as many 1-D problems."""


class Line(NamedTuple):
    """In the columns' own units."""

    intercept: float
    coefficients: Array
    misfit: float


class PriorFit(NamedTuple):
    """The posterior mean under a prior on each coefficient, beside the ridge and lasso estimates."""

    noise_std: float
    bayes: Line
    std: Array
    interval: Array
    """Two rows: the ends of each coefficient's central 95%."""
    zero_chance: Array | None
    """That each coefficient is exactly zero. None unless the prior has an atom there."""
    is_exact: bool
    """False where all these come from expectation propagation."""
    ridge: Line
    """At the width of largest evidence."""
    lasso: Line
    """The MAP estimate under the Laplace prior with the prior's second moment, or else with ridge's."""
    ols: Line


def posterior_marginals(prior: Prior, gain: Array, u: Array, rank: int) -> tuple[Marginals, bool]:
    """And whether they are exact."""
    count = gain.shape[1]
    if prior.dimension != 1:
        raise InputError(f"each coefficient needs a 1-D prior, and this one has dimension {prior.dimension}")
    if count > MOST_FEATURES:
        raise InputError(f"a prior other than ridge's takes at most {MOST_FEATURES} features, not {count:,}")
    if rank < count and not np.isfinite(Profile.of(prior).moments[1]):
        raise InputError("the rows leave some coefficients to the prior, and it has no variance")
    if isinstance(source := prior.source(), GaussianSet) and multiplies_out(source, count):
        return exact_marginals(source, gain, u), True
    return approximate_marginals(prior, gain, u), False
