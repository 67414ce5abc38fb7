"""The log-concave projection of Dümbgen, Samworth and Schuhmacher (2011), on a grid of knots.

Straight lines are log-concave only as a dome, since a bell's flanks need corners that bend upward.
So the answer is straight in its logarithm instead, and is log-concave exactly.
"""

import numpy as np

from priorscope.arrays import Array, floats
from priorscope.errors import InputError
from priorscope.priors.base import Prior
from priorscope.priors.log_linear import LogLinear
from priorscope.priors.profile import Profile

_LATTICE = 4096
_KNOTS = 97  # this many evenly spaced, and as many at quantiles
_MOST_STEPS = 100
_FAINTEST = 1e-13
_DEEPEST = 500.0
_LEAST_BEND = 1e-6  # so that rounding cannot turn a corner the other way


def nearest_log_concave(prior: Prior) -> Prior:
    """The log-concave density q that maximises E log q(Z), which is the nearest in KL(prior ‖ q).

    It has the prior's mean, and no more than its variance. Tails past the outermost landmarks are left out.
    """
    profile = Profile.of(prior)
    if profile.is_log_concave:
        return prior
    places, masses = _point_masses(profile)
    quantiles = np.interp(np.linspace(0, 1, _KNOTS), np.cumsum(masses), places)
    knots = np.unique(np.round(np.append(np.linspace(0, 1, _KNOTS), quantiles) * _LATTICE)) / _LATTICE
    logs = _concave_fit(knots, _shared_out(places, masses, knots))
    bends = -np.diff(np.diff(logs) / np.diff(knots))
    kept = np.concatenate([[True], bends > _LEAST_BEND, [True]])
    knots, logs = _above(knots[kept], logs[kept], logs.max() - _DEEPEST)
    nearest = LogLinear(z=profile.landmarks[0] + profile.span * knots, log_height=logs)
    if not nearest.is_log_concave:
        raise InputError("the prior must be wider, so far from zero, for floats to hold its shape")
    return nearest


def _point_masses(profile: Profile) -> tuple[Array, Array]:
    """The spikes, and the density by the midpoint rule, in order and with the span taken as 0 to 1."""
    start, span = profile.landmarks[0], profile.span
    edges = np.union1d(np.linspace(0, 1, _LATTICE + 1), (profile.landmarks - start) / span)
    middles = (edges[:-1] + edges[1:]) / 2
    density = np.nan_to_num(np.exp(profile.log_density(start + span * middles)), posinf=0)
    places = np.append(middles, (profile.spikes - start) / span)
    masses = np.append(density * span * np.diff(edges), profile.masses)
    order = np.argsort(places)
    return places[order], masses[order] / masses.sum()


def _shared_out(places: Array, masses: Array, knots: Array) -> Array:
    """Each mass split between the knots beside it, so that its mean stays where it is."""
    share, left = np.modf(np.interp(places, knots, np.arange(len(knots))))
    beside = np.minimum(np.append(left, left + 1), len(knots) - 1).astype(np.intp)
    return floats(np.bincount(beside, np.append(masses * (1 - share), masses * share)))


def _concave_fit(knots: Array, masses: Array) -> Array:
    """The concave f that maximises Σ masses·f − ∫ exp f, by Newton steps that each stay concave.

    The Hessian is lumped onto its diagonal.
    """
    from scipy.optimize import nnls

    middles = (np.arange(_LATTICE) + 0.5) / _LATTICE
    # A concave function is a line plus tents, none of them upside down.
    tents = np.minimum.outer(knots, knots[1:-1]) * (1 - np.maximum.outer(knots, knots[1:-1]))
    basis = np.column_stack([knots, -knots, 1 - knots, knots - 1, tents])

    def masses_of(logs: Array) -> Array:
        return floats(np.exp(np.interp(middles, knots, np.minimum(logs, 50))) / _LATTICE)

    def likelihood(logs: Array) -> float:
        return float(masses @ logs - masses_of(logs).sum())

    logs = np.zeros_like(knots)
    for _ in range(_MOST_STEPS):
        fitted = _shared_out(middles, masses_of(logs), knots)
        root = np.sqrt(fitted + _FAINTEST)
        target = root * logs + (masses - fitted) / root
        step = basis @ nnls(root[:, None] * basis, target, maxiter=100 * len(knots))[0] - logs
        best = max((logs + step / 2**halvings for halvings in range(12)), key=likelihood)
        if likelihood(best) < likelihood(logs) + 1e-11:
            break
        logs = best
    return logs


def _above(knots: Array, logs: Array, floor: float) -> tuple[Array, Array]:
    """A concave line, cut where it passes below the floor."""
    peak = int(np.argmax(logs))
    low = np.interp(floor, logs[: peak + 1], knots[: peak + 1])
    high = np.interp(floor, logs[peak:][::-1], knots[peak:][::-1])
    kept = np.unique(np.clip(knots, low, high))
    return kept, floats(np.interp(kept, knots, logs))
