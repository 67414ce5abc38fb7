"""The exponential prior, on a half-line."""

import numpy as np

from priorscope.arrays import Array, Interval
from priorscope.errors import InputError
from priorscope.kernels.closed_form.pieces import Pieces
from priorscope.priors.base import Density
from priorscope.priors.parameters import location, width
from priorscope.priors.tails import LIGHT


class Exponential(Density):
    """p(z) = exp(−|z − loc|/scale) / scale on z ≥ loc, or on z ≤ loc if `leftward`.

    `loc` is 0 unless given, and `scale` is positive.

    >>> ps.Exponential(loc=1, scale=1).log_density([0, 3])
    array([-inf,  -2.])
    """

    kind = "exponential"
    title = "Exponential"
    tails = LIGHT, LIGHT
    is_log_concave = True

    loc: float = location("Edge")
    scale: float = width()
    leftward: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.leftward, bool):
            raise InputError("leftward must be true or false")

    @property
    def support(self) -> Interval:
        return (-np.inf, self.loc) if self.leftward else (self.loc, np.inf)

    def log_pdf(self, z: Array) -> Array:
        distance = (z - self.loc) / self._step
        return np.where(distance >= 0, -distance - np.log(self.scale), -np.inf)

    def landmarks(self) -> Array:
        return np.sort(self.loc + self._step * np.array([0, 0.5, 1.5, 3, 5]))

    def piecewise(self) -> Pieces:
        return Pieces.of((*self.support, self.loc, -np.log(self.scale), -1 / self._step, 0))

    def mirrored(self) -> "Exponential":
        return self.replace(loc=0 - self.loc, leftward=not self.leftward)

    @property
    def _step(self) -> float:
        return -self.scale if self.leftward else self.scale
