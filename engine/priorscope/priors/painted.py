"""A 2-D density painted on a grid."""

import numpy as np

from priorscope.arrays import Array, frozen, numbers
from priorscope.errors import InputError
from priorscope.kernels.gaussians import GaussianSet
from priorscope.kernels.painting import Painting
from priorscope.priors.base import Prior
from priorscope.priors.outline import Outline
from priorscope.priors.parameters import Domain, Parameter, checked_weights

LARGEST_SIDE = 1024


class Painted(Prior):
    """`weights[i][j]` on a round Gaussian of std `spacing` at origin + spacing·(j, i)."""

    kind = "painted"
    title = "Painting"

    origin: Array
    spacing: float
    weights: Array

    def __post_init__(self) -> None:
        self._set("origin", frozen(numbers("origin", self.origin, 1)))
        self._set("spacing", Parameter("Spacing", Domain.WIDTH, (0.01, 1)).checked("spacing", self.spacing))
        self._set("weights", checked_weights("weights", self.weights, rank=2))
        if len(self.origin) != 2:
            raise InputError(f"origin must have 2 coordinates, not {len(self.origin)}")
        if max(self.weights.shape) > LARGEST_SIDE:
            raise InputError(f"a painting may have at most {LARGEST_SIDE} cells a side")

    @property
    def dimension(self) -> int:
        return 2

    def axes(self) -> tuple[Array, Array]:
        """The coordinates of the columns, and of the rows."""
        rows, columns = self.weights.shape
        return self.origin[0] + self.spacing * np.arange(columns), self.origin[1] + self.spacing * np.arange(
            rows
        )

    def source(self) -> Painting:
        return Painting(self.weights / self.weights.sum(), self.origin, self.spacing)

    def cells(self) -> GaussianSet:
        """The same law, spelt out."""
        masses = self.weights.T[self.weights.T > 0]
        centres = self.origin + self.spacing * np.argwhere(self.weights.T)
        factors = np.broadcast_to(self.spacing * np.eye(2), (len(masses), 2, 2))
        return GaussianSet(np.log(masses) - np.log(masses.sum()), centres, factors)

    def outline(self) -> Outline:
        cells = np.argwhere(self.weights.T)
        sample = cells[:: 1 + len(cells) // 60]
        around = 2 * np.vstack([np.eye(2), -np.eye(2)])
        extremes = cells[[*cells.argmax(axis=0), *cells.argmin(axis=0)]] + around
        return Outline.unbounded(self.origin + self.spacing * np.vstack([sample, extremes]), len(cells) == 1)

    def shifted(self, offset: Array) -> "Painted":
        return self.replace(origin=self.origin + offset)

    def mirrored(self) -> "Painted":
        across, up = self.axes()
        return self.replace(origin=-np.array([across[-1], up[-1]]), weights=self.weights[::-1, ::-1])
