"""Expectations over y, by Simpson's rule on cells that adapt to the integrands.

A cell is divided until its trapezoid and Simpson sums agree. Their difference estimates the error of the
first, which is far above that of the second.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from priorscope.arrays import Array, Indices, floats, interior_points, merged_columns
from priorscope.line.denoiser import Denoiser, Samples

# Of the trapezoid rule's error in one cell. Simpson's is far smaller.
TOLERANCE = 1e-6
DRAFT_TOLERANCE = 2e-4  # errors come out right to about four digits
_MOST_ROUNDS = 16  # this and the next two only bound the time
_MOST_PIECES = 24
_MOST_CELLS = 20_000


class Expectation:
    """`samples` alternate between the edges of cells and their middles."""

    def __init__(
        self,
        denoiser: Denoiser,
        edges: Array,
        integrands: Callable[[Samples], Array],
        tolerance: float = TOLERANCE,
    ) -> None:
        """`integrands` gives rows of positive values, which are resolved each to its own size."""
        edges, known = np.unique(edges), np.empty((0, 0))
        for _ in range(_MOST_ROUNDS):
            u = np.empty(2 * len(edges) - 1)
            u[::2], u[1::2] = edges, (edges[:-1] + edges[1:]) / 2
            fresh = denoiser.at(np.setdiff1d(u, known[0]) if known.size else u)
            table = np.vstack([fresh.table, integrands(fresh)])
            known = merged_columns(known, table) if known.size else table
            chosen = known[:, np.searchsorted(known[0], u)]
            self.samples, self.values = Samples(chosen[:4]), chosen[4:]
            self.density: Array = np.exp(self.samples.log_evidence) / np.sqrt(2 * np.pi)
            f, width = self.values * self.density, np.diff(edges)
            errors = np.abs(f[:, :-1:2] - 2 * f[:, 1::2] + f[:, 2::2]) * width / 3
            coarseness = (errors / (tolerance * _simpson(u, f).sum(axis=1, keepdims=True) + 1e-250)).max(
                axis=0
            )
            coarse = np.flatnonzero((coarseness > 1) & (width > 1e-11 * np.abs(edges[1:])))
            # Under vanishing noise an integrand can be all rounding, which no cells resolve.
            if not coarse.size or len(edges) > _MOST_CELLS:
                break
            pieces = np.minimum(2 * np.ceil(0.7 * np.cbrt(coarseness[coarse])), _MOST_PIECES).astype(np.intp)
            edges = np.union1d(edges, interior_points(edges[coarse], edges[coarse + 1], pieces))
        width = np.diff(self.samples.u[::2]) / 6
        lengths = np.zeros(len(self.density))
        lengths[1::2], lengths[::2] = 4 * width, np.append(width, 0) + np.append(0, width)
        self.weights: Array = lengths * self.density

    def of(self, values: Array) -> float:
        """Dividing by the mass found spreads what lies beyond the last cell over the rest."""
        return float(self.weights @ values / self.weights.sum())

    def integrand(self, values: Array) -> "Parabolas":
        return Parabolas(self.samples.u, values * self.density / self.weights.sum())


class Parabolas:
    """The curves that Simpson's rule integrates, one for each row of `f`. They are zero beyond the cells.

    Each integral is summed from its own end, so that a faint tail keeps its digits.
    """

    def __init__(self, u: Array, f: Array) -> None:
        self._edges, self._widths = u[::2], u[2::2] - u[:-1:2]
        a, b, c = f[..., :-1:2], f[..., 1::2], f[..., 2::2]
        self._powers = np.array([a, 4 * b - 3 * a - c, 2 * (a - 2 * b + c)])
        self._cells = _simpson(u, f)
        # In a wide cell of a tail, the parabola through positive values can dip below zero.
        is_positive = np.minimum(np.minimum(a, b), c) >= 0
        self._bounds = np.array(
            [np.where(is_positive, 0, -np.inf), np.where(is_positive, self._cells, np.inf)]
        )

    def at(self, u: Array) -> Array:
        cell, t = self._place(u)
        a, b, c = self._powers.take(cell, axis=-1)
        return floats(((self._edges[0] <= u) & (u <= self._edges[-1])) * (a + t * (b + t * c)))

    def outside(self, low: Array, high: Array) -> tuple[Array, Array]:
        """The integrals below `low` and above `high`."""
        return self._up_to(low, self._from_left), -self._up_to(high, self._from_right)

    def around(self, centre: float, reach: Array) -> Array:
        totals = self._totals(min(int(np.searchsorted(self._edges, centre)), len(self._widths)))
        return self._up_to(centre + reach, totals) - self._up_to(centre - reach, totals)

    @cached_property
    def _from_left(self) -> Array:
        return self._totals(0)

    @cached_property
    def _from_right(self) -> Array:
        return self._totals(len(self._widths))

    def _totals(self, start: int) -> Array:
        """From one edge to each."""
        totals = np.zeros((*self._cells.shape[:-1], len(self._edges)))
        totals[..., :start] = -self._cells[..., :start][..., ::-1].cumsum(axis=-1)[..., ::-1]
        totals[..., start + 1 :] = self._cells[..., start:].cumsum(axis=-1)
        return totals

    def _up_to(self, u: Array, totals: Array) -> Array:
        cell, t = self._place(u)
        (a, b, c), (least, most) = self._powers.take(cell, axis=-1), self._bounds.take(cell, axis=-1)
        part = np.minimum(np.maximum(t * self._widths[cell] * (a + t * (b / 2 + t * c / 3)), least), most)
        return np.where(t < 1, totals.take(cell, axis=-1) + part, totals.take(cell + 1, axis=-1))

    def _place(self, u: Array) -> tuple[Indices, Array]:
        cell = self._edges[1:-1].searchsorted(u)
        return cell, np.minimum(np.maximum((u - self._edges[cell]) / self._widths[cell], 0), 1)


def _simpson(u: Array, f: Array) -> Array:
    return (f[..., :-1:2] + 4 * f[..., 1::2] + f[..., 2::2]) * np.diff(u[::2]) / 6
