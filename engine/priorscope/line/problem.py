"""Inverse and verdicts for a 1-D prior."""

from functools import cached_property

import numpy as np

from priorscope.arrays import Array
from priorscope.kernels.moments import Kernel, Moments
from priorscope.kernels.quadrature.split_noise import reobserved
from priorscope.line import convexity
from priorscope.line.by_parts import ByParts
from priorscope.line.denoiser import Denoiser
from priorscope.line.inversion import invert
from priorscope.line.tails import failing_tails, least_tail_curvature
from priorscope.priors.base import Prior
from priorscope.priors.profile import Profile
from priorscope.threshold import critical_level

# The noise levels among which σ* is sought, over the prior's span. Floats resolve little beyond them.
_WEAKEST = 1e-9
_STRONGEST = 1e9


class LineProblem:
    """The whitened problem u = gain·z + n, for z on the line."""

    def __init__(self, prior: Prior, gain: Array) -> None:
        self.prior, self.gain = prior, gain
        self.profile = Profile.of(prior)
        self._source = prior.source()
        self.kernel: Kernel = self._source.observed(gain)
        self.denoiser = Denoiser(self.profile, gain.item(), self.kernel)

    def confine(self, mean: Array) -> Array:
        """Rounding must not carry ψ past the edge of its image."""
        low, high = self.profile.support
        return mean if high == -low == np.inf else mean.clip(low, high)

    def invert(self, z: Array) -> tuple[Array, Moments]:
        """The u that ψ maps to z, and the posterior there."""
        samples = invert(self.denoiser, self.profile, z[0])
        return samples.u[None], Moments.scalar(
            samples.penalty, z[0], samples.variance / self.denoiser.gain**2
        )

    @cached_property
    def _by_parts(self) -> ByParts:
        return ByParts(self.profile, self.denoiser.gain)

    @property
    def failing_tails(self) -> tuple[bool, bool]:
        """Whether the left and the right tail fail out to infinity, which they then do at every noise."""
        return failing_tails(self.prior)

    @cached_property
    def survey(self) -> convexity.Survey:
        if self.profile.is_log_concave:
            return convexity.survey(self.denoiser)
        return convexity.survey(self.denoiser, self.failing_tails, self._by_parts)

    @cached_property
    def largest_excess(self) -> float:
        """The supremum of the variance less 1, in units of the noise. The variance is the mean's slope."""
        return self.largest_excess_within(1e-15)

    def largest_excess_within(self, precision: float) -> float:
        curvature = min((least_tail_curvature(part) for _, part in self.profile.densities), default=np.inf)
        if curvature == 0 and self.profile.is_log_concave:
            return 0.0
        limit = -curvature / (curvature + self.denoiser.gain**2) if curvature < np.inf else -1.0
        found = convexity.largest_excess(self.denoiser, self._by_parts, self.survey.readings, precision)
        return max(found, limit)

    @property
    def steepest_slope(self) -> float:
        return 1 + self.largest_excess

    def is_convex(self) -> bool:
        return not (any(self.profile.failing_by_kind) or len(self.survey.failures))

    def critical_factor(self, precision: float = 1e-7) -> float:
        """By how much the noise must be multiplied for φ to be just convex."""
        if self.profile.is_log_concave:
            return 0.0
        if any(self.failing_tails):
            return np.inf

        kernel, is_bounded = None, np.isfinite(self.profile.support).all()

        def fails(noise: float) -> bool:
            nonlocal kernel
            kernel = reobserved(self._source, np.array([[1 / noise]]), kernel if is_bounded else None)
            return convexity.fails(
                Denoiser(self.profile, 1 / noise, kernel), ByParts(self.profile, 1 / noise)
            )

        # No tail fails for ever, so some noise is enough. A rare part can put that far above the span.
        enough = span = self.profile.span
        while enough < _STRONGEST * span and fails(enough):
            enough *= 16
        return self.denoiser.gain * critical_level(fails, _WEAKEST * span, enough, precision)
