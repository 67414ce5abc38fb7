"""What the tails of a 1-D prior decide, at every noise level.

Far out, a tail that is no lighter than exponential is hardly changed by noise, so its excess keeps one
sign whatever the noise. A closed form is read very far out. A density known only by its values is read
under weak noise, where its last feature shows best, and keeps the last sign that it shows.
"""

from functools import lru_cache

import numpy as np

from priorscope.kernels.closed_form.pieces import Pieces
from priorscope.line.by_parts import ByParts
from priorscope.line.convexity import FARTHEST, outermost_signs
from priorscope.line.denoiser import Denoiser
from priorscope.priors.base import Density, Prior
from priorscope.priors.profile import Profile

# The prior's span in noise widths: enough to tell its features apart, and still quick to search.
_REFERENCE_SPAN = 100.0
_FAR = 200, 500  # in nats below the bulk; a Gaussian tail steepens by a quarter between the halves of this
_FEWEST_RIPPLES = 16


@lru_cache(maxsize=8)
def failing_tails(prior: Prior) -> tuple[bool, bool]:
    """Whether the left and the right tail fail out to infinity."""
    profile = Profile.of(prior)
    if profile.is_log_concave:
        return False, False
    left, right = profile.failing_by_kind
    known = left or _ripples_for_ever(profile, -1), right or _ripples_for_ever(profile, 1)
    # A tail that keeps curving down may end on a ripple, but enough noise outweighs that.
    is_open = np.array(
        [
            not fails and not all(_tail_curvature(each, side) > 0 for _, each in profile.densities)
            for fails, side in zip(known, (-1, 1), strict=True)
        ]
    )
    if not is_open.any():
        return known
    gain = _REFERENCE_SPAN / profile.span
    by_parts = ByParts(profile, gain)
    if by_parts.numeric:
        kernel = prior.source().observed(np.array([[gain]]))
        signs = np.array(outermost_signs(Denoiser(profile, gain, kernel), by_parts))
    else:
        u = FARTHEST * _REFERENCE_SPAN * np.array([-1.0, 1.0])
        signs = by_parts.read(u).excess > 0
    left, right = known | (is_open & signs)
    return bool(left), bool(right)


def _ripples_for_ever(profile: Profile, side: int) -> bool:
    """Whether a tail still ripples about a straight line where floats give out.

    Noise damps such a ripple by the same factor everywhere, and whatever could outweigh it dies away.
    """
    for weight, density in profile.densities:
        if np.isfinite(density.support[side > 0]) or isinstance(mesh := density.piecewise(), Pieces):
            continue
        cells, outward = mesh.cells, side * np.sign(mesh.scale)
        depths = np.median(density.log_pdf(density.landmarks())) - cells.values.mean(axis=1)
        far = (outward * (cells.low - np.mean(mesh.bulk)) > 0) & (_FAR[0] < depths) & (depths < _FAR[1])
        t, slopes, depths = cells.low[far], cells.slope[far], depths[far]
        if (np.diff(slopes) > 1e-6 * np.abs(slopes[1:])).sum() < _FEWEST_RIPPLES:
            continue
        z, half = np.array([mesh.loc + mesh.scale * t[len(t) // 2]]), len(t) // 2
        inner, outer = (np.polyfit(t[part], depths[part], 1)[0] for part in (slice(half), slice(half, None)))
        if abs(outer / inner - 1) < 0.02 and np.log(weight) + density.log_pdf(z) > profile.log_density(z) - 5:
            return True
    return False


@lru_cache(maxsize=32)
def least_tail_curvature(density: Density) -> float:
    """The smaller limit of −(log p)″ in the two tails; ∞ for a bounded density."""
    return min(_tail_curvature(density, side) for side in (-1, 1))


def _tail_curvature(density: Density, side: int) -> float:
    """For a density known by its values, extrapolated from the five farthest that can be trusted."""
    if np.isfinite(density.support[side > 0]):
        return np.inf
    if isinstance(pieces := density.piecewise(), Pieces):
        return float(pieces.curvature[np.isinf(pieces.high if side > 0 else pieces.low)].min())
    marks = density.landmarks()
    distances = np.ptp(marks) * 2.0 ** np.arange(-2, 24, 0.5)
    z = np.median(marks) + side * distances
    with np.errstate(over="ignore", invalid="ignore"):
        logs = density.log_pdf(z)
        trusted = np.isfinite(logs) & (density.log_density_error(z) < 1e-9 * (1 + np.abs(logs)))
    distances, logs = distances[trusted][-5:], logs[trusted][-5:]
    if len(logs) < 5:
        return np.inf
    slopes = np.diff(logs) / np.diff(distances)
    first, second, third = -2 * np.diff(slopes) / (distances[2:] - distances[:-2])
    if third * distances[-1] < 1e-8 * abs(slopes[-1]):
        return 0.0
    if not first > second > third * (1 + 1e-9):
        return float(third)
    # A power of the distance falls by equal factors. What has a positive limit falls by ever less.
    if np.log(second / third) > 0.99 * np.log(first / second):
        return 0.0
    return max(float(third - (second - third) ** 2 / (first - 2 * second + third)), 0)
