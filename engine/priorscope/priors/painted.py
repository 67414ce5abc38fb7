"""A 2-D density painted on a grid."""

from functools import cached_property

import numpy as np

from priorscope.arrays import Array, floats, frozen, numbers
from priorscope.errors import InputError
from priorscope.kernels.closed_form.gaussians import GaussianSet
from priorscope.kernels.closed_form.painting import Painting
from priorscope.kernels.moments import Kernel
from priorscope.priors.base import Prior
from priorscope.priors.outline import Outline
from priorscope.priors.parameters import Domain, Numbers, Parameter, checked_weights

LARGEST_SIDE = 1024


def lattice_axes(origin: Array, spacing: float, cells: Array) -> tuple[Array, Array]:
    return origin[0] + spacing * np.arange(cells.shape[1]), origin[1] + spacing * np.arange(len(cells))


class Painted(Prior):
    """Σ weights[i][j]·N(origin + spacing·(j, i), spacing²·I), normalised.

    `origin` is a point in the plane, `spacing` is positive, and `weights` are rows that are not negative.

    >>> prior = ps.Painted(origin=[0, 0], spacing=1, weights=[[1, 0, 1]])
    >>> ps.Estimator(prior, noise_std=1).psi([1, 4])
    array([1., 2.])
    """

    kind = "painted"
    title = "Painting"

    origin: Numbers
    spacing: float
    weights: Numbers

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
        return lattice_axes(self.origin, self.spacing, self.weights)

    def variates(self, count: int, rng: np.random.Generator) -> Array:
        log_masses, centres, _ = self.gaussians()
        return rng.normal(rng.choice(centres, count, p=np.exp(log_masses)), self.spacing)

    def log_pdf(self, z: Array) -> Array:
        """The evidence for the cells' centres, under a noise as wide as a cell."""
        if not z.size:
            return np.empty(0)
        variance, (penalty, mean, _) = self.spacing**2, self._centres_seen(z.T / self.spacing)
        return floats(
            -penalty - np.square(z.T - mean).sum(axis=0) / (2 * variance) - np.log(2 * np.pi * variance)
        )

    @cached_property
    def _centres_seen(self) -> Kernel:
        return self.source()._replace(width=0).observed(np.eye(2) / self.spacing)

    def density_on_grid(self, across: Array, up: Array) -> Array:
        columns, rows = (
            np.exp(-np.minimum(np.square((at[:, None] - cells) / self.spacing) / 2, 300))
            for at, cells in zip((across, up), self.axes(), strict=True)
        )
        return floats(rows @ self.weights @ columns.T / (2 * np.pi * self.spacing**2 * self.weights.sum()))

    def source(self) -> Painting:
        return Painting(self.weights / self.weights.sum(), self.origin, self.spacing, self.spacing)

    def gaussians(self) -> GaussianSet:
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
