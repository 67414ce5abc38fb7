"""Inverse and verdicts for a prior in two or more dimensions."""

from functools import cached_property, lru_cache

import numpy as np

from priorscope.arrays import Array
from priorscope.errors import InputError
from priorscope.kernels.moments import Kernel, Moments
from priorscope.kernels.pairs.pair import Pair
from priorscope.line import convexity as line_convexity
from priorscope.line.denoiser import Denoiser
from priorscope.line.problem import LineProblem
from priorscope.matrices import sandwich
from priorscope.priors.base import Prior
from priorscope.priors.outline import Outline
from priorscope.priors.product import Product
from priorscope.space import convexity
from priorscope.space.hull import Hull
from priorscope.space.newton import Newton
from priorscope.space.projection import Projection
from priorscope.space.separability import is_uncoupled
from priorscope.threshold import critical_level

_DROWNING = 1e5
_SLOPE_STEP = 1e-4


@lru_cache(maxsize=8)
def outline_of(prior: Prior) -> Outline:
    return Outline.join([part.outline() for _, part in prior.parts()])


class SpaceProblem:
    """The whitened problem u = gain·z + n. The gain has full row rank, and may be wide."""

    def __init__(self, prior: Prior, gain: Array) -> None:
        self.prior, self.gain = prior, gain
        self.is_wide = len(gain) < prior.dimension
        self.outline = outline_of(prior)
        self.kernel: Kernel = prior.source().observed(gain)

    @cached_property
    def bases(self) -> tuple[Array, Array]:
        """Orthonormal rows that span what the gain sees, and what it does not."""
        axes = np.linalg.svd(self.gain)[2] if self.is_wide else np.eye(len(self.gain))
        axes = axes * np.sign(axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)])[:, None]
        return axes[: len(self.gain)], axes[len(self.gain) :]

    @cached_property
    def hull(self) -> Hull:
        """Of the seen coordinates."""
        return Hull(self.outline.mapped(self.bases[0]))

    @cached_property
    def newton(self) -> Newton:
        return Newton(self.kernel, self.gain, self.bases[0] / self.hull.scale)

    def confine(self, mean: Array) -> Array:
        return mean

    def invert(self, z: Array) -> tuple[Array, Moments]:
        """A u with gain·ψ(u) = gain·z, and the posterior there."""
        depth = self.hull.depth(self.bases[0] @ z)
        dimension, count = z.shape
        u = np.full((len(self.gain), count), np.nan)
        moments = Moments(np.full(count, np.inf), z.copy(), np.full((dimension, dimension, count), np.nan))
        if (inside := depth >= 0).any():
            u[:, inside], found, shortfall = self.newton.solve(z[:, inside])
            # On the boundary Newton's method settles if there is mass there, and otherwise runs off.
            found.penalty[(depth[inside] == 0) & (shortfall > 1e-9)] = np.inf
            moments.overwrite(inside, found)
            u[:, np.isinf(moments.penalty)] = np.nan
        return u, moments

    @cached_property
    def denoiser(self) -> Denoiser:
        """The 1-D problem that a gain of one row poses."""
        shadow = Projection.of(self.outline.mapped(self.gain))

        def seen(u: Array) -> Moments:
            penalty, mean, cov = self.kernel(u)
            variance = sandwich(self.gain, cov)
            # Far out, a vast unseen variance can drown the seen one. That is also the slope of the mean.
            distance = np.abs(u[0] - shadow.landmarks.mean())
            unseen = sandwich(np.abs(self.gain), np.abs(cov)) / (1 + np.abs(variance))
            drowned = (unseen[0, 0] > _DROWNING) & (distance > 4 * shadow.span)
            if drowned.any():
                step = _SLOPE_STEP * distance[drowned]
                ends = self.gain @ self.kernel(np.hstack([u[:, drowned] - step, u[:, drowned] + step])).mean
                variance[0, 0, drowned] = np.diff(ends.reshape(2, -1), axis=0)[0] / (2 * step)
            return Moments(penalty, self.gain @ mean, variance)

        # The integral behind a product has lost the variance's last digits by a million noise widths.
        has_product = any(isinstance(part.source(), Pair) for _, part in self.prior.parts())
        farthest = 2e4 + 30 * shadow.span if has_product else np.inf
        return Denoiser(shadow, 1.0, seen, farthest)  # type: ignore[arg-type, unused-ignore]

    @cached_property
    def survey(self) -> line_convexity.Survey:
        return line_convexity.survey(self.denoiser)

    @cached_property
    def search(self) -> convexity.Search:
        return convexity.search(self.kernel, self.gain, self.outline.landmarks)

    @cached_property
    def has_heavy_tail(self) -> bool:
        return len(self.outline.mapped(self.gain).heavy_rays) > 0

    @cached_property
    def _factors(self) -> list[LineProblem]:
        """The two 1-D problems into which this one falls, if it does."""
        if self.is_wide or not isinstance(self.prior, Product):
            return []
        gains = self.prior.pair().separate_gains(self.gain)
        return (
            []
            if gains is None
            else [LineProblem(*each) for each in zip(self.prior.factors, gains[:, None, None], strict=True)]
        )

    @property
    def is_decided_everywhere(self) -> bool:
        """False if the verdict on convexity rests on a search out to `search.reach`."""
        return (
            self.outline.is_log_concave or self.has_heavy_tail or len(self.gain) == 1 or bool(self._factors)
        )

    def is_convex(self) -> bool:
        if self.outline.is_log_concave or self.has_heavy_tail:
            return self.outline.is_log_concave
        if len(self.gain) == 1:
            return not len(self.survey.failures)
        if self._factors:
            return all(each.is_convex() for each in self._factors)
        return self.hull.dimension == 0 or self.search.witness is None

    def critical_factor(self, precision: float = 1e-6) -> float:
        span = float(np.ptp(self.outline.landmarks @ self.gain.T, axis=0).max())
        if self.outline.is_log_concave or self.has_heavy_tail or not span:
            return np.inf if self.has_heavy_tail else 0.0
        if self._factors:
            return max(each.critical_factor() for each in self._factors)

        def fails(factor: float) -> bool:
            return not SpaceProblem(self.prior, self.gain / factor).is_convex()

        return critical_level(fails, 2e-3 * span, 8 * span, precision)

    def is_separable(self) -> bool:
        if self.is_wide:
            raise InputError(
                "separability is not defined when A does not see all of z: it depends on the choice of h"
            )
        if not self.hull.is_box():
            return False
        marks = self.outline.landmarks
        free = np.flatnonzero(np.ptp(marks, axis=0) > 1e-12 * self.hull.scale[:, 0])
        if len(free) < 2 or (
            self._factors and isinstance(self.prior, Product) and self.prior.angle % 90 == 0
        ):
            return True
        rng = np.random.default_rng(0)
        blends = np.einsum(
            "nk,nkd->dn", rng.dirichlet(np.ones(3), 96), marks[rng.integers(len(marks), size=(96, 3))]
        )
        z = self.hull.pulled_inside(blends, inset=0.02)
        near = self.gain @ marks[rng.integers(len(marks), size=96)].T + 2 * rng.normal(size=z.shape)
        cov = np.dstack(
            [self.newton.solve(z, tolerance=1e-2, most_steps=40).moments.cov, self.kernel(near).cov]
        )
        block = np.ix_(free, free)
        return is_uncoupled(cov[block], (self.gain.T @ self.gain)[block], self.hull.scale[free])
