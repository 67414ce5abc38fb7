"""Inverse and verdicts for a 1-D prior."""

from functools import cached_property

import numpy as np

from priorscope.arrays import Array
from priorscope.kernels.moments import Kernel, Moments
from priorscope.line import convexity
from priorscope.line.denoiser import Denoiser
from priorscope.line.inversion import invert
from priorscope.line.profile import Profile
from priorscope.priors.base import Prior
from priorscope.threshold import critical_level


class LineProblem:
    """The whitened problem u = gain·z + n, for z on the line."""

    def __init__(self, prior: Prior, gain: Array) -> None:
        self.gain = gain
        self.profile = Profile.of(prior)
        self._source = prior.source()
        self.kernel: Kernel = self._source.observed(gain)
        self.denoiser = Denoiser(self.profile, gain.item(), self.kernel)

    def confine(self, mean: Array) -> Array:
        """Rounding must not carry ψ past the edge of its image."""
        low, high = self.profile.support
        return np.minimum(np.maximum(mean, low), high)

    def invert(self, z: Array) -> tuple[Array, Moments]:
        """The u that ψ maps to z, and the posterior there."""
        samples = invert(self.denoiser, self.profile, z[0])
        return samples.u[None], Moments.scalar(
            samples.penalty, z[0], samples.variance / self.denoiser.gain**2
        )

    @cached_property
    def survey(self) -> convexity.Survey:
        return convexity.survey(self.denoiser)

    @cached_property
    def steepest_slope(self) -> float:
        return convexity.steepest_slope(self.denoiser)

    def is_convex(self) -> bool:
        return not len(self.survey.failures)

    def is_separable(self) -> bool:
        return True

    def critical_factor(self, precision: float = 1e-7) -> float:
        """By how much the noise must be multiplied for φ to be just convex."""
        if self.profile.is_log_concave:
            return 0.0
        if any(self.profile.heavy_tails):
            return np.inf

        def fails(noise: float) -> bool:
            kernel = self._source.observed(np.array([[1 / noise]]))
            return convexity.fails(Denoiser(self.profile, 1 / noise, kernel))

        span = self.profile.span
        return self.denoiser.gain * critical_level(fails, 1e-5 * span, 256 * span, precision)
