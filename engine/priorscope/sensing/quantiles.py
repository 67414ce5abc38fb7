"""A 1-D prior as many small masses, for what depends on the order of its values."""

import numpy as np

from priorscope.arrays import Array, interior_points
from priorscope.priors.profile import Profile

_CELLS = 20_000
# Distances from the ends and the middle of a density, in its spans, which follow tails and poles.
_LADDER = np.geomspace(1e-9, 1e7, 3000)


def discretised(profile: Profile) -> tuple[Array, Array]:
    """Sorted points and their masses, by the midpoint rule."""
    points, masses = [profile.spikes], [profile.masses]
    for weight, density in profile.densities:
        marks = density.landmarks()
        even = interior_points(marks[:-1], marks[1:], np.full(len(marks) - 1, 1 + _CELLS // len(marks)))
        ladders = marks[[0, len(marks) // 2, -1], None] + np.ptp(marks) * np.append(-_LADDER, _LADDER)
        edges = np.unique(np.clip(np.concatenate([marks, even, ladders.ravel()]), *density.support))
        points.append((edges[:-1] + edges[1:]) / 2)
        cells = np.nan_to_num(np.exp(density.log_pdf(points[-1])), posinf=0) * np.diff(edges)
        masses.append(weight * cells / cells.sum())
    order = np.argsort(np.concatenate(points))
    return np.concatenate(points)[order], np.concatenate(masses)[order]
