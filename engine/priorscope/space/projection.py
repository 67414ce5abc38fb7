"""One measurement of a prior in more dimensions, as a problem on the line.

Chosen when A has rank 1 and the measured coordinate has no prior in closed form. The search of
`line.convexity` then runs on the whole prior's kernel.
"""

from dataclasses import dataclass

import numpy as np

from priorscope.arrays import Array, united
from priorscope.kernels.accuracy import QUADRATURE, uncancelled, variance_rounding
from priorscope.line.convexity import Survey
from priorscope.line.denoiser import Denoiser, Projection, Samples
from priorscope.matrices import sandwich
from priorscope.priors.product import Product
from priorscope.progress import checkpoint
from priorscope.rounding import MATRIX_PRODUCT
from priorscope.space.problem import SpaceProblem
from priorscope.verdict import DOWNWARD, LOG_CONCAVE, UPWARD, Verdict

_MOST_CANCELLED = 1e5  # past this, far out, the slope of the mean keeps more digits
_MOST_SUMMED = 10.0  # a lattice sum measures from its own centre, and loses a digit more
_BROAD = 80.0  # noise widths; a failure that the noise itself spreads fades within half of that
_SHARP = 1e-3  # an excess that no broad failure reaches under a faint noise
_SLOPE_STEP = 1e-4  # of the distance, so that the central difference errs by about 1e-8


@dataclass(frozen=True, eq=False)
class _ProjectedSamples(Samples):
    cancelled: Array
    """The error in the seen variance, which is what cancellation leaves of a far larger one."""

    @property
    def rounding(self) -> Array:
        return variance_rounding(self.penalty) + self.cancelled


@dataclass(frozen=True, eq=False, kw_only=True)
class ProjectedDenoiser(Denoiser):
    """Its kernel is that of the whole prior, and x = row·z."""

    row: Array

    @classmethod
    def of(cls, problem: SpaceProblem) -> "ProjectedDenoiser":
        marks, corners, rays, heavy, is_log_concave, _ = problem.outline.mapped(problem.gain)
        low = -np.inf if (rays < 0).any() else float(corners.min())
        high = np.inf if (rays > 0).any() else float(corners.max())
        span, tails = float(np.ptp(marks)), (bool((heavy < 0).any()), bool((heavy > 0).any()))
        projection = Projection(np.unique(marks), span, (low, high), tails, is_log_concave or low == high)
        # The integral behind a product has lost the variance's last digits by a million noise widths.
        has_product = any(isinstance(part, Product) for _, part in problem.prior.parts())
        farthest = 2e4 + 30 * projection.span if has_product else np.inf
        return cls(projection, 1.0, problem.kernel, farthest, row=problem.gain)

    def at(self, u: Array) -> Samples:
        if not len(u):
            return _ProjectedSamples(np.empty((4, 0)), u)
        checkpoint()
        penalty, mean, cov = self.kernel(u[None])
        variance = sandwich(self.row, cov)[0, 0]
        unseen = uncancelled(self.row, cov) / (1 + np.abs(variance))
        # Far out, a vast unseen variance can drown the seen one. That is also the slope of the mean.
        distance = np.abs(u - self.profile.landmarks.mean())
        if (lost_to_cancellation := (unseen > _MOST_CANCELLED) & (distance > 4 * self.profile.span)).any():
            step = _SLOPE_STEP * distance[lost_to_cancellation]
            ends = (
                self.row
                @ self.kernel(
                    np.hstack([u[lost_to_cancellation] - step, u[lost_to_cancellation] + step])[None]
                ).mean
            )
            variance[lost_to_cancellation] = np.diff(ends.reshape(2, -1), axis=0)[0] / (2 * step)
        table = np.array([u, self.row[0] @ mean, variance, penalty])
        rounded = np.where(lost_to_cancellation, 0, MATRIX_PRODUCT * unseen)
        return _ProjectedSamples(table, QUADRATURE * np.minimum(unseen, _MOST_SUMMED) + rounded)


def with_broad_failures(faint: Survey, clear: Survey, factor: float) -> Survey:
    """Rounding hides them under a faint noise, and they hardly move under `factor` times as much.

    Thin failures and sharp ends do move, and those the faint noise shows.
    """
    assert faint.readings
    own, added, broad = faint.failures, factor * clear.failures, _BROAD * factor
    thin = own[np.diff(own)[:, 0] < broad]
    is_known = ((thin[:, 0] < added[:, 1:]) & (added[:, :1] < thin[:, 1])).any(axis=1)
    added = added[~is_known | (np.diff(added)[:, 0] >= broad)]
    failing = faint.readings.u[faint.readings.excess > _SHARP]
    for ends, blurred in zip(own.T, added.T, strict=True):
        for end in ends[(np.abs(ends[:, None] - failing) < _BROAD).any(axis=1)]:
            blurred[np.abs(blurred - end) < broad / 4] = end
    return faint._replace(failures=united(np.vstack([thin, added[added[:, 0] < added[:, 1]]])))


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
