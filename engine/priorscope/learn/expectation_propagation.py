"""Approximate marginals for u = Gz + n with any 1-D prior on each unknown (Minka, 2001).

Each unknown's prior is stood in for by a Gaussian "site". Without its own site, the others leave an
unknown a Gaussian "cavity", which is a plain denoising problem. The site is then chosen to give that
problem's mean and variance. A site may not add variance, which keeps every cavity proper.
"""

import numpy as np

from priorscope.arrays import Array
from priorscope.errors import InputError
from priorscope.kernels.quadrature.meshed import without_lattice
from priorscope.learn.marginals import TAILS, Marginals
from priorscope.priors.base import Prior
from priorscope.priors.profile import Profile
from priorscope.progress import checkpoint

_MOST_ROUNDS = 300
_SETTLED = 1e-5  # the sites' mean from the cavities', in posterior standard deviations
# The share of each update that is taken. It shrinks when a round makes things worse.
_FIRST_STEP, _LEAST_STEP = 0.8, 0.1
# A site's precision over its cavity's. Past this, taking one from their sum would leave no digits.
_EXTREME = 1e8
_GRID = np.sinh(np.linspace(-3.5, 3.5, 2001))  # to 16 posterior standard deviations


def approximate_marginals(prior: Prior, gain: Array, u: Array) -> Marginals:
    profile, source, count = Profile.of(prior), without_lattice(prior.source()), gain.shape[1]
    centre, variance = profile.moments
    if not (width_squared := min(variance, profile.span**2)):
        raise InputError("the prior is too narrow for floats to resolve, so far from zero")
    own_scale = 1 / width_squared
    faintest = own_scale / _EXTREME**2
    precision, shift = gain.T @ gain, gain.T @ u
    sites = np.array([[1.0], [centre]]) * np.full(count, own_scale)
    step, last = _FIRST_STEP, np.inf
    for _ in range(_MOST_ROUNDS):
        checkpoint()
        try:
            root = np.linalg.inv(np.linalg.cholesky(precision + np.diag(sites[0])))
        except np.linalg.LinAlgError:
            break  # the sites are lost to rounding beside the data
        cov = root.T @ root
        joint, spread = cov @ (shift + sites[1]), np.diag(cov)
        # diag(cov·precision) is 1 − site·spread, without the cancellation.
        cavity = np.maximum(np.einsum("ij,ij->i", cov, precision) / spread, faintest)
        seen = joint + np.where(cavity > faintest, (shift - precision @ joint) / cavity, 0)
        found = [
            source.observed(np.array([[g]]))(np.array([[g * x]]))
            for g, x in zip(np.sqrt(cavity), seen, strict=True)
        ]
        penalty, mean, own = np.array([[part.item() for part in each] for each in found]).T
        site = np.clip(
            1 / np.maximum(own, 1e-200) - cavity, cavity / _EXTREME, _EXTREME * (cavity + own_scale)
        )
        miss = np.maximum(np.abs(mean - joint) / np.sqrt(spread), np.abs(1 - spread * (site + cavity))).max()
        if miss < _SETTLED:
            log_evidence = -penalty - cavity * (seen - mean) ** 2 / 2
            rows = zip(seen, cavity, mean, np.sqrt(own), log_evidence, strict=True)
            low, high, zero_chance = np.array([_summary(profile, *row) for row in rows]).T
            return Marginals(mean, np.sqrt(own), np.array([low, high]), zero_chance)
        step, last = max(step * 0.8, _LEAST_STEP) if miss > last else step, miss
        sites += step * (np.array([site, site * mean + cavity * (mean - seen)]) - sites)
    raise InputError(
        "the approximation (expectation propagation) does not settle for this prior and these data; "
        "try more noise, a smoother prior, or fewer features"
    )


def _summary(
    profile: Profile, seen: float, precision: float, mean: float, std: float, log_evidence: float
) -> tuple[float, float, float]:
    """The central 95% of one cavity's posterior, and its mass at zero."""
    masses = np.exp(np.log(profile.masses) - precision * (profile.spikes - seen) ** 2 / 2 - log_evidence)
    edges = np.unique(np.clip(np.append(mean + std * _GRID, profile.spikes), *profile.support))
    middles = (edges[:-1] + edges[1:]) / 2
    logs = profile.log_density(middles) - precision * (middles - seen) ** 2 / 2 - log_evidence
    cells = np.exp(np.minimum(logs + np.log(np.diff(edges)), 0))
    steps = np.zeros(2 * len(edges) - 1)
    steps[1::2], steps[2 * np.searchsorted(edges, profile.spikes)] = cells, masses
    if not steps.any():  # the posterior is narrower than floats can resolve
        return mean, mean, 0.0
    low, high = np.interp(TAILS, np.cumsum(np.append(0, steps)) / steps.sum(), np.repeat(edges, 2))
    return low, high, min(float(masses[profile.spikes == 0].sum()), 1)
