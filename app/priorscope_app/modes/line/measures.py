"""A 1-D prior and its posterior, sampled for the prior's panel."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from priorscope import Drawn, Formula
from priorscope.arrays import Array, Interval, interior_points
from priorscope.priors import Profile
from priorscope_app.sampling.request import rounded_out, spread

# The least share of the panel's height that the prior keeps, when room is made for the posterior.
_PRIOR_SHARE = 0.15
# Even steps, and ever shorter ones: if none of these climbs, the point is a peak.
_CLOSING_IN = np.append(np.linspace(0, 1, 33)[1:], 4.0 ** -np.arange(3, 26))


class SampledMeasure(NamedTuple):
    z: Array
    density: Array
    spikes: Array
    masses: Array

    def bounded_peak(self) -> float:
        """The greatest density, away from the poles."""
        to_poles = np.abs(self.z[:, None] - self.z[self.density == np.inf])
        return float(self.density[(to_poles > np.ptp(self.z) / 300).all(axis=1)].max(initial=0))


def ideal_z_range(profile: Profile | None, noise: float) -> Interval:
    if profile is None:
        return -5.0, 5.0
    low, high = profile.landmarks[[0, -1]]
    span = profile.span or 6 * noise
    margins = [0.22 if np.isfinite(end) else 0.04 for end in profile.support] if profile.span else [0.5, 0.5]
    return rounded_out(low - margins[0] * span, high + margins[1] * span)


def sample_prior(profile: Profile, view: Interval, pixels: float) -> SampledMeasure:
    """Both sides of every landmark are sampled, so that jumps are upright and narrow peaks show."""
    nudge = max(1e-7 * (view[1] - view[0]), 4 * np.spacing(max(map(abs, view))))
    points, own_logs = [], []
    for weight, part in profile.densities:
        marks = part.landmarks()
        own = [marks - nudge, marks + nudge, marks[part.log_density(marks) == np.inf]]
        if isinstance(part, Formula):  # its pole need not be a landmark
            own.append(np.array(summit(profile)[:1]))
        if not isinstance(part, Drawn):
            own.append(interior_points(marks[:-1], marks[1:], np.full(len(marks) - 1, 6)))
        points.append(np.clip(np.concatenate(own), *view))
        if len(profile.densities) > pixels / 4:
            own_logs.append(np.log(weight) + part.log_density(points[-1]))
    if own_logs:
        points = [_highest_in_each_bin(np.concatenate(points), np.concatenate(own_logs), view, 4 * pixels)]
    z = np.unique(np.concatenate([np.clip(spread(view, int(pixels / 2)), *view), *points]))
    return SampledMeasure(z, _density(profile.log_density(z)), profile.spikes, profile.masses)


def _highest_in_each_bin(z: Array, logs: Array, view: Interval, bins: float) -> Array:
    """Every part is summed at every point, so of very many parts only the points that show are kept."""
    z = z[np.argsort(-logs)]
    return z[np.unique(np.floor((z - view[0]) / (view[1] - view[0]) * bins), return_index=True)[1]]


def _density(logs: Array) -> Array:
    return np.exp(np.where(logs == np.inf, logs, np.minimum(logs, 300)))


@lru_cache(maxsize=8)
def summit(profile: Profile) -> tuple[float, float]:
    """Where the density, or the mass of atoms alone, is greatest, and its log there: +∞ at a pole."""
    marks = profile.landmarks
    z = np.union1d(marks, interior_points(marks[:-1], marks[1:], np.full(len(marks) - 1, 16)))
    found = float(z[0]), -np.inf
    # Enough rounds to close in on one float.
    for _ in range(15):
        heights = profile.log_height(z)
        k = int(np.argmax(heights))
        if heights[k] <= found[1] + 1e-14:
            break
        found = float(z[k]), float(heights[k])
        beside = z[[max(k - 1, 0), min(k + 1, len(z) - 1)], None]
        z = np.union1d(z[k] + (beside - z[k]) * _CLOSING_IN, z[k])
    return found


def ideal_density_range(prior: SampledMeasure, posterior: SampledMeasure | None = None) -> Interval:
    peak = prior.bounded_peak() or 3 / np.ptp(prior.z)
    # Room is left above for the spikes' heads, and for the pen.
    top = peak * (1.9 if len(prior.spikes) else 1.3)
    if posterior and (wanted := 1.15 * posterior.bounded_peak()) * _PRIOR_SHARE < peak:
        top = max(top, wanted)
    return 0.0, rounded_out(0, top)[1]


def ideal_mass_range(prior: SampledMeasure, posterior: SampledMeasure | None) -> Interval:
    """Room for a mass of 1, which the posterior may reach, unless that would flatten the prior."""
    tallest = prior.masses.max(initial=0)
    if not 0 < tallest < _PRIOR_SHARE:
        tallest = 1
    elif posterior:
        tallest = max(tallest, min(posterior.masses.max(), tallest / _PRIOR_SHARE))
    return 0.0, float(tallest / 0.86)


def sample_posterior(
    profile: Profile, z: Array, y: float, a: float, noise: float, log_evidence: float
) -> SampledMeasure:
    """Bayes' rule, at the points z and at the spikes."""

    def log_update(z: Array) -> Array:
        return -(((y - a * z) / noise) ** 2) / 2 - float(np.log(np.sqrt(2 * np.pi) * noise)) - log_evidence

    density = _density(profile.log_density(z) + log_update(z))
    masses = np.exp(np.minimum(np.log(profile.masses) + log_update(profile.spikes), 0))
    return SampledMeasure(z, density, profile.spikes, masses)
