"""One measurement of a prior in more dimensions, as a problem on the line."""

from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array, Interval
from priorscope.kernels.moments import Moments
from priorscope.line.convexity import Survey
from priorscope.line.denoiser import Denoiser
from priorscope.matrices import sandwich
from priorscope.priors.outline import Outline
from priorscope.priors.product import Product
from priorscope.space.problem import SpaceProblem
from priorscope.verdict import DOWNWARD, LOG_CONCAVE, UPWARD, Verdict

_DROWNING = 1e5
_SLOPE_STEP = 1e-4


class Projection(NamedTuple):
    """What the search for failures needs to know of a prior in more dimensions, seen along one."""

    landmarks: Array
    span: float
    support: Interval
    heavy_tails: tuple[bool, bool]
    is_log_concave: bool

    @classmethod
    def of(cls, outline: Outline) -> "Projection":
        marks, corners, rays, heavy, is_log_concave = outline
        low = -np.inf if (rays < 0).any() else float(corners.min())
        high = np.inf if (rays > 0).any() else float(corners.max())
        tails = bool((heavy < 0).any()), bool((heavy > 0).any())
        return cls(np.unique(marks), float(np.ptp(marks)), (low, high), tails, is_log_concave or low == high)


def projected_denoiser(problem: SpaceProblem) -> Denoiser:
    gain, kernel = problem.gain, problem.kernel
    projection = Projection.of(problem.outline.mapped(gain))

    def seen(u: Array) -> Moments:
        penalty, mean, cov = kernel(u)
        variance = sandwich(gain, cov)
        # Far out, a vast unseen variance can drown the seen one. That is also the slope of the mean.
        distance = np.abs(u[0] - projection.landmarks.mean())
        unseen = sandwich(np.abs(gain), np.abs(cov)) / (1 + np.abs(variance))
        drowned = (unseen[0, 0] > _DROWNING) & (distance > 4 * projection.span)
        if drowned.any():
            step = _SLOPE_STEP * distance[drowned]
            ends = gain @ kernel(np.hstack([u[:, drowned] - step, u[:, drowned] + step])).mean
            variance[0, 0, drowned] = np.diff(ends.reshape(2, -1), axis=0)[0] / (2 * step)
        return Moments(penalty, gain @ mean, variance)

    # The integral behind a product has lost the variance's last digits by a million noise widths.
    has_product = any(isinstance(part, Product) for _, part in problem.prior.parts())
    farthest = 2e4 + 30 * projection.span if has_product else np.inf
    return Denoiser(projection, 1.0, seen, farthest)


def line_verdict(denoiser: Denoiser, survey: Survey) -> Verdict:
    """Its witness is the sample that fails most."""
    if len(survey.failures):
        u, variance = survey.samples.u, survey.samples.variance
        failing = np.searchsorted(survey.failures.ravel(), u) % 2 == 1
        witness = u[failing][np.argmax(variance[failing])][None] if failing.any() else None
        return UPWARD.at(witness)
    if denoiser.profile.is_log_concave:
        return LOG_CONCAVE
    return DOWNWARD if np.isinf(denoiser.farthest) else Verdict.searched(denoiser.farthest)
