"""A density whose logarithm is straight between knots."""

from functools import cached_property

import numpy as np
from scipy.special import exprel, logsumexp

from priorscope.arrays import Array, Interval, floats, frozen, numbers
from priorscope.errors import InputError
from priorscope.kernels.quadrature.mesh import Cells
from priorscope.kernels.quadrature.meshed import Meshed
from priorscope.priors.base import Density
from priorscope.priors.parameters import Numbers
from priorscope.priors.tails import LIGHT

_MOST_KNOTS = 1000
_DEEPEST = 1000.0


class LogLinear(Density):
    """Exponential arcs through the points (z[k], exp(log_height[k])), and zero outside them, normalised.

    `z` increases. Unlike the straight lines of `Drawn`, these can follow a bell and be log-concave.

    >>> density = np.exp(ps.LogLinear(z=[0, 2], log_height=[0, -np.log(9)]).log_density([0, 1, 2]))
    >>> density / density[0]
    array([1.        , 0.33333333, 0.11111111])
    """

    kind = "log_linear"
    title = "Log-linear curve"
    tails = LIGHT, LIGHT

    z: Numbers
    log_height: Numbers

    def __post_init__(self) -> None:
        for name in ("z", "log_height"):
            self._set(name, frozen(numbers(name, getattr(self, name), 1)))
        if len(self.z) != len(self.log_height):
            raise InputError(f"z has {len(self.z)} values but log_height has {len(self.log_height)}")
        if not 2 <= len(self.z) <= _MOST_KNOTS:
            raise InputError(f"z must have 2 to {_MOST_KNOTS:,} values, not {len(self.z):,}")
        if not (np.diff(self.z) > 0).all():
            raise InputError("z must increase")
        if np.ptp(self.log_height) > _DEEPEST:
            raise InputError(f"the values of log_height must lie within {_DEEPEST:g} of each other")

    @cached_property
    def _log_pdf_at_knots(self) -> Array:
        logs = self.log_height - self.log_height.max()
        widths = np.diff(self.z) * exprel(-np.abs(np.diff(logs)))
        return floats(logs - logsumexp(np.maximum(logs[:-1], logs[1:]), b=widths))

    @property
    def support(self) -> Interval:
        return float(self.z[0]), float(self.z[-1])

    @property
    def is_log_concave(self) -> bool:
        return bool((np.diff(np.diff(self.log_height) / np.diff(self.z)) <= 0).all())

    def log_pdf(self, z: Array) -> Array:
        return floats(np.interp(z, self.z, self._log_pdf_at_knots, left=-np.inf, right=-np.inf))

    def landmarks(self) -> Array:
        return self.z

    def piecewise(self) -> Meshed:
        def log_density(z: Array) -> Array:
            # Nodes can round to just outside the ends.
            return floats(np.interp(z, self.z, self._log_pdf_at_knots))

        return Meshed(log_density, Cells.of(log_density, self.z[:-1], self.z[1:]), self.support)

    def shifted(self, offset: Array) -> "LogLinear":
        return self.replace(z=self.z + offset)

    def mirrored(self) -> "LogLinear":
        return self.replace(z=0 - self.z[::-1], log_height=self.log_height[::-1])
