"""Painting a 2-D prior by hand."""

from dataclasses import dataclass

import numpy as np

from priorscope.arrays import Array, Interval, floats
from priorscope.estimator import Estimator
from priorscope.priors.base import Prior
from priorscope.priors.painted import Painted, lattice_axes

SIDE = 96
_MOST_CELLS_A_SIDE = 192
_SIGNIFICANT_DIGITS = 4


@dataclass(frozen=True, eq=False)
class Canvas:
    """Masses on a lattice. They need not sum to one, and may all be zero."""

    origin: Array
    spacing: float
    masses: Array

    @classmethod
    def over(cls, across: Interval, up: Interval) -> "Canvas":
        sizes = np.array([across[1] - across[0], up[1] - up[0]])
        spacing = float(sizes.max() / SIDE)
        columns, rows = np.ceil(sizes / spacing - 1e-9).astype(int)
        return cls(np.array([across[0], up[0]]) + spacing / 2, spacing, np.zeros((rows, columns)))

    @classmethod
    def of(cls, painting: Painted, mass: float, across: Interval, up: Interval) -> "Canvas":
        """The painting's own lattice, widened towards the given view."""
        sides = np.array(painting.weights.shape[::-1])
        view = (np.array([across, up]) - painting.origin[:, None]) / painting.spacing
        room = np.maximum(_MOST_CELLS_A_SIDE - sides, 0)
        before = np.clip(np.floor(-view[:, 0]), 0, room).astype(int)
        after = np.clip(np.floor(view[:, 1] - sides + 1), 0, room - before).astype(int)
        masses = np.pad(painting.weights * (mass / painting.weights.sum()), np.array([before, after]).T[::-1])
        return cls(painting.origin - painting.spacing * before, painting.spacing, masses)

    def axes(self) -> tuple[Array, Array]:
        return lattice_axes(self.origin, self.spacing, self.masses)

    def covers(self, across: Interval, up: Interval) -> bool:
        """Whether the lattice spans this view, and finely enough to paint on."""
        spans = all(
            at[0] - 2 * self.spacing <= low and high <= at[-1] + 2 * self.spacing
            for at, (low, high) in zip(self.axes(), (across, up), strict=True)
        )
        return spans and self.spacing < (across[1] - across[0]) / 20

    def rounded(self) -> "Canvas":
        """Without the faint tails that a file would not keep."""
        return self.holding(
            np.where(self.masses < self.masses.max() / 10**_SIGNIFICANT_DIGITS, 0, self.masses)
        )

    def holding(self, masses: Array) -> "Canvas":
        return Canvas(self.origin, self.spacing, masses)

    def plus(self, prior: Prior, mass: float) -> "Canvas":
        """With what lies of `prior` on the lattice. A slight blur catches its atoms and lines."""
        cells = np.stack(np.meshgrid(*self.axes()), axis=-1)
        density = np.exp(Estimator(prior, 0.6 * self.spacing).log_evidence(cells))
        return self.holding(self.masses + mass * self.spacing**2 * density)

    def footprint(self, start: Array, end: Array, radius: float) -> Array:
        """A soft brush drawn along a segment: 1 on it, and 0 from `radius` outward."""
        across, up = self.axes()
        x, y, step = across - start[0], (up - start[1])[:, None], end - start
        along = np.clip((x * step[0] + y * step[1]) / max(step @ step, 1e-300), 0, 1)
        distances = (x - along * step[0]) ** 2 + (y - along * step[1]) ** 2
        return floats(np.square(np.maximum(1 - distances / max(radius, self.spacing) ** 2, 0)))

    def blurred(self, width: float) -> Array:
        columns, rows = (
            np.exp(-np.minimum(((at[:, None] - at) / width) ** 2 / 2, 300)) for at in self.axes()
        )
        return floats((rows / rows.sum(axis=0)) @ self.masses @ (columns / columns.sum(axis=0)).T)

    def painting(self) -> Painted | None:
        """Weights are rounded and empty margins cut, which keeps files short."""
        if not self.masses.any():
            return None
        weights = np.round(self.masses * (10**_SIGNIFICANT_DIGITS / self.masses.max()))
        rows, columns = np.flatnonzero(weights.any(axis=1)), np.flatnonzero(weights.any(axis=0))
        origin = self.origin + self.spacing * np.array([columns[0], rows[0]])
        return Painted(
            origin=origin,
            spacing=self.spacing,
            weights=weights[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1],
        )
