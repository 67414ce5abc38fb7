"""A 1-D prior and its posterior, sampled for the prior's panel."""

from typing import NamedTuple

import numpy as np

from priorscope import Drawn
from priorscope.arrays import Array, Interval, interior_points
from priorscope.line.profile import Profile
from priorscope_app.analysis.request import rounded_out


class Measure(NamedTuple):
    z: Array
    density: Array
    spikes: Array
    masses: Array


def ideal_z_range(profile: Profile | None, noise: float) -> Interval:
    if profile is None:
        return -5.0, 5.0
    low, high = profile.landmarks[[0, -1]]
    span = profile.span or 6 * noise
    margins = [0.22 if np.isfinite(end) else 0.04 for end in profile.support] if profile.span else [0.5, 0.5]
    return rounded_out(low - margins[0] * span, high + margins[1] * span)


def sample_prior(profile: Profile, view: Interval, pixels: float, also: Array | None = None) -> Measure:
    """Both sides of every landmark are sampled, so that jumps are upright and narrow peaks show."""
    points = [np.linspace(*view, int(pixels / 2)), np.empty(0) if also is None else also]
    nudge = max(1e-7 * (view[1] - view[0]), 4 * np.spacing(max(map(abs, view))))
    for _, part in profile.densities:
        marks = part.landmarks()
        points += [marks - nudge, marks + nudge]
        if not isinstance(part, Drawn):
            points.append(interior_points(marks[:-1], marks[1:], np.full(len(marks) - 1, 6)))
    z = np.unique(np.clip(np.concatenate(points), *view))
    return Measure(z, np.exp(np.minimum(profile.log_density(z), 300)), profile.spikes, profile.masses)


def ideal_density_range(profile: Profile, prior: Measure) -> Interval:
    poles = [
        mark
        for _, part in profile.densities
        for mark in part.landmarks()[np.isposinf(part.log_density(part.landmarks()))]
    ]
    shown = np.ones(len(prior.z), bool)
    for pole in poles:
        shown &= np.abs(prior.z - pole) > np.ptp(prior.z) / 300
    peak = prior.density[shown].max(initial=0) or 3 / np.ptp(prior.z)
    # Room is left above for the spikes' heads, and for the pen.
    return 0.0, rounded_out(0, peak * (1.9 if len(prior.spikes) else 1.3))[1]


def sample_posterior(
    profile: Profile, z: Array, y: float, a: float, noise: float, log_evidence: float
) -> Measure:
    """Bayes' rule, at the points z and at the spikes."""

    def log_update(z: Array) -> Array:
        return -(((y - a * z) / noise) ** 2) / 2 - float(np.log(np.sqrt(2 * np.pi) * noise)) - log_evidence

    density = np.exp(np.minimum(profile.log_density(z) + log_update(z), 300))
    masses = np.exp(np.minimum(np.log(profile.masses) + log_update(profile.spikes), 0))
    return Measure(z, density, profile.spikes, masses)
