"""A density given by straight lines between knots."""

from functools import cached_property

import numpy as np

from priorscope.arrays import Array, Interval, frozen, numbers
from priorscope.errors import InputError
from priorscope.kernels.quadrature.mesh import Cells
from priorscope.kernels.quadrature.meshed import Meshed
from priorscope.priors.base import Density
from priorscope.priors.parameters import Numbers, checked_weights
from priorscope.priors.piecewise_linear import PiecewiseLinear
from priorscope.priors.tails import LIGHT

MOST_KNOTS = 100_000


class Drawn(Density):
    """Straight lines through the points (z[k], density[k]), and zero outside them, normalised.

    `z` does not decrease, and a repeated z is a jump. `density` is not negative.

    >>> np.exp(ps.Drawn(z=[-1, 0, 1], density=[0, 5, 0]).log_density([0, 0.5]))
    array([1. , 0.5])
    """

    kind = "drawn"
    title = "Drawing"
    tails = LIGHT, LIGHT

    z: Numbers
    density: Numbers

    def __post_init__(self) -> None:
        self._set("z", frozen(numbers("z", self.z, 1)))
        self._set("density", checked_weights("density", self.density))
        if len(self.z) > MOST_KNOTS:
            raise InputError(f"a drawing may have at most {MOST_KNOTS:,} knots")
        if len(self.z) != len(self.density):
            raise InputError(f"z has {len(self.z)} values but density has {len(self.density)}")
        if (backward := np.flatnonzero(np.diff(self.z) < 0)).size:
            before, after = self.z[backward[0] : backward[0] + 2]
            raise InputError(f"z must not decrease, but {after:g} follows {before:g}")
        if not self.polyline.area > 0:
            raise InputError("the drawing is empty: it encloses no area")

    @cached_property
    def polyline(self) -> PiecewiseLinear:
        return PiecewiseLinear(self.z, self.density)

    @property
    def support(self) -> Interval:
        return float(self.polyline.segments[0, 0]), float(self.polyline.segments[1, -1])

    @property
    def is_log_concave(self) -> bool:
        start, end, first, last = self.polyline.segments
        unbroken = (start[1:] == end[:-1]).all() and (first[1:] == last[:-1]).all()
        return bool(unbroken and (np.diff((last - first) / (end - start)) <= 0).all())

    def log_pdf(self, z: Array) -> Array:
        with np.errstate(divide="ignore"):
            # Beside a zero, the interpolation can round below it.
            return np.log(np.abs(np.interp(z, self.z, self.density / self.polyline.area, left=0, right=0)))

    def landmarks(self) -> Array:
        return np.unique(self.polyline.segments[:2])

    def piecewise(self) -> Meshed:
        heights = self.density / self.polyline.area

        def log_density(z: Array) -> Array:
            # Nodes can round onto a knot where the density ends.
            return np.log(np.maximum(np.interp(z, self.z, heights), 1e-300))

        return Meshed(log_density, Cells.of(log_density, *self.polyline.segments[:2]), self.support)

    def shifted(self, offset: Array) -> "Drawn":
        return self.replace(z=self.z + offset)

    def mirrored(self) -> "Drawn":
        return self.replace(z=0 - self.z[::-1], density=self.density[::-1])
