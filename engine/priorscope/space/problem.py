"""The image of ψ and its inverse, for a prior in two or more dimensions."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from priorscope.arrays import Array
from priorscope.kernels.moments import Kernel, Moments, Source, Sum
from priorscope.kernels.products.pair import Pair
from priorscope.priors.base import Prior
from priorscope.priors.outline import Outline
from priorscope.space.hull import Hull
from priorscope.space.newton import Newton

# Shortfalls. Beside an atom at the end of a density, rounding stops the search at about 1e-8.
_SETTLED, _SETTLED_SHARE = 1e-5, 1e-10
_CLEAR_SPAN = 3000.0  # noise widths; the excess is then about a millionth


@lru_cache(maxsize=8)
def outline_of(prior: Prior) -> Outline:
    return prior.outline()


class SpaceProblem:
    """The whitened problem u = gain·z + n. The gain has full row rank, and may be wide."""

    def __init__(self, prior: Prior, gain: Array) -> None:
        self.prior, self.gain = prior, gain
        self.is_wide = len(gain) < prior.dimension
        self.outline = outline_of(prior)

    @cached_property
    def kernel(self) -> Kernel:
        return self.prior.source().observed(self.gain)

    @cached_property
    def terms(self) -> Sequence[Source]:
        """The parts of the prior that have kernels of their own."""
        source = self.prior.source()
        return source.terms if isinstance(source, Sum) else [source]

    @property
    def pairs(self) -> list[Pair]:
        return [each for each in self.terms if isinstance(each, Pair)]

    @property
    def span(self) -> float:
        """Of the prior, in standard deviations of the noise."""
        return float(np.ptp(self.outline.landmarks @ self.gain.T, axis=0).max())

    @property
    def faintness(self) -> float:
        """By how much the noise must grow for the prior's own curvature to stand clear of rounding."""
        return self.span / _CLEAR_SPAN

    def under_noise(self, factor: float) -> "SpaceProblem":
        return SpaceProblem(self.prior, self.gain / factor)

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
        return Newton(self.kernel, self.gain, self.bases[0] / self.hull.scale, self.hull.is_degenerate)

    def confine(self, mean: Array) -> Array:
        return mean

    def invert(self, z: Array) -> tuple[Array, Moments]:
        """A u with gain·ψ(u) = gain·z, and the posterior there. NaN where none was found."""
        depth = self.hull.depth(self.bases[0] @ z)
        dimension, count = z.shape
        u = np.full((len(self.gain), count), np.nan)
        moments = Moments(np.full(count, np.inf), z.copy(), np.full((dimension, dimension, count), np.nan))
        if (inside := depth >= 0).any():
            u[:, inside], found, shortfall = self.newton.solve(z[:, inside])
            # On the boundary Newton's method settles if there is mass there, and otherwise runs off.
            # Rounding can hide the shortfall of a long run, but not its tilt: mass holds that to about 1e8.
            tilt = self.hull.scale * (self.bases[0] @ self.gain.T @ (u - self.gain @ z)[:, inside])
            ran_off = (shortfall > _SETTLED) | (np.abs(tilt).max(axis=0) > 1e11 + 100 * self.span**2)
            found.penalty[shortfall > _SETTLED + _SETTLED_SHARE * np.abs(found.penalty)] = np.nan
            found.penalty[(depth[inside] == 0) & ran_off] = np.inf
            moments.overwrite(inside, found)
            unknown = ~np.isfinite(moments.penalty)
            u[:, unknown] = moments.cov[..., unknown] = np.nan
        return u, moments
